/* Exact k nearest neighbours, by Euclidean distance.
 *
 * Squares are summed left to right, unfused. Equal distances are ordered by the gap between the
 * two ids, then by id, so the result is that of a plain sort, for any number of threads. */
#pragma once

#include "num/status.h"

#include <stddef.h>
#include <stdint.h>

struct points {
    size_t count, dimension; /* at least one dimension */
    const double *values;    /* a row of finite coordinates per point */
    const uint32_t *ids;     /* distinct, such as row numbers; NULL numbers the points from 0 */
};

static inline uint32_t points_id(const struct points *points, size_t index) {
    return points->ids ? points->ids[index] : (uint32_t)index;
}

#define NO_NEIGHBOR UINT32_MAX

enum { NEIGHBOR_LANES = 16 };

/* The neighbours of a few queries, nearest first, with a vector lane for each query. Spare lanes
 * repeat the first. Places that stay empty have NO_NEIGHBOR and an infinite distance. */
struct neighborhood {
    size_t count;
    const uint32_t *queries;
    uint32_t (*indices)[NEIGHBOR_LANES]; /* into the library */
    double (*distances)[NEIGHBOR_LANES];
};

/* It runs on any thread, and may overwrite the indices and distances. */
typedef void neighbors_function(void *context, const struct neighborhood *found);

/* Hands `function` the `wanted` neighbours of each query, in no order of queries. A point serves a
 * query only if their ids differ by more than `exclusion`: 0 leaves out the query itself, and -1
 * nothing. */
enum status neighbors_visit(const struct points *library, const struct points *queries,
                            size_t wanted, int64_t exclusion, neighbors_function *function,
                            void *context);

/* The same, written as a row of `wanted` for each query. `distances` may be NULL. */
enum status neighbors_find(const struct points *library, const struct points *queries,
                           size_t wanted, int64_t exclusion, uint32_t *indices, double *distances);
