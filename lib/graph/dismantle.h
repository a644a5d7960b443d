/* Which nodes to remove from an undirected graph, so that no component is larger than a cap.
 *
 * A first set comes from CoreHD (Zdeborova, Zhang and Zhou 2016). Annealing makes it smaller, and
 * putting its nodes back gives their order. */
#pragma once

#include "graph/graph.h"

/* A graph's size is its nodes plus its arcs. Large ones get fewer sweeps and trials. */
#define DISMANTLE_SWEEP_WORK 1e8
#define DISMANTLE_TRIAL_WORK 4e7
enum {
    DISMANTLE_MOST_SWEEPS = 1000,
    DISMANTLE_HOT_SWEEPS = 200, /* fewer could not cool down from the hot start */
    DISMANTLE_MOST_TRIALS = 300,
    DISMANTLE_MOST_SEARCHES = 4, /* for the area, which differs by 3% from one to the next */
    DISMANTLE_TRIAL_SWEEPS = 8,
};
#define DISMANTLE_HOT 0.6
#define DISMANTLE_COOL 0.2
#define DISMANTLE_TRIAL_TEMPERATURE 1.2

enum objective {
    OBJECTIVE_SIZE, /* few nodes */
    OBJECTIVE_AREA, /* a small sum of `giants`: each trial anneals a prefix under a looser cap */
};

struct removal {
    size_t count;
    uint32_t *nodes;
    uint32_t *giants; /* the largest component after each */
};

/* The cap is at least 1. The caller frees the removal, whatever the status. */
enum status dismantle(const struct graph *graph, uint32_t cap, enum objective objective,
                      uint64_t seed, struct removal *removal);
void removal_free(struct removal *removal);
