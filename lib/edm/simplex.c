#include "edm/simplex.h"

#include "num/simd.h"

enum { BLOCK = 512, FEWEST_FOR_THREADS = 16 * BLOCK };

/* Below this libmvec takes a slow path, and the weight is nothing beside the nearest's 1. */
static const double LOWEST_EXPONENT = -700;

KERNEL void exponentiate(double *values, size_t count) {
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t size = count - first < BLOCK ? count - first : BLOCK;
        double block[BLOCK];
        for (size_t i = 0; i < size; i++)
            block[i] = values[first + i] > LOWEST_EXPONENT ? values[first + i] : LOWEST_EXPONENT;
        for (size_t i = size; i < simd_padded(size); i++)
            block[i] = 0;
#pragma omp simd
        for (size_t i = 0; i < simd_padded(size); i++)
            block[i] = exp(block[i]);
        for (size_t i = 0; i < size; i++)
            values[first + i] = values[first + i] > LOWEST_EXPONENT ? block[i] : 0;
    }
}

KERNEL void weigh_rows(double *distances, size_t rows, size_t neighbors) {
    for (double *row = distances; row < distances + rows * neighbors; row += neighbors) {
        const double nearest = row[0];
        const double scale = 1 / nearest;
        for (size_t k = 0; k < neighbors; k++)
            row[k] = row[k] == 0 ? 0 : (nearest - row[k]) * scale;
    }
    exponentiate(distances, rows * neighbors);
    for (double *row = distances; row < distances + rows * neighbors; row += neighbors) {
        double sum = 0;
        for (size_t k = 0; k < neighbors; k++)
            sum += row[k];
        const double scale = 1 / sum;
        for (size_t k = 0; k < neighbors; k++)
            row[k] *= scale;
    }
}

VECTORIZED void simplex_weigh(double *distances, uint32_t *indices, size_t rows, size_t neighbors) {
    for (size_t i = 0; i < rows * neighbors; i++)
        indices[i] = indices[i] == NO_NEIGHBOR ? 0 : indices[i];
    WITH_SMALL_CONSTANT(neighbors, weigh_rows, distances, rows);
}

static void average(const double *targets, const uint32_t *indices, const double *weights,
                    size_t neighbors, double *predicted, double *variance) {
    /* Measured from the nearest, equal targets give exactly their own value. */
    const double origin = targets[indices[0]];
    double shift = 0;
    for (size_t k = 0; k < neighbors; k++)
        shift += weights[k] * (targets[indices[k]] - origin);
    *predicted = origin + shift;
    for (size_t k = 0; k < neighbors && variance; k++) {
        const double error = targets[indices[k]] - *predicted;
        *variance = (k ? *variance : 0) + weights[k] * error * error;
    }
}

enum status simplex_predict(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                            double *predicted, double *variance) {
    const size_t count = embedding->queries.count;
    struct pool pool = {0};
    uint32_t *indices = POOL_TAKE(&pool, count * neighbors, uint32_t);
    double *weights = POOL_TAKE(&pool, count * neighbors, double);
    if (pool.status == STATUS_OK)
        pool_note(&pool, neighbors_find(&embedding->library, &embedding->queries, neighbors,
                                        (int64_t)exclusion, indices, weights));
    if (pool.status != STATUS_OK)
        return pool_close(&pool);
#pragma omp parallel for if (count > FEWEST_FOR_THREADS)
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t end = first + BLOCK < count ? first + BLOCK : count;
        simplex_weigh(weights + first * neighbors, indices + first * neighbors, end - first,
                      neighbors);
        for (size_t i = first; i < end; i++)
            average(embedding->targets, indices + i * neighbors, weights + i * neighbors, neighbors,
                    &predicted[i], variance ? &variance[i] : NULL);
    }
    return pool_close(&pool);
}

enum status simplex_skill(const struct problem *problem, struct skill *skill) {
    struct pool pool = {0};
    const struct embedding embedding = embed(problem, &pool);
    double *predicted = POOL_TAKE(&pool, embedding.queries.count, double);
    if (pool.status == STATUS_OK)
        pool_note(&pool, simplex_predict(&embedding, simplex_neighbors(problem), problem->exclusion,
                                         predicted, NULL));
    *skill = skill_of(embedding.observed, predicted, pool.status ? 0 : embedding.queries.count);
    return pool_close(&pool);
}

enum status simplex_best_lags(struct problem problem, const double *const *columns, size_t count,
                              size_t lag, size_t *best) {
    struct pool pool = {0};
    struct coordinate *coordinates = POOL_TAKE(&pool, count * SIMPLEX_MOST_LAGS, struct coordinate);
    if (!coordinates)
        return pool_close(&pool);
    coordinates_lag(columns, count, SIMPLEX_MOST_LAGS, lag, coordinates);
    problem.coordinates = coordinates;
    problem.dimension = count;
    const size_t whole = embedding_census(&problem).library;
    double highest = -INFINITY;
    *best = 1;
    for (size_t lags = 1; lags <= SIMPLEX_MOST_LAGS && pool.status == STATUS_OK; lags++) {
        problem.dimension = count * lags;
        const size_t left = embedding_census(&problem).library;
        if (2 * left < whole || left <= simplex_neighbors(&problem))
            break;
        struct skill skill;
        pool_note(&pool, simplex_skill(&problem, &skill));
        if (lags == 1 && skill.count < 3 && problem.predict.items != problem.library.items) {
            problem.predict = problem.library;
            pool_note(&pool, simplex_skill(&problem, &skill));
        }
        /* Rounding must not decide between two perfect forecasts. */
        if (skill.rho > highest + 1e-13) {
            highest = skill.rho;
            *best = lags;
        }
    }
    return pool_close(&pool);
}
