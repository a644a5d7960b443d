/* Exact continuous-time outbreaks on a graph: SIR, or SEIR with a latent period.
 *
 * Each node has exponential latent and infectious periods and each arc an exponential delay, and an
 * arc is open if its delay is within its source's infectious period. A node's time of infection is
 * then its distance from the first cases over open arcs. Periods and delays are hashes of the node
 * or arc, so the distances can be found in any order: in batches, which hide the waits for memory,
 * rather than one event at a time. No rates are summed. chain.h follows the same outbreak case by
 * case. */
#pragma once

#include "graph/weights.h"
#include "num/hash.h"
#include "num/heap.h"
#include "num/random.h"

struct disease {
    double rate, gamma; /* per arc of weight 1, and per node; gamma is above 0 */
    double latent;      /* the mean time from infection to being infectious */
    double waning;      /* the rate at which the recovered become susceptible, up to infinity */
    uint64_t key;       /* random bits, which settle the run */
};

/* The arc at graph->neighbors[i] has draw 2 i. Node v has 2 v plus these for its two
 * periods. Those from DRAW_SPARE on are free for other uses. */
#define DRAW_INFECTIOUS 1
#define DRAW_LATENT ((uint64_t)1 << 40)
#define DRAW_SPARE ((uint64_t)1 << 41)

/* Uniform on (0, 1). */
static inline double disease_draw(uint64_t key, uint64_t draw) {
    return ((double)(int64_t)(hash_mix(key + draw * 0x9e3779b97f4a7c15U) >> 12) + 0.5) * 0x1p-52;
}

enum stage { STAGE_INFECTED, STAGE_INFECTIOUS, STAGE_RECOVERED, STAGE_SUSCEPTIBLE, STAGES };

/* The cases of a run. times[stage][i] is when case i gets there, or infinity. */
struct course {
    size_t count, room;
    double *times[STAGES];
    uint32_t *nodes, *infectors; /* a first case has NO_NODE */
};

/* Makes room for so many cases. False if memory is short. */
bool course_reserve(struct course *course, size_t count);

struct arrival;

/* All zero is an outbreak that has not begun. It can be reused, at a cost that grows with the size
 * of the last run and not with the graph. */
struct outbreak {
    size_t size;       /* nodes ever infected */
    size_t immune;     /* nodes that never could be */
    uint32_t *nodes;   /* the immune, then the infected */
    double *infection; /* of each node of the graph: infinity if it escaped, negative if immune */
    struct course course;

    size_t room;
    struct arrival *pending, *batch;
    size_t pending_count, pending_room, batch_room;
    double *susceptible_from; /* these two serve chain.c */
    struct heap contacts;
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

/* Runs it to its end, without waning. The course gets only the times up to recovery, in no order.
 */
enum status outbreak_spread(struct outbreak *outbreak, const struct weighted_graph *network,
                            const struct disease *disease);
