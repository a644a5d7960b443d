/* What every neighbour search takes and gives. */
#pragma once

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
