/* The inputs and targets that pooled.h defines, for all regions. */
#pragma once

#include "num/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Later weeks stay at the level of the last of these. */
enum { POOLED_WEEKS = 4 };

struct pooled_region {
    const double *counts; /* NaN where missing */
    size_t start, length; /* its first row on the clock that all regions share, and its rows */
    size_t origin_count;
    const uint32_t *origins; /* rising rows of `counts`, each at least a week in */
    double *totals;          /* gets the totals of the POOLED_WEEKS weeks after each origin */
};

enum { POOL_INPUTS = 4, POOL_OFFSET = 7 };

/* One row of one region. */
struct pool_signal {
    double level;  /* L */
    double weight; /* 0 if the row is missing */
    double share;  /* s */
};

struct pool {
    const struct pooled_region *regions;
    size_t count, week, inputs;
    size_t ticks;                          /* of the shared clock */
    size_t *signal_starts, *origin_starts; /* per region, and one more for the end */
    struct pool_signal *signals;
    double *common; /* D per tick */
    bool *wanted;   /* whether a tick is an origin */
};

enum status pool_create(size_t week, const struct pooled_region *regions, size_t count,
                        struct pool *pool);
void pool_free(struct pool *pool);

static inline const struct pool_signal *pool_signals(const struct pool *pool, size_t region) {
    return pool->signals + pool->signal_starts[region];
}

static inline size_t pool_first_origin(const struct pool *pool, size_t region) {
    return pool->origin_starts[region];
}

/* Writes d, D, g and s; all zero outside the region's rows, so that its features start from zero.
 */
void pool_inputs(const struct pool *pool, size_t index, size_t tick, double *inputs);

/* Writes what each of the POOLED_WEEKS after this row adds to L. */
void pool_targets(const struct pool *pool, size_t index, size_t row, double *targets);
