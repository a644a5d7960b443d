#include "edm/trial.h"

#include "num/simd.h"

#include <string.h>

enum {
    LANES = TRIAL_LANES,
    STRIDE = 4, /* steps of the walk between two looks at whether it is over */
    MOST_ROWS = 8192,
    ROWS_PER_TRIAL = 250, /* beyond this, ordering every row costs more than a search per trial */
    /* Shared squares are ordered by their exponent and first three bits, from 2^-14 to 2^10. */
    BUCKET_SHIFT = 20,
    FIRST_BUCKET = (127 - 14) << 3,
    BUCKETS = 24 << 3,
};

static const float FAR = 1e30F;

struct trials trials_create(size_t rows, size_t count, struct pool *pool) {
    return (struct trials){rows, count,
                           POOL_TAKE(pool, (count + LANES - 1) / LANES * LANES * rows, float)};
}

void trials_set(const struct trials *trials, size_t trial, const double *values,
                const uint32_t *order) {
    for (size_t row = 0; row < trials->rows; row++)
        *trials_at(trials, trial, row) = (float)values[order ? order[row] : row];
}

/* Squares are never negative, so their bits have the same order as they do. */
KERNEL int32_t bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL float float_of(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* exp(-x) for x >= 0, to 1e-5: the series of exp(-x / 32), squared five times. */
KERNEL float decay(float x) {
    const float y = (x < 24 ? x : 24) * (-1.0F / 32);
    float power = 1 + y * (1 + y * (0.5F + y * (1.0F / 6 + y * (1.0F / 24 + y * (1.0F / 120)))));
    for (int i = 0; i < 5; i++)
        power *= power;
    return x < 24 ? power : 0;
}

struct walk {
    size_t rows, dimension, length;
    int32_t place_mask;
    float *columns, *response;
    float *unordered;
    int32_t *buckets;
    int32_t *order; /* the rows that may serve, nearest first but for the order in a bucket */
    float *squares, *responses; /* in that order, and padded with far ones */
};

KERNEL void order_rows(struct walk *walk, size_t row, size_t first, size_t end) {
    const size_t rows = walk->rows;
    float *restrict unordered = walk->unordered;
    int32_t *restrict buckets = walk->buckets;
    memset(unordered, 0, rows * sizeof *unordered);
    for (const float *column = walk->columns; column < walk->columns + walk->dimension * rows;
         column += rows) {
#pragma omp simd
        for (size_t i = 0; i < rows; i++)
            unordered[i] += (column[i] - column[row]) * (column[i] - column[row]);
    }
#pragma omp simd
    for (size_t i = 0; i < rows; i++) {
        const int32_t bucket = (bits_of(unordered[i]) >> BUCKET_SHIFT) - FIRST_BUCKET;
        buckets[i] = bucket < 0 ? 0 : bucket < BUCKETS ? bucket : BUCKETS - 1;
    }
    uint16_t starts[BUCKETS + 2] = {0};
    for (size_t i = first; i < end; i++)
        buckets[i] = BUCKETS;
    for (size_t i = 0; i < rows; i++)
        starts[buckets[i] + 1]++;
    for (size_t bucket = 1; bucket < BUCKETS; bucket++)
        starts[bucket + 1] += starts[bucket];
    /* Outwards from the row itself, which is how ties are ordered. */
    for (size_t gap = 1; gap <= row || row + gap < rows; gap++) {
        if (gap <= row)
            walk->order[starts[buckets[row - gap]]++] = (int32_t)(row - gap);
        if (row + gap < rows)
            walk->order[starts[buckets[row + gap]]++] = (int32_t)(row + gap);
    }
    walk->length = rows - (end - first);
    for (size_t i = 0; i < walk->length; i++) {
        walk->squares[i] = unordered[walk->order[i]];
        walk->responses[i] = walk->response[walk->order[i]];
    }
    for (size_t i = walk->length; i < walk->length + STRIDE; i++)
        walk->squares[i] = FAR;
}

/* No square from this place on has smaller bits. */
KERNEL int32_t floor_at(const struct walk *walk, size_t place) {
    const int32_t bucket = bits_of(walk->squares[place]) >> BUCKET_SHIFT;
    const int32_t last = FIRST_BUCKET + BUCKETS - 1;
    return bucket <= FIRST_BUCKET ? 0 : (bucket < last ? bucket : last) << BUCKET_SHIFT;
}

/* Leaves the smallest keys in `nearest`, rising. Each new key sinks through them with no branch. */
KERNEL void find_nearest(const struct walk *walk, const float *tile, size_t row,
                         int32_t nearest[][LANES], size_t neighbors) {
    const float *own = tile + row * LANES;
    const int32_t mask = ~walk->place_mask;
    for (size_t k = 0; k < neighbors; k++)
        for (size_t i = 0; i < LANES; i++)
            nearest[k][i] = bits_of(FAR) & mask;
    for (size_t place = 0; place < walk->length; place += STRIDE) {
        int32_t keys[STRIDE][LANES];
        for (size_t step = 0; step < STRIDE; step++) {
            const float *other = tile + (size_t)walk->order[place + step] * LANES;
            const float shared = walk->squares[place + step];
#pragma omp simd
            for (size_t i = 0; i < LANES; i++)
                keys[step][i] =
                    (bits_of(shared + (other[i] - own[i]) * (other[i] - own[i])) & mask) |
                    (int32_t)(place + step);
        }
        for (size_t k = 0; k < neighbors; k++)
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++) {
                int32_t held = nearest[k][i];
#pragma GCC unroll 4
                for (size_t step = 0; step < STRIDE; step++) {
                    const int32_t key = keys[step][i];
                    keys[step][i] = key > held ? key : held;
                    held = key < held ? key : held;
                }
                nearest[k][i] = held;
            }
        int32_t farthest = 0;
#pragma omp simd reduction(max : farthest)
        for (size_t i = 0; i < LANES; i++)
            farthest = nearest[neighbors - 1][i] > farthest ? nearest[neighbors - 1][i] : farthest;
        if (place + STRIDE < walk->length && (farthest & mask) <= floor_at(walk, place + STRIDE))
            break;
    }
}

