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

/* A subject's rows resemble each other in every column, so any column would seem to help. Row
 * numbers that leave a subject's length free between two subjects let the exclusion keep them out.
 */
static void separate_subjects(struct samples *samples, const struct layout *layout,
                              struct arena *arena) {
    uint32_t *replicates = ARENA_TAKE(arena, samples->count, uint32_t);
    size_t *of_length = ARENA_TAKE(arena, samples->learning + 1, size_t);
    uint32_t *numbers = ARENA_TAKE(arena, layout->rows, uint32_t);
    if (arena->status != STATUS_OK)
        return;
    for (size_t i = 0; i < samples->count; i++)
        replicates[i] = layout->replicates[samples->rows[i]];
    samples->replicates = replicates;
    const struct layout learning = {.rows = samples->learning, .replicates = replicates};
    size_t subjects = 0, trading = 0, longest = 0;
    for (size_t first = 0, end; first < learning.rows; first = end, subjects++) {
        end = timeline_end(&learning, first);
        const size_t alike = ++of_length[end - first];
        trading += (end - first) * (alike == 3 ? 3 : alike > 3);
    }
    for (size_t first = 0, end; first < layout->rows; first = end) {
        end = timeline_end(layout, first);
        longest = end - first > longest ? end - first : longest;
    }
    size_t number = 0;
    for (size_t row = 0; row < layout->rows; row++) {
        numbers[row] = (uint32_t)number;
        number += timeline_step(layout, row, 1) == NO_ROW ? longest : 1;
    }
    samples->by_subject = subjects >= SAMPLES_FEWEST_SUBJECTS && number <= UINT32_MAX &&
                          (double)trading >= SAMPLES_TRADING_SHARE * (double)learning.rows;
    for (size_t i = 0; i < samples->count && samples->by_subject; i++)
        samples->rows[i] = numbers[samples->rows[i]];
    if (samples->by_subject && samples->exclusion < longest)
        samples->exclusion = longest - 1;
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
    if (problem->layout.replicates)
        separate_subjects(&samples, &problem->layout, arena);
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
