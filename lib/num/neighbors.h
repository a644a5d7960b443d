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

/* Writes `wanted` indices into `library`, and their distances, for each query, nearest first.
 * A point serves a query only if their ids differ by more than `exclusion`: 0 leaves out the query
 * itself, and -1 nothing. Places that stay empty get NO_NEIGHBOR and an infinite distance. */
enum status neighbors_find(const struct points *library, const struct points *queries,
                           size_t wanted, int64_t exclusion, uint32_t *indices, double *distances);
