/* Which of some nodes has the smallest weighted IN or OUT, exactly, without measuring them all.
 *
 * Three facts keep the searches short. These sets only grow, so whatever an earlier search counted
 * is still a lower bound. A search can stop once its node cannot win. And the IN of a node that a
 * pivot reaches holds the pivot's whole IN, so only the rest needs searching; likewise for OUT. */
#pragma once

#include "growth/pivot.h"

struct entrant;

struct race {
    const struct link_lists *lists;
    const double *weights; /* per node, or NULL for 1 */
    struct pivot pivot;    /* any node gives the right result; one in the giant gives it fastest */

    uint32_t (*bounds)[2]; /* by node and direction */
    uint32_t *queue;
    bool *seen;
    struct entrant *entrants;
};

/* For up to `most` nodes at a time. False if memory is short. Freeing is safe either way. */
bool race_create(struct race *race, const struct link_lists *lists, const double *weights,
                 size_t most);
void race_free(struct race *race);

/* The node with the lowest weight x |OUT| (DOWNSTREAM) or x |IN|, the earliest on a tie. */
uint32_t race_run(struct race *race, enum flow direction, const uint32_t *nodes, size_t count);

static inline void race_prefetch(const struct race *race, enum flow direction, uint32_t node) {
    if (pivot_shares_component(&race->pivot, node))
        return;
    __builtin_prefetch(&race->bounds[node]);
    link_lists_prefetch(race->lists, direction, node);
}

/* Call after the link has been added to the lists. */
void race_follow(struct race *race, struct link link);
