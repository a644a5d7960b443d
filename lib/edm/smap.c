#include "edm/smap.h"

#include "edm/skill.h"
#include "edm/smap_fit.h"
#include "edm/smap_weights.h"
#include "num/blas.h"
#include "num/simd.h"

/* Queries go in blocks, for the matrix product. The more products there are, the more it takes to
 * pay for their packing. */
enum { BLOCK = 12, LARGEST_BLOCK = 8 * BLOCK, PRODUCTS_PER_BLOCK = 40 };

struct plan {
    const struct embedding *embedding;
    size_t exclusion, theta_count;
    const double *thetas;
    const struct smap_result *results;
    struct smap_basis basis;
    size_t padded;
    double *columns; /* the library by axes and then the centred targets, each padded */
};

/* NULL coefficients record that there is no prediction. */
static void record(const struct plan *plan, size_t theta, size_t query, const double *coefficients,
                   struct weighted sums) {
    const size_t dimension = plan->basis.dimension;
    const struct smap_result *result = &plan->results[theta];
    double predicted = coefficients ? coefficients[0] : NAN;
    for (size_t a = 0; a < dimension && coefficients; a++)
        predicted += coefficients[a + 1] * plan->embedding->queries.values[query * dimension + a];
    const double centred = predicted - plan->basis.means[dimension];
    const double variance =
        (sums.second - 2 * centred * sums.first) / sums.weight + centred * centred;
    result->predicted[query] = predicted;
    result->variance[query] = variance < 0 ? 0 : variance;
    for (size_t a = 0; a <= dimension && result->coefficients; a++)
        result->coefficients[query * (dimension + 1) + a] = coefficients ? coefficients[a] : NAN;
}

/* A thread's own. */
struct scratch {
    double *related, *squares, *sums, *coefficients;
};

static enum status predict_block(const struct plan *plan, const struct scratch *scratch,
                                 size_t start, size_t count) {
    const struct points *library = &plan->embedding->library;
    const struct points *queries = &plan->embedding->queries;
    const size_t padded = plan->padded;
    const size_t products = plan->basis.product_count;
    bool served[LARGEST_BLOCK];
    for (size_t i = 0; i < count; i++) {
        double *distances = scratch->related + i * padded;
        smap_measure(plan->columns, library->dimension, padded,
                     queries->values + (start + i) * queries->dimension, distances);
        const struct stretch near =
            embedding_excluded(library, queries->ids[start + i], plan->exclusion);
        for (size_t row = near.first; row < near.end; row++)
            distances[row] = INFINITY;
        for (size_t row = library->count; row < padded; row++)
            distances[row] = INFINITY;
        const size_t used = library->count - (near.end - near.first);
        smap_relate(distances, padded, used);
        served[i] = used > 0;
    }
    enum status status = STATUS_OK;
    for (size_t theta = 0; theta < plan->theta_count; theta++) {
        struct weighted sums[LARGEST_BLOCK];
        for (size_t i = 0; i < count; i++)
            sums[i] = smap_weigh(scratch->related + i * padded, plan->thetas[theta],
                                 plan->columns + library->dimension * padded, padded,
                                 scratch->squares + i * padded);
        if (plan->basis.products)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)products,
                        (int)library->count, 1, scratch->squares, (int)padded, plan->basis.products,
                        (int)products, 0, scratch->sums, (int)products);
        for (size_t i = 0; i < count && status == STATUS_OK; i++) {
            if (served[i] && !(plan->basis.products &&
                               smap_fit_quickly(&plan->basis, scratch->sums + i * products,
                                                scratch->coefficients)))
                status = smap_fit_carefully(plan->embedding, NULL, scratch->squares + i * padded,
                                            library->count, scratch->coefficients);
            record(plan, theta, start + i, served[i] ? scratch->coefficients : NULL, sums[i]);
        }
    }
    return status;
}

static enum status predict_from_all(const struct plan *plan) {
    const size_t count = plan->embedding->queries.count;
    const size_t wide = (plan->basis.product_count / PRODUCTS_PER_BLOCK + 1) * BLOCK;
    const size_t block = !plan->basis.products ? 1 : wide < LARGEST_BLOCK ? wide : LARGEST_BLOCK;
    int worst = STATUS_OK;
#pragma omp parallel if (count * plan->padded > 1 << 16) reduction(max : worst)
    {
        struct arena arena = {0};
        const struct scratch scratch = {
            ARENA_TAKE(&arena, block * plan->padded, double),
            ARENA_TAKE(&arena, block * plan->padded, double),
            ARENA_TAKE(&arena, block * plan->basis.product_count, double),
            ARENA_TAKE(&arena, plan->basis.dimension + 1, double)};
#pragma omp for schedule(dynamic)
        for (size_t start = 0; start < count; start += block)
            if (arena.status == STATUS_OK)
                arena_note(&arena, predict_block(plan, &scratch, start,
                                                 count - start < block ? count - start : block));
        worst = (int)arena_close(&arena);
    }
    return (enum status)worst;
}

