#include "edm/terms.h"

#include "num/blas.h"
#include "num/ranks.h"
#include "num/simd.h"

static size_t single_count(const struct terms *terms) {
    return terms->lags * TERM_PRODUCT * terms->panel->count;
}

VECTORIZED void terms_values(const struct terms *terms, size_t term, double *values) {
    const struct term *own = &terms->items[term];
    const double *targets = terms->targets;
    const double *one = panel_lagged(terms->panel, own->cause, own->lag);
    const double *other = own->shape == TERM_PLAIN ? targets
                          : own->shape == TERM_WITH_EFFECT
                              ? panel_lagged(terms->panel, terms->effect, 1)
                              : panel_lagged(terms->panel, own->partner, own->lag);
    for (size_t row = 0; row < terms->panel->layout.rows; row++)
        values[row] = targets[row] * one[row] * other[row];
}

/* dots[i + j * apart] = column i of `left` . column j of `right` */
static void multiply(const double *left, size_t stride, size_t left_count, const double *right,
                     size_t rows, size_t right_count, double *dots, size_t apart) {
    if (right_count == 1)
        cblas_dgemv(CblasColMajor, CblasTrans, (int)rows, (int)left_count, 1, left, (int)stride,
                    right, 1, 0, dots, 1);
    else
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)left_count, (int)right_count,
                    (int)rows, 1, left, (int)stride, right, (int)rows, 0, dots, (int)apart);
}

void terms_dot(const struct terms *terms, const double *columns, size_t count, double *dots) {
    const struct panel *panel = terms->panel;
    const size_t rows = panel->layout.rows;
    const double *last = panel_lagged(panel, terms->effect, 1);
    for (size_t k = 0; k < count; k++)
        for (size_t row = 0; row < rows; row++)
            terms->work[k * rows + row] = columns[k * rows + row] * last[row];
    for (size_t first = 0; first < single_count(terms); first += panel->count) {
        const struct term *term = &terms->items[first];
        multiply(panel_lagged(term->shape == TERM_SQUARE ? terms->squares : panel, 0, term->lag),
                 panel->stride, panel->count,
                 term->shape == TERM_WITH_EFFECT ? terms->work : columns, rows, count, dots + first,
                 terms->count);
    }
    multiply(terms->products, rows, terms->count - single_count(terms), columns, rows, count,
             dots + single_count(terms), terms->count);
}

/* Adds the `wanted` products that have the largest dot product with the residual. */
static void add_products(struct terms *terms, const double *residual, size_t wanted,
                         struct arena *arena) {
    const struct panel *panel = terms->panel;
    const size_t rows = panel->layout.rows, count = panel->count;
    double *sums = ARENA_TAKE(arena, count * count, double);
    uint32_t *order = ARENA_TAKE(arena, count * count, uint32_t);
    if (arena->status != STATUS_OK || count < 3)
        return;
    for (size_t k = 0; k < count; k++)
        for (size_t row = 0; row < rows; row++)
            terms->products[k * rows + row] = residual[row] * panel_lagged(panel, k, 1)[row];
    multiply(panel_lagged(panel, 0, 1), panel->stride, count, terms->products, rows, count, sums,
             count);
    for (size_t i = 0; i < count * count; i++)
        sums[i] = i / count < i % count && i / count != terms->effect && i % count != terms->effect
                      ? -fabs(sums[i])
                      : 1;
    arena_note(arena, ranks_order(sums, count * count, order));
    for (size_t i = 0; i < wanted && sums[order[i]] <= 0; i++) {
        terms->items[terms->count] =
            (struct term){TERM_PRODUCT, order[i] / count, order[i] % count, 1,
                          log(TERM_WEIGHTS[TERM_PRODUCT] / (double)(count - 2))};
        terms_values(terms, terms->count++, terms->products + i * rows);
    }
}

struct terms terms_create(const struct panel *panel, const struct panel *squares, size_t effect,
                          size_t lags, const double *targets, const double *residual,
                          struct arena *arena) {
    const size_t rows = panel->layout.rows;
    const size_t products =
        panel->count > TERMS_FEWEST_PRODUCTS ? panel->count : TERMS_FEWEST_PRODUCTS;
    const size_t most = lags * TERM_PRODUCT * panel->count + products;
    struct terms terms = {panel,
                          squares,
                          effect,
                          lags,
                          0,
                          targets,
                          ARENA_TAKE(arena, most, struct term),
                          ARENA_TAKE(arena, most, double),
                          ARENA_TAKE(arena, products * rows, double),
                          ARENA_TAKE(arena, TERMS_AT_ONCE * rows, double)};
    double harmonic = 0;
    for (size_t lag = 1; lag <= lags; lag++)
        harmonic += 1 / (double)lag;
    for (size_t lag = 1; lag <= lags && arena->status == STATUS_OK; lag++)
        for (enum term_shape shape = 0; shape < TERM_PRODUCT; shape++) {
            const double log_weight = log(TERM_WEIGHTS[shape] / (harmonic * (double)lag));
            for (size_t k = 0; k < panel->count; k++)
                terms.items[terms.count++] =
                    (struct term){shape, k, k, lag, k == effect ? -INFINITY : log_weight};
        }
    add_products(&terms, residual, products, arena);
    for (size_t term = 0; term < terms.count; term++) {
        terms_values(&terms, term, terms.work);
        terms.lengths[term] = cblas_ddot((int)rows, terms.work, 1, terms.work, 1);
    }
    return terms;
}