KERNEL void add_errors(const struct walk *walk, int32_t nearest[][LANES], size_t neighbors,
                       float observed, double *errors) {
    const int32_t mask = walk->place_mask;
    float least[LANES], scale[LANES], sum[LANES] = {0}, total[LANES] = {0};
#pragma omp simd
    for (size_t i = 0; i < LANES; i++) {
        least[i] = sqrtf(float_of(nearest[0][i] & ~mask));
        scale[i] = 1 / (least[i] + 1e-20F);
    }
    for (size_t k = 0; k < neighbors; k++) {
        float responses[LANES];
        for (size_t i = 0; i < LANES; i++)
            responses[i] = walk->responses[nearest[k][i] & mask];
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            const float weight =
                decay((sqrtf(float_of(nearest[k][i] & ~mask)) - least[i]) * scale[i]);
            sum[i] += weight * responses[i];
            total[i] += weight;
        }
    }
#pragma omp simd
    for (size_t i = 0; i < LANES; i++) {
        const float error = sum[i] / total[i] - observed;
        errors[i] += error * error;
    }
}

/* Returns the number of rows that could be estimated. */
VECTORIZED static size_t walk_rows(struct walk *walk, const struct samples *samples,
                                   const struct trials *trials, double *errors) {
    const struct points rows = {.count = walk->rows, .ids = samples->rows};
    const size_t neighbors = walk->dimension + 2;
    size_t served = 0;
    for (size_t row = 0; row < walk->rows; row++) {
        size_t first = row;
        size_t end = row + 1;
        if (samples->exclusion)
            embedding_excluded(&rows, samples->rows[row], samples->exclusion, &first, &end);
        order_rows(walk, row, first, end);
        served += walk->length > 0;
        for (size_t trial = 0; trial < trials->count && walk->length > 0; trial += LANES) {
            _Alignas(64) int32_t nearest[TRIAL_MOST_DIMENSION + 1][LANES];
            find_nearest(walk, trials_at(trials, trial, 0), row, nearest, neighbors);
            add_errors(walk, nearest, neighbors, walk->response[row], errors + trial);
        }
    }
    return served;
}

static enum status score_exactly(const struct samples *samples, const double *const *shared,
                                 size_t count, const struct trials *trials, double *nrmse) {
    struct pool pool = {0};
    double *values = POOL_TAKE(&pool, trials->rows, double);
    const double *columns[TRIAL_MOST_DIMENSION];
    memcpy(columns, shared, count * sizeof *columns);
    columns[count] = values;
    for (size_t trial = 0; trial < trials->count && pool.status == STATUS_OK; trial++) {
        for (size_t row = 0; row < trials->rows; row++)
            values[row] = *trials_at(trials, trial, row);
        struct skill skill = {0};
        pool_note(&pool, samples_skill(samples, columns, count + 1, false, &skill));
        nrmse[trial] = skill.nrmse;
    }
    return pool_close(&pool);
}

enum status trials_score(const struct samples *samples, const double *const *shared, size_t count,
                         const struct trials *trials, double *nrmse) {
    const size_t rows = trials->rows;
    if (rows > MOST_ROWS || rows > ROWS_PER_TRIAL * trials->count)
        return score_exactly(samples, shared, count, trials, nrmse);
    struct pool pool = {0};
    struct walk walk = {.rows = rows,
                        .dimension = count,
                        .columns = POOL_TAKE(&pool, count * rows, float),
                        .response = POOL_TAKE(&pool, rows, float),
                        .unordered = POOL_TAKE(&pool, rows, float),
                        .buckets = POOL_TAKE(&pool, rows, int32_t),
                        .order = POOL_TAKE(&pool, rows + STRIDE, int32_t),
                        .squares = POOL_TAKE(&pool, rows + STRIDE, float),
                        .responses = POOL_TAKE(&pool, rows + STRIDE, float)};
    double *errors = POOL_TAKE(&pool, trials->count + LANES, double);
    if (pool.status != STATUS_OK)
        return pool_close(&pool);
    while ((size_t)walk.place_mask < (rows - 1) / STRIDE * STRIDE + STRIDE - 1)
        walk.place_mask = 2 * walk.place_mask + 1;
    for (size_t row = 0; row < rows; row++) {
        walk.response[row] = (float)samples->response[row];
        for (size_t k = 0; k < count; k++)
            walk.columns[k * rows + row] = (float)shared[k][row];
    }
    const size_t served = walk_rows(&walk, samples, trials, errors);
    for (size_t trial = 0; trial < trials->count; trial++)
        nrmse[trial] = sqrt(errors[trial] / (double)served);
    return pool_close(&pool);
}
