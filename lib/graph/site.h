/* Site percolation: the nodes of an undirected graph are removed one by one. A sweep adds them in
 * the opposite order (Newman and Ziff 2000). */
#pragma once

#include "graph/bond.h"

struct site_plan {
    const uint32_t
        *first; /* distinct nodes that go first, in this order; the others go at random */
    size_t first_count;
    uint32_t cap; /* the graph is broken when no cluster is larger */
    size_t runs;  /* nodes squared times runs must stay under 2^64 */
    uint64_t seed;
};

enum site_score {
    SITE_REMOVED, /* nodes removed until the graph is broken */
    SITE_AREA, /* the sum of the largest cluster after each of those removals, over nodes squared */
    SITE_FALL, /* the share of the nodes left before it shrinks most; NaN if always by one node */
    SITE_SCORES
};

struct site_sweeps {
    struct bond_sweeps sums; /* by the number of nodes that are left, which stand for its edges */
    double *scores[SITE_SCORES]; /* of each run */
};

/* The caller frees the sweeps, whatever the status. */
enum status site_sweep(const struct graph *graph, const struct site_plan *plan,
                       struct site_sweeps *sweeps);
void site_sweeps_free(struct site_sweeps *sweeps);

/* The mean sizes when each node is kept with probability phi, or with `exact` just that share of
 * them. */
struct cluster_sizes site_sizes_at(const struct site_sweeps *sweeps, double phi, bool exact);

/* The threshold of random removal, by the rule of bond.h and in the main component alone. `sweeps`
 * are those of the plan, and serve again if that component is the whole graph. */
enum status site_threshold(const struct graph *graph, const struct site_plan *plan,
                           const struct site_sweeps *sweeps, struct bond_threshold *threshold);
