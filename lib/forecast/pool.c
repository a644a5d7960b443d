#include "forecast/pool.h"

#include "forecast/level.h"
#include "num/simd.h"

#include <stdlib.h>
#include <string.h>

/* The weekly level at which a region has half the weight of a large one. */
enum { HALF_WEIGHT = 100 };

enum { WORTH_THREADS = 16 };

/* The change of L over `lag` rows, or 0 while the earlier level lacks a whole week. */
static double change(const struct pool *pool, const struct pool_signal *signals, size_t row,
                     size_t lag) {
    return row + 1 >= pool->week + lag ? signals[row].level - signals[row - lag].level : 0;
}

static enum status find_signals(const struct pool *pool, size_t index) {
    const struct pooled_region *region = &pool->regions[index];
    const size_t padded = simd_padded(region->length);
    double *counts = calloc(3 * padded + 1, sizeof *counts);
    if (!counts)
        return STATUS_NO_MEMORY;
    double *levels = counts + padded;
    double *logarithms = levels + padded;
    const enum status status =
        level_track(region->counts, region->length, pool->week, counts, levels);
#pragma omp simd
    for (size_t row = 0; row < padded; row++)
        logarithms[row] = log(levels[row] + POOL_OFFSET);
    for (size_t row = 0; row < region->length && status == STATUS_OK; row++)
        pool->signals[pool->signal_starts[index] + row] = (struct pool_signal){
            .level = logarithms[row],
            .weight = isnan(region->counts[row]) ? 0 : levels[row] / (levels[row] + HALF_WEIGHT),
            .share = 3.5 * (counts[row] + 1) / (levels[row] + POOL_OFFSET) - 0.5};
    free(counts);
    return status;
}

static enum status find_common_growth(const struct pool *pool) {
    double *weights = calloc(2 * pool->ticks, sizeof *weights);
    if (!weights)
        return STATUS_NO_MEMORY;
    double *halves = weights + pool->ticks;
    for (size_t index = 0; index < pool->count; index++) {
        const struct pooled_region *region = &pool->regions[index];
        const struct pool_signal *signals = pool_signals(pool, index);
        for (size_t row = 0; row < region->length; row++)
            halves[row] = (double)pool->week * change(pool, signals, row, 1) / 2;
        simd_tanh(halves, region->length);
        for (size_t row = 0; row < region->length; row++) {
            pool->common[region->start + row] += signals[row].weight * 2 * halves[row];
            weights[region->start + row] += signals[row].weight;
        }
        for (size_t i = 0; i < region->origin_count; i++)
            pool->wanted[region->start + region->origins[i]] = true;
    }
    for (size_t tick = 0; tick < pool->ticks; tick++)
        pool->common[tick] /= weights[tick] > 0 ? weights[tick] : 1;
    free(weights);
    return STATUS_OK;
}

void pool_inputs(const struct pool *pool, size_t index, size_t tick, double *inputs) {
    const struct pooled_region *region = &pool->regions[index];
    memset(inputs, 0, POOL_INPUTS * sizeof *inputs);
    if (tick < region->start || tick - region->start >= region->length)
        return;
    const size_t row = tick - region->start;
    const struct pool_signal *signals = pool_signals(pool, index);
    inputs[0] = (double)pool->week * change(pool, signals, row, 1);
    inputs[1] = pool->common[tick];
    inputs[2] = change(pool, signals, row, pool->week);
    inputs[3] = signals[row].share;
}

/* Past its last row a region stops growing, just as it does in a gap. Were the two treated
 * differently, a later report would change earlier forecasts. */
void pool_targets(const struct pool *pool, size_t index, size_t row, double *targets) {
    const struct pooled_region *region = &pool->regions[index];
    const struct pool_signal *signals = pool_signals(pool, index);
    double before = 0;
    for (size_t ahead = 1; ahead <= POOLED_WEEKS; ahead++) {
        const size_t later = row + ahead * pool->week;
        const double limit = (double)ahead / 2;
        double growth = before;
        if (later < region->length && !isnan(region->counts[later]))
            growth = signals[later].level - signals[row].level;
        growth = growth > limit ? limit : growth < -limit ? -limit : growth;
        targets[ahead - 1] = growth - before;
        before = growth;
    }
}

enum status pool_create(size_t week, const struct pooled_region *regions, size_t count,
                        struct pool *pool) {
    *pool = (struct pool){.regions = regions,
                          .count = count,
                          .week = week,
                          .inputs = week == 1 ? 2 : POOL_INPUTS,
                          .ticks = 1,
                          .signal_starts = calloc(count + 1, sizeof(size_t)),
                          .origin_starts = calloc(count + 1, sizeof(size_t))};
    if (!pool->signal_starts || !pool->origin_starts)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        pool->signal_starts[i + 1] = pool->signal_starts[i] + regions[i].length;
        pool->origin_starts[i + 1] = pool->origin_starts[i] + regions[i].origin_count;
        if (regions[i].start + regions[i].length > pool->ticks)
            pool->ticks = regions[i].start + regions[i].length;
    }
    pool->signals = calloc(pool->signal_starts[count] + 1, sizeof *pool->signals);
    pool->common = calloc(pool->ticks, sizeof *pool->common);
    pool->wanted = calloc(pool->ticks, sizeof *pool->wanted);
    const bool ready = pool->signals && pool->common && pool->wanted;
    bool found = ready;
#pragma omp parallel for schedule(guided) reduction(&& : found) if (count > WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        found = ready && find_signals(pool, i) == STATUS_OK && found;
    return found ? find_common_growth(pool) : STATUS_NO_MEMORY;
}

void pool_free(struct pool *pool) {
    free(pool->signal_starts);
    free(pool->origin_starts);
    free(pool->signals);
    free(pool->common);
    free(pool->wanted);
}
