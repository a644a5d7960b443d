/* Percolation over time: each edge appears at its own time, and stays. */
#pragma once

#include "graph/percolation.h"

struct timeline {
    const struct edges *edges;
    const double *times; /* of each edge */
    uint32_t *order;     /* the edges that ever appear, by time */
    size_t count;
};

/* The time of the edge that appears after `place` others. */
static inline double timeline_time(const struct timeline *timeline, size_t place) {
    return timeline->times[timeline->order[place]];
}

/* From a time for each edge; one with NaN never appears. The timeline points to both. */
enum status timeline_create(const struct edges *edges, const double *times,
                            struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* For each of the rising `checkpoints`, writes the sizes and a row of the watched nodes' states.
 * Either output may be NULL. */
enum status timeline_follow(const struct timeline *timeline, const double *checkpoints,
                            size_t steps, struct cluster_sizes *sizes, const uint32_t *watched,
                            size_t watched_count, uint8_t *states);

/* The threshold is the time at which the second-largest cluster peaks. Only clusters that the
 * largest goes on to absorb count, so islands do not. Nor do communities that join late: once the
 * largest has PERCOLATION_SETTLED_SHARE of its final size and TIMELINE_CLEAR_LEAD times the peak so
 * far, the search ends at a cluster TIMELINE_LEAP times that peak, or at half the final size. */
enum { TIMELINE_CLEAR_LEAD = 4, TIMELINE_LEAP = 4 };

/* NaN for what does not happen. */
struct timeline_events {
    size_t edges;     /* the distinct ones that appear, without loops */
    double threshold; /* none if nothing can percolate, or if nodes only ever join one by one */
    double onset;     /* when the largest cluster first holds `share` of the nodes */
};

/* Looks at every time up to `until`. The order of edges with one time does not matter. */
enum status timeline_find_events(const struct timeline *timeline, double share, double until,
                                 struct timeline_events *events);
