#include "edm/samples.h"

#include "num/simd.h"

#include <string.h>

static void add_sample(struct samples *samples, const struct points *points, size_t index,
                       double response, size_t *picks) {
    picks[samples->count] = index;
    samples->rows[samples->count] = points->ids[index];
    samples->response[samples->count++] = response;
}

struct samples samples_gather(const struct problem *problem, struct pool *pool) {
    struct pool own = {0};
    const struct embedding embedding = embed(problem, &own);
    const struct points *library = &embedding.library;
    const struct points *queries = &embedding.queries;
    const size_t most = library->count + queries->count;
    const size_t columns = problem->dimension;
    struct samples samples = {.columns = columns,
                              .rows = POOL_TAKE(pool, most, uint32_t),
                              .values = POOL_TAKE(pool, most * columns, double),
                              .response = POOL_TAKE(pool, most, double),
                              .exclusion = problem->exclusion};
    size_t *picks = POOL_TAKE(&own, most, size_t);
    pool_note(pool, own.status);
    const bool holds_out = problem->predict.count > 0;
    for (size_t i = 0; i < library->count && pool->status == STATUS_OK; i++) {
        const size_t row = library->ids[i];
        const size_t ahead = row + (size_t)problem->horizon;
        if (!holds_out || !(ranges_hold(problem->predict, &problem->timeline, row, row) ||
                            ranges_hold(problem->predict, &problem->timeline, ahead, ahead)))
            add_sample(&samples, library, i, embedding.targets[i], picks);
    }
    samples.learning = samples.count;
    for (size_t i = 0; i < queries->count && holds_out && pool->status == STATUS_OK; i++)
        if (!isnan(embedding.observed[i]))
            add_sample(&samples, queries, i, embedding.observed[i], picks);
    for (size_t k = 0; k < columns && samples.count; k++) {
        double *column = samples_column(&samples, k);
        for (size_t i = 0; i < samples.count; i++)
            column[i] = (i < samples.learning ? library : queries)->values[picks[i] * columns + k];
        standardize(column, samples.count, samples.learning);
    }
    standardize(samples.response, samples.count, samples.learning);
    pool_close(&own);
    return samples;
}

enum status samples_skill(const struct samples *samples, const double *const *columns,
                          size_t dimension, bool held_out, struct skill *skill) {
    const size_t first = held_out ? samples->learning : 0;
    const size_t end = held_out ? samples->count : samples->learning;
    struct pool pool = {0};
    double *values = POOL_TAKE(&pool, end * dimension, double);
    double *predicted = POOL_TAKE(&pool, end - first, double);
    if (pool.status != STATUS_OK)
        return pool_close(&pool);
    for (size_t k = 0; k < dimension; k++)
        for (size_t i = 0; i < end; i++)
            values[i * dimension + k] = columns[k][i];
    const struct embedding embedding = {
        {samples->learning, dimension, values, samples->rows},
        {end - first, dimension, values + first * dimension, samples->rows + first},
        samples->response,
        samples->response + first};
    pool_note(&pool,
              simplex_predict(&embedding, dimension + 1, samples->exclusion, predicted, NULL));
    *skill = skill_of(embedding.observed, predicted, end - first);
    return pool_close(&pool);
}

VECTORIZED static void project(const struct samples *samples, const bool *allowed,
                               struct random *random, double *mixture) {
    for (size_t k = 0; k < samples->columns; k++) {
        const double weight = random_normal(random);
        if (allowed[k])
            simd_add_scaled(mixture, weight, samples_column(samples, k), samples->count);
    }
    standardize(mixture, samples->count, samples->learning);
}

enum status samples_mix(const struct samples *samples, enum mixture_kind kind, const bool *allowed,
                        struct random random, size_t count, double *mixtures) {
    const size_t rows = samples->count;
    memset(mixtures, 0, count * rows * sizeof *mixtures);
    if (kind == MIXTURE_PROJECT) {
        for (size_t i = 0; i < count; i++)
            project(samples, allowed, &random, mixtures + i * rows);
        return STATUS_OK;
    }
    struct pool pool = {0};
    uint32_t *order = POOL_TAKE(&pool, samples->columns, uint32_t);
    if (!order)
        return pool_close(&pool);
    for (size_t k = 0; k < samples->columns; k++)
        order[k] = (uint32_t)k;
    random_shuffle(&random, order, samples->columns);
    for (size_t k = 0, taken = 0; k < samples->columns && taken < count; k++)
        if (allowed[order[k]])
            memcpy(mixtures + taken++ * rows, samples_column(samples, order[k]),
                   rows * sizeof *mixtures);
    return pool_close(&pool);
}
