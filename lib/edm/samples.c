#include "edm/samples.h"

#include "num/simd.h"
#include "num/standardize.h"

#include <string.h>

static void add_sample(struct samples *samples, const struct points *points, size_t index,
                       double response, size_t *picks) {
    picks[samples->count] = index;
    samples->rows[samples->count] = points->ids[index];
    samples->response[samples->count++] = response;
}

struct samples samples_gather(const struct problem *problem, struct arena *arena) {
    struct arena own = {0};
    const struct embedding embedding = embed(problem, &own);
    const struct points *library = &embedding.library;
    const struct points *queries = &embedding.queries;
    const size_t most = library->count + queries->count;
    const size_t columns = problem->dimension;
    struct samples samples = {.columns = columns,
                              .rows = ARENA_TAKE(arena, most, uint32_t),
                              .values = ARENA_TAKE(arena, most * columns, double),
                              .response = ARENA_TAKE(arena, most, double),
                              .exclusion = problem->exclusion};
    size_t *picks = ARENA_TAKE(&own, most, size_t);
    arena_note(arena, own.status);
    const bool holds_out = problem->predict.count > 0;
    for (size_t i = 0; i < library->count && arena->status == STATUS_OK; i++) {
        const size_t row = library->ids[i];
        const size_t ahead = row + (size_t)problem->horizon;
        if (!holds_out || !(ranges_hold(problem->predict, &problem->layout, row, row) ||
                            ranges_hold(problem->predict, &problem->layout, ahead, ahead)))
            add_sample(&samples, library, i, embedding.targets[i], picks);
    }
    samples.learning = samples.count;
    for (size_t i = 0; i < queries->count && holds_out && arena->status == STATUS_OK; i++)
        if (!isnan(embedding.observed[i]))
            add_sample(&samples, queries, i, embedding.observed[i], picks);
    for (size_t k = 0; k < columns && samples.count; k++) {
        double *column = samples_column(&samples, k);
        for (size_t i = 0; i < samples.count; i++)
            column[i] = (i < samples.learning ? library : queries)->values[picks[i] * columns + k];
        standardize(column, samples.count, 1, samples.learning);
    }
    standardize(samples.response, samples.count, 1, samples.learning);
    arena_close(&own);
    return samples;
}

enum status samples_predict(const struct samples *samples, const double *const *columns,
                            size_t dimension, bool held_out, double *predicted) {
    const size_t first = held_out ? samples->learning : 0;
    const size_t end = held_out ? samples->count : samples->learning;
    struct arena arena = {0};
    double *values = ARENA_TAKE(&arena, end * dimension, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t k = 0; k < dimension; k++)
        for (size_t i = 0; i < end; i++)
            values[i * dimension + k] = columns[k][i];
    const struct embedding embedding = {
        {samples->learning, dimension, values, samples->rows},
        {end - first, dimension, values + first * dimension, samples->rows + first},
        samples->response,
        samples->response + first};
    arena_note(&arena,
               simplex_predict(&embedding, dimension + 1, samples->exclusion, predicted, NULL));
    return arena_close(&arena);
}

enum status samples_skill(const struct samples *samples, const double *const *columns,
                          size_t dimension, bool held_out, struct skill *skill) {
    const size_t first = held_out ? samples->learning : 0;
    const size_t count = held_out ? samples->count - first : samples->learning;
    struct arena arena = {0};
    double *predicted = ARENA_TAKE(&arena, count, double);
    if (!predicted)
        return arena_close(&arena);
    arena_note(&arena, samples_predict(samples, columns, dimension, held_out, predicted));
    *skill = skill_of(samples->response + first, predicted, count);
    return arena_close(&arena);
}

struct mixer samples_mixer(const struct samples *samples, enum mixture_kind kind, size_t count,
                           struct random random, struct arena *arena) {
    struct mixer mixer = {count, NULL, NULL};
    if (kind == MIXTURE_PROJECT)
        mixer.weights = ARENA_TAKE(arena, count * samples->columns, double);
    else
        mixer.order = ARENA_TAKE(arena, samples->columns, uint32_t);
    for (size_t i = 0; i < count * samples->columns && mixer.weights; i++)
        mixer.weights[i] = random_normal(&random);
    for (size_t k = 0; k < samples->columns && mixer.order; k++)
        mixer.order[k] = (uint32_t)k;
    if (mixer.order)
        random_shuffle(&random, mixer.order, samples->columns);
    return mixer;
}

VECTORIZED void samples_mix(const struct samples *samples, const struct mixer *mixer,
                            const bool *allowed, double *mixtures) {
    const size_t rows = samples->count;
    memset(mixtures, 0, mixer->count * rows * sizeof *mixtures);
    for (size_t i = 0; i < mixer->count && mixer->weights; i++) {
        for (size_t k = 0; k < samples->columns; k++)
            if (allowed[k])
                simd_add_scaled(mixtures + i * rows, mixer->weights[i * samples->columns + k],
                                samples_column(samples, k), rows);
        standardize(mixtures + i * rows, rows, 1, samples->learning);
    }
    for (size_t k = 0, taken = 0; k < samples->columns && taken < mixer->count && mixer->order; k++)
        if (allowed[mixer->order[k]])
            memcpy(mixtures + taken++ * rows, samples_column(samples, mixer->order[k]),
                   rows * sizeof *mixtures);
}
