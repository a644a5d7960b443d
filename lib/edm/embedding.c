#include "edm/embedding.h"

#include <math.h>

bool ranges_hold(struct ranges ranges, const struct layout *layout, size_t first, size_t last) {
    for (size_t i = 0; i < ranges.count; i++)
        if (ranges.items[i].first <= timeline_number(layout, first) &&
            timeline_number(layout, last) <= ranges.items[i].last)
            return true;
    return ranges.count == 0;
}

void coordinates_lag(const double *const *columns, size_t count, size_t lags, size_t lag,
                     struct coordinate *coordinates) {
    for (size_t i = 0; i < count * lags; i++)
        coordinates[i] = (struct coordinate){columns[i % count], i / count * lag};
}

static size_t longest_lag(const struct problem *problem) {
    size_t longest = 0;
    for (size_t k = 0; k < problem->dimension; k++)
        longest = problem->coordinates[k].lag > longest ? problem->coordinates[k].lag : longest;
    return longest;
}

/* Whether one range of the library holds a row with its oldest lag and its target. */
static bool in_library(const struct problem *problem, size_t oldest, size_t row, size_t ahead) {
    return ranges_hold(problem->library, &problem->layout, ahead < oldest ? ahead : oldest,
                       ahead > row ? ahead : row);
}

struct role {
    bool serves, asks;
    double target;
};

static inline struct role role_of(const struct problem *problem, size_t reach, size_t row) {
    const struct layout *layout = &problem->layout;
    const size_t oldest = timeline_step(layout, row, -(ptrdiff_t)reach);
    const size_t ahead = timeline_step(layout, row, problem->horizon);
    struct role role = {false, false, ahead == NO_ROW ? NAN : problem->target[ahead]};
    if (oldest == NO_ROW || (ahead == NO_ROW && problem->horizon < 0))
        return role;
    for (size_t k = 0; k < problem->dimension; k++)
        if (isnan(problem->coordinates[k].values[row - problem->coordinates[k].lag]))
            return role;
    role.asks = ranges_hold(problem->predict, layout, row, row);
    role.serves = !isnan(role.target) && in_library(problem, oldest, row, ahead);
    return role;
}

struct census embedding_census(const struct problem *problem) {
    const size_t reach = longest_lag(problem);
    struct census census = {0};
    for (size_t row = 0; row < problem->layout.rows; row++) {
        const struct role role = role_of(problem, reach, row);
        census.library += role.serves;
        census.queries += role.asks;
    }
    return census;
}

size_t embedding_most_library(struct problem problem, size_t reach, ptrdiff_t horizon) {
    size_t count = 0;
    for (size_t row = 0; row < problem.layout.rows; row++) {
        const size_t oldest = timeline_step(&problem.layout, row, -(ptrdiff_t)reach);
        const size_t ahead = timeline_step(&problem.layout, row, horizon);
        count += oldest != NO_ROW && ahead != NO_ROW && in_library(&problem, oldest, row, ahead);
    }
    return count;
}

static struct points gather(const struct problem *problem, const uint32_t *rows, size_t count,
                            struct arena *arena) {
    const size_t dimension = problem->dimension;
    double *values = ARENA_TAKE(arena, count * dimension, double);
    for (size_t i = 0; i < count && values; i++)
        for (size_t k = 0; k < dimension; k++)
            values[i * dimension + k] =
                problem->coordinates[k].values[rows[i] - problem->coordinates[k].lag];
    return (struct points){count, dimension, values, rows};
}

struct embedding embed(const struct problem *problem, struct arena *arena) {
    const size_t rows = problem->layout.rows;
    const size_t reach = longest_lag(problem);
    uint32_t *serving = ARENA_TAKE(arena, rows, uint32_t);
    uint32_t *asking = ARENA_TAKE(arena, rows, uint32_t);
    struct embedding embedding = {.targets = ARENA_TAKE(arena, rows, double),
                                  .observed = ARENA_TAKE(arena, rows, double)};
    struct census census = {0};
    for (size_t row = 0; row < rows && arena->status == STATUS_OK; row++) {
        const struct role role = role_of(problem, reach, row);
        serving[census.library] = asking[census.queries] = (uint32_t)row;
        embedding.targets[census.library] = embedding.observed[census.queries] = role.target;
        census.library += role.serves;
        census.queries += role.asks;
    }
    embedding.queries = gather(problem, asking, census.queries, arena);
    /* Usually the library is the first of the queries, and can share their memory. */
    size_t shared = 0;
    while (shared < census.library && shared < census.queries && serving[shared] == asking[shared])
        shared++;
    embedding.library = shared < census.library ? gather(problem, serving, census.library, arena)
                                                : embedding.queries;
    embedding.library.count = census.library;
    return arena->status == STATUS_OK ? embedding : (struct embedding){0};
}

struct points points_pick(const struct points *points, const uint32_t *picks, size_t count,
                          struct arena *arena) {
    if (count == points->count)
        return *points;
    const size_t dimension = points->dimension;
    double *values = ARENA_TAKE(arena, count * dimension, double);
    uint32_t *ids = ARENA_TAKE(arena, count, uint32_t);
    for (size_t i = 0; i < count && arena->status == STATUS_OK; i++) {
        for (size_t k = 0; k < dimension; k++)
            values[i * dimension + k] = points->values[picks[i] * dimension + k];
        ids[i] = points->ids[picks[i]];
    }
    return (struct points){count, dimension, values, ids};
}

static size_t count_before(const struct points *points, size_t row) {
    size_t low = 0;
    for (size_t high = points->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (points->ids[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct stretch embedding_excluded(const struct points *library, size_t row, size_t exclusion) {
    return (struct stretch){count_before(library, row > exclusion ? row - exclusion : 0),
                            count_before(library, row + exclusion + 1)};
}
