/* Makes a set of removed nodes smaller, while no cluster of the rest passes a cap.
 *
 * A move puts a random removed node back. If the clusters beside it do not all fit under the cap,
 * it joins some of them, and its e neighbours in the others are removed in its place, with
 * probability exp(-(e - 1) / temperature). That may split a cluster, which is not looked into:
 * sizes are upper bounds until the next sweep counts them afresh. */
#pragma once

#include "graph/putback.h"
#include "num/random.h"

#define ANNEAL_LAST_TEMPERATURE 0.1

struct annealing {
    uint32_t cap;
    size_t frozen; /* so many nodes at the start of the set stay out */
    size_t sweeps;
    double temperature; /* of the first sweep; it falls linearly */
    size_t leeway; /* a new set is preferred to the given one even if it has so many more nodes */
};

/* `set` holds `count` nodes that meet the cap, and gets the smallest set seen at the end of a
 * sweep, the latest of equals, whose size is returned. The remnant needs two spare links a node,
 * and `work` room for all nodes. */
size_t anneal(struct remnant *remnant, struct annealing plan, struct random *random, uint32_t *set,
              size_t count, uint32_t *work);
