#include "edm/best_subset.h"

#include "edm/subset.h"
#include "num/ranks.h"

enum {
    LANES = KEY_LANES,
    STRIDE = KEY_STRIDE,
    PROBES = 8, /* subsets that show which rows are hard */
    FEWEST_SUBSETS = 8 * PROBES,
    MOST_ROWS = 4096,
};

/* A prime above any number of subsets. Steps of it visit them all, and meet a good one early. */
static const uint64_t SCATTER = 2654435761;

/* Single precision is trusted where the nearest is this far, and the last neighbour is this much
 * nearer than the next row. Its sum of squares then errs by much less than the margin. */
static const float LEAST_DISTANCE = 1e-3F, LEAST_RATIO = 1.002F;
static const double MARGIN = 1.02, LEAST_MARGIN = 1e-6;

struct hard_rows {
    size_t count, padded;
    uint32_t *order; /* all learning rows, the hardest first */
    float *columns;  /* `padded` apart, with the response last */
};

static size_t list_columns(const struct subset_search *search, size_t rank, size_t *columns) {
    size_t *members = columns + search->chosen_count;
    memcpy(columns, search->chosen, search->chosen_count * sizeof *columns);
    subset_at(search->candidate_count, search->size, rank, members);
    for (size_t i = 0; i < search->size; i++)
        members[i] = search->candidates[members[i]];
    return search->chosen_count + search->size;
}

/* Writes each learning row's squared error, or 0 if it has no estimate. */
static enum status square_errors(const struct subset_search *search, size_t rank, double *errors) {
    const struct samples *samples = search->samples;
    size_t columns[TRIAL_MOST_DIMENSION];
    const double *values[TRIAL_MOST_DIMENSION];
    const size_t dimension = list_columns(search, rank, columns);
    for (size_t k = 0; k < dimension; k++)
        values[k] = samples_column(samples, columns[k]);
    const enum status status = samples_predict(samples, values, dimension, false, errors);
    for (size_t row = 0; row < samples->learning; row++) {
        const double error = errors[row] - samples->response[row];
        errors[row] = isnan(error) ? 0 : error * error;
    }
    return status;
}

static struct hard_rows find_hard_rows(const struct subset_search *search, size_t subsets,
                                       struct arena *arena) {
    const struct samples *samples = search->samples;
    const size_t rows = samples->learning;
    if (subsets < FEWEST_SUBSETS || rows > MOST_ROWS)
        return (struct hard_rows){0};
    const size_t padded = simd_padded(rows);
    const struct hard_rows hard = {rows * 2 / 3 / LANES * LANES, padded,
                                   ARENA_TAKE(arena, rows, uint32_t),
                                   ARENA_TAKE(arena, (samples->columns + 1) * padded, float)};
    double *ease = ARENA_TAKE(arena, rows, double);
    double *errors = ARENA_TAKE(arena, rows, double);
    if (arena->status != STATUS_OK)
        return (struct hard_rows){0};
    for (size_t probe = 0; probe < PROBES; probe++) {
        arena_note(arena, square_errors(search, probe * SCATTER % subsets, errors));
        simd_add_scaled(ease, -1, errors, rows);
    }
    arena_note(arena, ranks_order(ease, rows, hard.order));
    for (size_t k = 0; k <= samples->columns; k++) {
        const double *values =
            k < samples->columns ? samples_column(samples, k) : samples->response;
        for (size_t row = 0; row < padded; row++)
            hard.columns[k * padded + row] = row < rows ? (float)values[row] : 1e12F;
    }
    return hard;
}