struct nearest_fits {
    const struct plan *plan;
    size_t neighbors;
    _Atomic enum status status;
};

static void predict_from_nearest(void *context, const struct neighborhood *found) {
    struct nearest_fits *fits = context;
    const struct plan *plan = fits->plan;
    const size_t dimension = plan->basis.dimension;
    const size_t padded = simd_padded(fits->neighbors);
    struct arena arena = {0};
    uint32_t *rows = ARENA_TAKE(&arena, padded, uint32_t);
    double *related = ARENA_TAKE(&arena, padded, double);
    double *targets = ARENA_TAKE(&arena, padded, double);
    double *squares = ARENA_TAKE(&arena, padded, double);
    double *coefficients = ARENA_TAKE(&arena, dimension + 1, double);
    for (size_t lane = 0; lane < found->count && arena.status == STATUS_OK; lane++) {
        size_t used = 0;
        for (; used < fits->neighbors && found->indices[used][lane] != NO_NEIGHBOR; used++) {
            rows[used] = found->indices[used][lane];
            targets[used] = plan->columns[dimension * plan->padded + rows[used]];
        }
        for (size_t i = 0; i < padded; i++)
            related[i] = i < used ? found->distances[i][lane] : INFINITY;
        smap_relate(related, padded, used);
        for (size_t theta = 0; theta < plan->theta_count; theta++) {
            const struct weighted sums =
                smap_weigh(related, plan->thetas[theta], targets, padded, squares);
            if (used)
                arena_note(&arena,
                           smap_fit_carefully(plan->embedding, rows, squares, used, coefficients));
            record(plan, theta, found->queries[lane], used ? coefficients : NULL, sums);
        }
    }
    if (arena_close(&arena) != STATUS_OK)
        fits->status = arena.status;
}

enum status smap_predict(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                         const double *thetas, size_t count, const struct smap_result *results) {
    blas_prepare();
    const struct points *library = &embedding->library;
    const size_t dimension = library->dimension;
    const size_t padded = simd_padded(library->count + !library->count);
    struct arena arena = {0};
    const struct smap_basis basis = smap_basis_create(embedding, &arena);
    double *columns = ARENA_TAKE(&arena, (dimension + 1) * padded, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t i = 0; i < library->count; i++) {
        for (size_t axis = 0; axis < dimension; axis++)
            columns[axis * padded + i] = library->values[i * dimension + axis];
        columns[dimension * padded + i] = embedding->targets[i] - basis.means[dimension];
    }
    const struct plan plan = {embedding, exclusion, count, thetas, results, basis, padded, columns};
    struct nearest_fits fits = {&plan, neighbors, STATUS_OK};
    arena_note(&arena, neighbors && neighbors < library->count
                           ? neighbors_visit(library, &embedding->queries, neighbors,
                                             (int64_t)exclusion, predict_from_nearest, &fits)
                           : predict_from_all(&plan));
    arena_note(&arena, fits.status);
    return arena_close(&arena);
}

enum status smap_best_theta(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                            const double *thetas, size_t count, const struct smap_result *results,
                            size_t *best) {
    struct arena arena = {0};
    struct embedding scored = *embedding;
    if (skill_of(scored.observed, results->predicted, scored.queries.count).count < 3) {
        scored.queries = scored.library;
        scored.observed = scored.targets;
        struct smap_result *own = ARENA_TAKE(&arena, count, struct smap_result);
        for (size_t i = 0; i < count && own; i++)
            own[i] = (struct smap_result){ARENA_TAKE(&arena, scored.library.count, double),
                                          ARENA_TAKE(&arena, scored.library.count, double), NULL};
        if (arena.status == STATUS_OK)
            arena_note(&arena, smap_predict(&scored, neighbors, exclusion, thetas, count, own));
        results = own;
    }
    double highest = -INFINITY;
    *best = 0;
    for (size_t i = 0; i < count && results && arena.status == STATUS_OK; i++) {
        const double rho =
            skill_of(scored.observed, results[i].predicted, scored.queries.count).rho;
        *best = rho > highest ? i : *best;
        highest = fmax(highest, rho);
    }
    return arena_close(&arena);
}
