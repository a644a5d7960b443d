#include "edm/trial.h"

#include "edm/distance_order.h"

enum {
    LANES = KEY_LANES,
    STRIDE = KEY_STRIDE, /* steps of the walk between two looks at whether it is over */
    MOST_ROWS = 32768,
    ROWS_PER_TRIAL = 600, /* beyond this, measuring every row costs more than a search per trial */
    BLOCK = 256,          /* rows of one task */
    SHORTEST_WALK = 64,
    CACHED =
        256, /* trials walked together; 2,000 at once miss the cache, and take 1.8 times as long */
};

struct trials trials_create(size_t rows, size_t count, struct arena *arena) {
    return (struct trials){rows, count,
                           ARENA_TAKE(arena, (count + LANES - 1) / LANES * LANES * rows, float)};
}

void trials_set(const struct trials *trials, size_t trial, const double *values,
                const uint32_t *order) {
    for (size_t row = 0; row < trials->rows; row++)
        *trials_at(trials, trial, row) = (float)values[order ? order[row] : row];
}

/* Leaves the smallest keys in `nearest`, and returns the length of the walk. */
KERNEL size_t find_nearest(struct distance_order *sorted, const float *tile, int32_t mask,
                           int32_t nearest[][LANES], size_t neighbors) {
    const float *own = tile + sorted->origin * LANES;
    const int32_t *last = nearest[neighbors - 1];
    keys_clear(nearest, neighbors, mask);
    int32_t farthest = INT32_MAX;
    size_t place = 0;
    for (; place < sorted->length; place += STRIDE) {
        if (place + STRIDE > sorted->ready && sorted->ready < sorted->length)
            distance_order_extend(sorted, sorted->ready + sorted->ready / 2);
        if ((farthest & ~mask) <= distance_order_floor(sorted, place))
            break;
        int32_t keys[STRIDE][LANES];
        for (size_t step = 0; step < STRIDE; step++) {
            const float *other = tile + (size_t)sorted->order[place + step] * LANES;
            const float shared = sorted->squares[place + step];
#pragma omp simd
            for (size_t i = 0; i < LANES; i++)
                keys[step][i] = key_pack(shared + (other[i] - own[i]) * (other[i] - own[i]), mask,
                                         place + step);
        }
        /* A long walk goes on for the sake of a few lanes, and seldom finds anything. */
        if (place >= SHORTEST_WALK) {
            int32_t signs = 0;
#pragma omp simd reduction(| : signs)
            for (size_t i = 0; i < LANES; i++)
                signs |= (keys[0][i] - last[i]) | (keys[1][i] - last[i]) | (keys[2][i] - last[i]) |
                         (keys[3][i] - last[i]);
            if (signs >= 0)
                continue;
        }
        keys_sink(nearest, neighbors, keys);
        farthest = 0;
#pragma omp simd reduction(max : farthest)
        for (size_t i = 0; i < LANES; i++)
            farthest = last[i] > farthest ? last[i] : farthest;
    }
    return place;
}

/* Adds each trial's squared errors on the block of rows from `start`, and returns the number of
 * rows that could be estimated. */
VECTORIZED static size_t walk_rows(struct distance_order *sorted, const struct samples *samples,
                                   const struct trials *trials, size_t start, double *errors) {
    size_t served = 0;
    const size_t neighbors = sorted->dimension + 2;
    const int32_t mask = key_mask(sorted->rows);
    size_t usual = SHORTEST_WALK;
    for (size_t row = start; row < start + BLOCK && row < sorted->rows; row++) {
        const struct stretch near = samples_excluded(samples, row);
        distance_order_start(sorted, row, near.first, near.end);
        if (sorted->length == 0)
            continue;
        served++;
        distance_order_extend(sorted, usual);
        size_t longest = SHORTEST_WALK;
        for (size_t trial = 0; trial < trials->count; trial += LANES) {
            _Alignas(64) int32_t nearest[TRIAL_MOST_DIMENSION + 1][LANES];
            const size_t length =
                find_nearest(sorted, trials_at(trials, trial, 0), mask, nearest, neighbors);
            longest = length > longest ? length : longest;
            float estimates[LANES];
            keys_estimate(nearest, neighbors, mask, sorted->responses, estimates);
            for (size_t i = 0; i < LANES; i++) {
                const float error = estimates[i] - sorted->response[row];
                errors[trial + i] += error * error;
            }
        }
        usual = (3 * usual + longest) / 4;
    }
    return served;
}

static enum status score_exactly(const struct samples *samples, const double *const *shared,
                                 size_t count, const struct trials *trials, size_t trial,
                                 double *nrmse) {
    struct arena arena = {0};
    double *values = ARENA_TAKE(&arena, trials->rows, double);
    if (!values)
        return arena_close(&arena);
    for (size_t row = 0; row < trials->rows; row++)
        values[row] = *trials_at(trials, trial, row);
    const double *columns[TRIAL_MOST_DIMENSION];
    memcpy(columns, shared, count * sizeof *columns);
    columns[count] = values;
    struct skill skill = {0};
    arena_note(&arena, samples_skill(samples, columns, count + 1, false, &skill));
    *nrmse = skill.nrmse;
    return arena_close(&arena);
}

/* The work is left as tasks, for the caller's threads that have run out of their own. They use no
 * reduction: outside a parallel region that makes libgomp hang at a later one. */
enum status trials_score(const struct samples *samples, const double *const *shared, size_t count,
                         const struct trials *trials, double *nrmse) {
    const size_t rows = trials->rows;
    _Atomic bool failed = false;
    if (rows > MOST_ROWS || rows > ROWS_PER_TRIAL * trials->count) {
#pragma omp taskloop grainsize(1) shared(failed)
        for (size_t trial = 0; trial < trials->count; trial++)
            if (score_exactly(samples, shared, count, trials, trial, &nrmse[trial]) != STATUS_OK)
                failed = true;
        return failed ? STATUS_NO_MEMORY : STATUS_OK;
    }
    const size_t padded = distance_order_padded(rows);
    const size_t blocks = (rows - 1) / BLOCK + 1;
    const size_t stride = trials->count + LANES;
    struct arena arena = {0};
    float *columns = ARENA_TAKE(&arena, (count + 1) * padded, float);
    double *errors = ARENA_TAKE(&arena, blocks * stride, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t k = 0; k <= count; k++)
        for (size_t row = 0; row < rows; row++)
            columns[k * padded + row] = (float)(k < count ? shared[k] : samples->response)[row];
    _Atomic size_t served = 0;
#pragma omp taskloop grainsize(1) shared(failed, served) if (blocks > 1)
    for (size_t block = 0; block < blocks; block++) {
        struct arena own = {0};
        struct distance_order sorted =
            distance_order_create(rows, count, columns, columns + count * padded, &own);
        for (size_t first = 0; first < trials->count && own.status == STATUS_OK; first += CACHED) {
            const size_t left = trials->count - first;
            const struct trials part = {rows, left < CACHED ? left : CACHED,
                                        trials_at(trials, first, 0)};
            const size_t estimated =
                walk_rows(&sorted, samples, &part, block * BLOCK, errors + block * stride + first);
            served += first == 0 ? estimated : 0;
        }
        if (arena_close(&own) != STATUS_OK)
            failed = true;
    }
    for (size_t trial = 0; trial < trials->count; trial++) {
        double sum = 0;
        for (size_t block = 0; block < blocks; block++)
            sum += errors[block * stride + trial];
        nrmse[trial] = sqrt(sum / (double)served);
    }
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return arena_close(&arena);
}
