/* The reference for neighbour searches: measure every point, and sort. */
#pragma once

#include "num/neighbors.h"

#include <math.h>
#include <stdlib.h>

struct ranked {
    double distance;
    int64_t gap;
    uint32_t id, index;
};

static inline int compare_ranked(const void *left, const void *right) {
    const struct ranked *one = left;
    const struct ranked *other = right;
    if (one->distance != other->distance)
        return one->distance < other->distance ? -1 : 1;
    if (one->gap != other->gap)
        return one->gap < other->gap ? -1 : 1;
    return one->id < other->id ? -1 : 1;
}

/* Writes the admissible points, nearest first, and returns how many there are. */
static inline size_t plain_neighbors(const struct points *library, const struct points *queries,
                                     size_t query, int64_t exclusion, struct ranked *ranked) {
    const size_t dimension = library->dimension;
    size_t count = 0;
    for (size_t i = 0; i < library->count; i++) {
        double square = 0;
        for (size_t axis = 0; axis < dimension; axis++) {
            const double step =
                library->values[i * dimension + axis] - queries->values[query * dimension + axis];
            square += step * step;
        }
        const int64_t gap = llabs((int64_t)points_id(library, i) - points_id(queries, query));
        if (gap > exclusion)
            ranked[count++] =
                (struct ranked){sqrt(square), gap, points_id(library, i), (uint32_t)i};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    return count;
}