/* The squared errors of LANES rows, less those that single precision cannot settle. */
VECTORIZED static double sure_errors(const struct samples *samples, const struct hard_rows *hard,
                                     const uint32_t *rows, const size_t *columns,
                                     size_t dimension) {
    const int32_t mask = key_mask(hard->padded);
    const float *responses = hard->columns + samples->columns * hard->padded;
    _Alignas(64) float own[TRIAL_MOST_DIMENSION][LANES];
    _Alignas(64) int32_t nearest[TRIAL_MOST_DIMENSION + 2][LANES];
    int32_t firsts[LANES], ends[LANES];
    for (size_t i = 0; i < LANES; i++) {
        const struct stretch near = samples_excluded(samples, rows[i]);
        firsts[i] = (int32_t)near.first;
        ends[i] = (int32_t)near.end;
        for (size_t k = 0; k < dimension; k++)
            own[k][i] = hard->columns[columns[k] * hard->padded + rows[i]];
    }
    keys_clear(nearest, dimension + 2, mask);
    for (size_t place = 0; place < samples->learning; place += STRIDE) {
        float squares[STRIDE][LANES];
#pragma GCC unroll 4
        for (int32_t step = 0; step < STRIDE; step++)
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++) {
                const int32_t row = (int32_t)place + step;
                squares[step][i] = ((row >= firsts[i]) & (row < ends[i])) ? KEY_FAR : 0;
            }
        for (size_t k = 0; k < dimension; k++) {
            const float *others = hard->columns + columns[k] * hard->padded + place;
#pragma GCC unroll 4
            for (size_t step = 0; step < STRIDE; step++)
#pragma omp simd simdlen(LANES)
                for (size_t i = 0; i < LANES; i++)
                    squares[step][i] += (own[k][i] - others[step]) * (own[k][i] - others[step]);
            KEEP_ROUNDS_APART;
        }
        int32_t keys[STRIDE][LANES];
#pragma GCC unroll 4
        for (size_t step = 0; step < STRIDE; step++)
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                keys[step][i] = key_pack(squares[step][i], mask, place + step);
        keys_sink(nearest, dimension + 2, keys);
    }
    float estimates[LANES];
    keys_estimate(nearest, dimension + 1, mask, responses, estimates);
    double sum = 0;
    for (size_t i = 0; i < LANES; i++) {
        const float last = key_distance(nearest[dimension][i], mask);
        const float error = estimates[i] - responses[rows[i]];
        if (key_distance(nearest[0][i], mask) > LEAST_DISTANCE && last < 1e9F &&
            key_distance(nearest[dimension + 1][i], mask) > LEAST_RATIO * last)
            sum += error * error;
    }
    return sum;
}

static bool surely_loses(const struct subset_search *search, const struct hard_rows *hard,
                         size_t rank, double least) {
    size_t columns[TRIAL_MOST_DIMENSION];
    const size_t dimension = list_columns(search, rank, columns);
    const double bound = MARGIN * least + LEAST_MARGIN;
    double sum = 0;
    for (size_t first = 0; first < hard->count && sum <= bound; first += LANES)
        sum += sure_errors(search->samples, hard, hard->order + first, columns, dimension);
    return sum > bound;
}

enum status best_subset_find(const struct subset_search *search, size_t *best) {
    const size_t rows = search->samples->learning;
    const size_t subsets = (size_t)subset_count(search->candidate_count, search->size);
    struct arena arena = {0};
    const struct hard_rows hard = find_hard_rows(search, subsets, &arena);
    double least = INFINITY;
    bool failed = false;
    *best = 0;
#pragma omp parallel reduction(| : failed)
    {
        struct arena own = {0};
        double *errors = ARENA_TAKE(&own, rows, double);
#pragma omp for schedule(dynamic)
        for (size_t turn = 0; turn < subsets; turn++) {
            const size_t rank = turn * SCATTER % subsets;
            double bound;
#pragma omp atomic read
            bound = least;
            if (!errors || surely_loses(search, &hard, rank, bound))
                continue;
            arena_note(&own, square_errors(search, rank, errors));
            double sum = 0;
            for (size_t row = 0; row < rows; row++)
                sum += errors[row];
#pragma omp critical(search)
            if (sum < least || (sum == least && rank < *best)) {
#pragma omp atomic write
                least = sum;
                *best = rank;
            }
        }
        failed = arena_close(&own) != STATUS_OK;
    }
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return arena_close(&arena);
}
