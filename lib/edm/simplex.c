#include "edm/simplex.h"

#include "num/simd.h"

enum { LANES = NEIGHBOR_LANES };

/* Below this libmvec takes a slow path, and the weight is nothing beside the nearest's 1. */
static const double LOWEST_EXPONENT = -700;

VECTORIZED void simplex_weigh(double (*distances)[LANES], uint32_t (*indices)[LANES],
                              size_t neighbors) {
    double scales[LANES], sums[LANES];
    for (size_t i = 0; i < LANES; i++) {
        scales[i] = 1 / distances[0][i];
        sums[i] = distances[0][i] < INFINITY ? 1 : 0;
    }
    for (size_t k = 1; k < neighbors; k++) {
        double exponents[LANES], powers[LANES];
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            const double distance = distances[k][i];
            exponents[i] = distance == 0 ? 0 : (distances[0][i] - distance) * scales[i];
            powers[i] = exponents[i] > LOWEST_EXPONENT ? exponents[i] : 0;
        }
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            powers[i] = exp(powers[i]);
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            distances[k][i] = exponents[i] > LOWEST_EXPONENT ? powers[i] : 0;
            sums[i] += distances[k][i];
        }
    }
    for (size_t i = 0; i < LANES; i++)
        distances[0][i] = scales[i] = sums[i] > 0 ? 1 / sums[i] : NAN;
    for (size_t k = 1; k < neighbors; k++)
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            distances[k][i] *= scales[i];
    for (size_t k = 0; k < neighbors; k++)
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            indices[k][i] = indices[k][i] == NO_NEIGHBOR ? 0 : indices[k][i];
}

struct projection {
    const double *targets;
    size_t neighbors;
    double *predicted, *variance;
};

VECTORIZED static void project(void *context, const struct neighborhood *found) {
    const struct projection *projection = context;
    const double *targets = projection->targets;
    simplex_weigh(found->distances, found->indices, projection->neighbors);
    /* Measured from the nearest, equal targets give exactly their own value. */
    double origins[LANES], means[LANES] = {0}, variances[LANES] = {0};
    for (size_t i = 0; i < LANES; i++)
        origins[i] = targets[found->indices[0][i]];
    for (size_t k = 0; k < projection->neighbors; k++)
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            means[i] += found->distances[k][i] * (targets[found->indices[k][i]] - origins[i]);
    for (size_t i = 0; i < LANES; i++)
        means[i] += origins[i];
    for (size_t k = 0; k < projection->neighbors && projection->variance; k++)
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            const double error = targets[found->indices[k][i]] - means[i];
            variances[i] += found->distances[k][i] * error * error;
        }
    for (size_t i = 0; i < found->count; i++) {
        projection->predicted[found->queries[i]] = means[i];
        if (projection->variance)
            projection->variance[found->queries[i]] = variances[i];
    }
}

enum status simplex_predict(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                            double *predicted, double *variance) {
    return neighbors_visit(
        &embedding->library, &embedding->queries, neighbors, (int64_t)exclusion, project,
        &(struct projection){embedding->targets, neighbors, predicted, variance});
}

enum status simplex_skill(const struct problem *problem, struct skill *skill) {
    struct arena arena = {0};
    const struct embedding embedding = embed(problem, &arena);
    double *predicted = ARENA_TAKE(&arena, embedding.queries.count, double);
    if (arena.status == STATUS_OK)
        arena_note(&arena, simplex_predict(&embedding, simplex_neighbors(problem),
                                           problem->exclusion, predicted, NULL));
    *skill = skill_of(embedding.observed, predicted, arena.status ? 0 : embedding.queries.count);
    return arena_close(&arena);
}

enum status simplex_best_lags(struct problem problem, const double *const *columns, size_t count,
                              size_t lag, size_t *best) {
    struct arena arena = {0};
    struct coordinate *coordinates =
        ARENA_TAKE(&arena, count * SIMPLEX_MOST_LAGS, struct coordinate);
    if (!coordinates)
        return arena_close(&arena);
    coordinates_lag(columns, count, SIMPLEX_MOST_LAGS, lag, coordinates);
    problem.coordinates = coordinates;
    problem.dimension = count;
    const size_t whole = embedding_census(&problem).library;
    double highest = -INFINITY;
    *best = 1;
    for (size_t lags = 1; lags <= SIMPLEX_MOST_LAGS && arena.status == STATUS_OK; lags++) {
        problem.dimension = count * lags;
        const size_t left = embedding_census(&problem).library;
        if (2 * left < whole || left <= simplex_neighbors(&problem))
            break;
        struct skill skill;
        arena_note(&arena, simplex_skill(&problem, &skill));
        if (lags == 1 && skill.count < 3 && problem.predict.items != problem.library.items) {
            problem.predict = problem.library;
            arena_note(&arena, simplex_skill(&problem, &skill));
        }
        /* Rounding must not decide between two perfect forecasts. */
        if (skill.rho > highest + 1e-13) {
            highest = skill.rho;
            *best = lags;
        }
    }
    return arena_close(&arena);
}
