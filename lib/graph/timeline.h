/* Percolation over time: each edge appears at its own time, and stays. */
#pragma once

#include "graph/percolation.h"

struct timeline {
    const struct edges *edges;
    uint32_t *order; /* the edges that ever appear, by time */
    double *times;   /* in that order */
    size_t count;
};

/* From a time for each edge; one with NaN never appears. The timeline points to the edges. */
enum status timeline_create(const struct edges *edges, const double *times,
                            struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* For each of the rising `checkpoints`, writes the sizes and a row of the watched nodes' states.
 * Either output may be NULL. */
enum status timeline_follow(const struct timeline *timeline, const double *checkpoints,
                            size_t steps, struct cluster_sizes *sizes, const uint32_t *watched,
                            size_t watched_count, uint8_t *states);

/* NaN for what does not happen. */
struct timeline_events {
    double peak;  /* when the second cluster first has its largest size */
    double onset; /* when the largest first holds `share` of the nodes */
};

/* Looks at every time up to `until`. */
enum status timeline_find_events(const struct timeline *timeline, double share, double until,
                                 struct timeline_events *events);

/* The distinct edges, without loops, that have appeared by `until`. */
enum status timeline_count_edges(const struct timeline *timeline, double until, size_t *count);
