#include "edm/smap.h"

#include "edm/skill.h"
#include "edm/smap_fit.h"
#include "num/blas.h"
#include "num/simd.h"

#include <string.h>

/* Queries go in blocks, for the matrix product. Sums keep LANES parts, so that they vectorise and
 * are the same under every instruction set. */
enum { BLOCK = 12, LANES = SIMD_PADDING, MOST_LISTED = 1 << 22 };

/* Weights stop at the exponential of this, so that their squares times the data stay normal. */
static const double LOWEST_EXPONENT = -300;

struct plan {
    const struct embedding *embedding;
    size_t exclusion, theta_count;
    const double *thetas;
    const struct smap_result *results;
    struct smap_basis basis;
    size_t padded;
    double *columns; /* the library by axes and then the centred targets, each padded */
};

/* Sums of w, w y and w y^2. */
struct weighted {
    double weight, first, second;
};

KERNEL double sum_lanes(const double *parts) {
    double sum = 0;
    for (size_t i = 0; i < LANES; i++)
        sum += parts[i];
    return sum;
}

VECTORIZED static void measure(const struct plan *plan, const double *query,
                               double *restrict distances) {
    for (size_t first = 0; first < plan->padded; first += LANES) {
        double squares[LANES] = {0};
        for (size_t axis = 0; axis < plan->basis.dimension; axis++) {
            const double *values = plan->columns + axis * plan->padded + first;
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                squares[i] += (values[i] - query[axis]) * (values[i] - query[axis]);
        }
        for (size_t i = 0; i < LANES; i++)
            distances[first + i] = sqrt(squares[i]);
    }
}

/* Turns distances into (nearest d - d) / mean d. Only the ratios of weights matter, and so the
 * largest is 1 at any theta. An infinite distance marks a row that is not used. */
VECTORIZED static bool relate(double *distances, size_t padded, size_t used) {
    double sums[LANES] = {0};
    double least[LANES];
    memcpy(least, distances, sizeof least);
    for (const double *part = distances; part < distances + padded; part += LANES)
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++) {
            sums[i] += part[i] < INFINITY ? part[i] : 0;
            least[i] = part[i] < least[i] ? part[i] : least[i];
        }
    double nearest = INFINITY;
    for (size_t i = 0; i < LANES; i++)
        nearest = least[i] < nearest ? least[i] : nearest;
    const double scale = sum_lanes(sums) > 0 ? (double)used / sum_lanes(sums) : 1;
    for (size_t i = 0; i < padded; i++)
        distances[i] = (nearest - distances[i]) * scale;
    return used > 0;
}

/* Writes the squares of the weights. */
VECTORIZED static struct weighted weigh(const double *restrict related, double theta,
                                        const double *restrict targets, size_t padded,
                                        double *restrict squares) {
    for (size_t i = 0; i < padded; i++)
        squares[i] = theta * related[i] > LOWEST_EXPONENT ? theta * related[i] : LOWEST_EXPONENT;
#pragma omp simd
    for (size_t i = 0; i < padded; i++)
        squares[i] = exp(squares[i]);
    double zeroth[LANES] = {0}, first[LANES] = {0}, second[LANES] = {0};
    for (size_t start = 0; start < padded; start += LANES)
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++) {
            const double weight = related[start + i] > -INFINITY ? squares[start + i] : 0;
            const double product = weight * targets[start + i];
            zeroth[i] += weight;
            first[i] += product;
            second[i] += product * targets[start + i];
            squares[start + i] = weight * weight;
        }
    return (struct weighted){sum_lanes(zeroth), sum_lanes(first), sum_lanes(second)};
}

static enum status fit_squares(const struct plan *plan, const uint32_t *rows, double *squares,
                               size_t count, double *coefficients) {
    for (size_t i = 0; i < count; i++)
        squares[i] = sqrt(squares[i]);
    return smap_fit_carefully(plan->embedding, rows, squares, count, coefficients);
}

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
    bool served[BLOCK];
    for (size_t i = 0; i < count; i++) {
        double *distances = scratch->related + i * padded;
        measure(plan, queries->values + (start + i) * queries->dimension, distances);
        size_t first, end;
        embedding_excluded(library, queries->ids[start + i], plan->exclusion, &first, &end);
        for (size_t row = first; row < end; row++)
            distances[row] = INFINITY;
        for (size_t row = library->count; row < padded; row++)
            distances[row] = INFINITY;
        served[i] = relate(distances, padded, library->count - (end - first));
    }
    enum status status = STATUS_OK;
    for (size_t theta = 0; theta < plan->theta_count; theta++) {
        struct weighted sums[BLOCK];
        for (size_t i = 0; i < count; i++)
            sums[i] = weigh(scratch->related + i * padded, plan->thetas[theta],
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
                status = fit_squares(plan, NULL, scratch->squares + i * padded, library->count,
                                     scratch->coefficients);
            record(plan, theta, start + i, served[i] ? scratch->coefficients : NULL, sums[i]);
        }
    }
    return status;
}

