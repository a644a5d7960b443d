/* Exact continuous-time SIR on a graph.
 *
 * Each node has an exponential infectious period and each arc an exponential delay, and an arc is
 * open if its delay is within its source's period. A node's time of infection is then its distance
 * from the first cases over open arcs. Periods and delays are hashes of the node or arc, so the
 * distances can be found in any order: in batches, which hide the waits for memory, rather than one
 * event at a time. No rates are summed. */
#pragma once

#include "graph/graph.h"
#include "num/hash.h"
#include "num/random.h"

struct disease {
    double rate, gamma; /* per arc and per node; gamma is above 0 */
    uint64_t key;       /* random bits, which settle the run */
};

/* Uniform on (0, 1). The arc at graph->neighbors[i] has draw 2 i, and node v has draw 2 v + 1. */
static inline double disease_draw(uint64_t key, uint64_t draw) {
    return ((double)(int64_t)(hash_mix(key + draw * 0x9e3779b97f4a7c15U) >> 12) + 0.5) * 0x1p-52;
}

struct arrival;

/* All zero is an outbreak that has not begun. It can be reused, at a cost that grows with the size
 * of the last run and not with the graph. */
struct outbreak {
    size_t size;       /* nodes ever infected */
    size_t immune;     /* nodes that never could be */
    uint32_t *nodes;   /* the immune, then the infected */
    double *infection; /* of each node of the graph: infinity if it escaped, negative if immune */
    double *recovery;  /* of each infected node, in the order of `nodes` */

    size_t room;
    struct arrival *pending, *batch;
    size_t pending_count, pending_room, batch_room;
};

/* Makes everybody susceptible. */
enum status outbreak_begin(struct outbreak *outbreak, uint32_t nodes);
void outbreak_free(struct outbreak *outbreak);

enum role { ROLE_FIRST_CASE, ROLE_IMMUNE };

/* It is false, and does nothing, unless the node is susceptible. */
bool outbreak_assign(struct outbreak *outbreak, uint32_t node, enum role role);

/* Gives the role to `count` susceptible nodes at random. There must be so many. */
void outbreak_pick(struct outbreak *outbreak, size_t count, uint32_t nodes, enum role role,
                   struct random *random);

/* Runs it to its end. */
enum status outbreak_spread(struct outbreak *outbreak, const struct graph *graph,
                            const struct disease *disease);

static inline double outbreak_infection(const struct outbreak *outbreak, size_t index) {
    return outbreak->infection[outbreak->nodes[outbreak->immune + index]];
}

/* The arcs that lead on from the end of a random arc: <k^2> / <k> - 1, or <in out> / <k> if
 * directed. */
double outbreak_branching(const struct graph *graph, bool directed);

/* R0 is the branching times the chance that an arc is open. */
static inline double outbreak_r0(double rate, double gamma, double branching) {
    return branching * rate / (rate + gamma);
}

/* The inverse, for an R0 below the branching. */
static inline double outbreak_rate(double r0, double gamma, double branching) {
    return r0 > 0 ? gamma * r0 / (branching - r0) : 0;
}