static enum status predict_from_all(const struct plan *plan) {
    const size_t count = plan->embedding->queries.count;
    int worst = STATUS_OK;
#pragma omp parallel if (count * plan->padded > 1 << 16) reduction(max : worst)
    {
        struct pool pool = {0};
        const struct scratch scratch = {POOL_TAKE(&pool, BLOCK * plan->padded, double),
                                        POOL_TAKE(&pool, BLOCK * plan->padded, double),
                                        POOL_TAKE(&pool, BLOCK * plan->basis.product_count, double),
                                        POOL_TAKE(&pool, plan->basis.dimension + 1, double)};
#pragma omp for schedule(dynamic)
        for (size_t start = 0; start < count; start += BLOCK)
            if (pool.status == STATUS_OK)
                pool_note(&pool, predict_block(plan, &scratch, start,
                                               count - start < BLOCK ? count - start : BLOCK));
        worst = (int)pool_close(&pool);
    }
    return (enum status)worst;
}

static enum status predict_listed(const struct plan *plan, size_t query, const uint32_t *rows,
                                  const double *distances, size_t neighbors) {
    const size_t dimension = plan->basis.dimension;
    const size_t padded = simd_padded(neighbors);
    struct pool pool = {0};
    double *related = POOL_TAKE(&pool, 3 * padded + dimension + 1, double);
    if (!related)
        return pool_close(&pool);
    double *targets = related + padded;
    double *squares = targets + padded;
    double *coefficients = squares + padded;
    size_t used = 0;
    for (; used < neighbors && rows[used] != NO_NEIGHBOR; used++)
        targets[used] = plan->columns[dimension * plan->padded + rows[used]];
    for (size_t i = 0; i < padded; i++)
        related[i] = i < used ? distances[i] : INFINITY;
    const bool served = relate(related, padded, used);
    for (size_t theta = 0; theta < plan->theta_count; theta++) {
        const struct weighted sums = weigh(related, plan->thetas[theta], targets, padded, squares);
        if (served)
            pool_note(&pool, fit_squares(plan, rows, squares, used, coefficients));
        record(plan, theta, query, served ? coefficients : NULL, sums);
    }
    return pool_close(&pool);
}

static enum status predict_from_nearest(const struct plan *plan, size_t neighbors) {
    const struct points *queries = &plan->embedding->queries;
    const size_t batch = MOST_LISTED / neighbors + 1;
    struct pool pool = {0};
    uint32_t *rows = POOL_TAKE(&pool, batch * neighbors, uint32_t);
    double *distances = POOL_TAKE(&pool, batch * neighbors, double);
    for (size_t start = 0; start < queries->count && pool.status == STATUS_OK; start += batch) {
        const struct points part = {
            queries->count - start < batch ? queries->count - start : batch, queries->dimension,
            queries->values + start * queries->dimension, queries->ids + start};
        int worst = (int)neighbors_find(&plan->embedding->library, &part, neighbors,
                                        (int64_t)plan->exclusion, rows, distances);
        const size_t count = worst ? 0 : part.count;
#pragma omp parallel for reduction(max : worst)
        for (size_t i = 0; i < count; i++) {
            const int status = (int)predict_listed(plan, start + i, rows + i * neighbors,
                                                   distances + i * neighbors, neighbors);
            worst = status > worst ? status : worst;
        }
        pool_note(&pool, (enum status)worst);
    }
    return pool_close(&pool);
}

enum status smap_predict(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                         const double *thetas, size_t count, const struct smap_result *results) {
    blas_prepare();
    const struct points *library = &embedding->library;
    const size_t dimension = library->dimension;
    const size_t padded = simd_padded(library->count + !library->count);
    struct pool pool = {0};
    const struct smap_basis basis = smap_basis_create(embedding, &pool);
    double *columns = POOL_TAKE(&pool, (dimension + 1) * padded, double);
    if (pool.status != STATUS_OK)
        return pool_close(&pool);
    for (size_t i = 0; i < library->count; i++) {
        for (size_t axis = 0; axis < dimension; axis++)
            columns[axis * padded + i] = library->values[i * dimension + axis];
        columns[dimension * padded + i] = embedding->targets[i] - basis.means[dimension];
    }
    const struct plan plan = {embedding, exclusion, count, thetas, results, basis, padded, columns};
    pool_note(&pool, neighbors && neighbors < library->count
                         ? predict_from_nearest(&plan, neighbors)
                         : predict_from_all(&plan));
    return pool_close(&pool);
}

enum status smap_best_theta(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                            const double *thetas, size_t count, const struct smap_result *results,
                            size_t *best) {
    struct pool pool = {0};
    struct embedding scored = *embedding;
    if (skill_of(scored.observed, results->predicted, scored.queries.count).count < 3) {
        scored.queries = scored.library;
        scored.observed = scored.targets;
        struct smap_result *own = POOL_TAKE(&pool, count, struct smap_result);
        for (size_t i = 0; i < count && own; i++)
            own[i] = (struct smap_result){POOL_TAKE(&pool, scored.library.count, double),
                                          POOL_TAKE(&pool, scored.library.count, double), NULL};
        if (pool.status == STATUS_OK)
            pool_note(&pool, smap_predict(&scored, neighbors, exclusion, thetas, count, own));
        results = own;
    }
    double highest = -INFINITY;
    *best = 0;
    for (size_t i = 0; i < count && results && pool.status == STATUS_OK; i++) {
        const double rho =
            skill_of(scored.observed, results[i].predicted, scored.queries.count).rho;
        *best = rho > highest ? i : *best;
        highest = fmax(highest, rho);
    }
    return pool_close(&pool);
}
