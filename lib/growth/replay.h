/* Histories of a given network: Alexander (2021), section 2.3.5. The caller frees each result,
 * whatever the status. */
#pragma once

#include "graph/graph.h"
#include "num/random.h"

/* The links without their repeats, in order of first appearance. With `regulators`, only the nodes
 * that are a source stay, and the links among them. originals[v] is node v's number in `edges`, and
 * needs room for all of those. */
enum status replay_select(const struct edges *edges, bool regulators, struct edges *selected,
                          uint32_t *originals, size_t *repeats);

/* A link appears with the younger of its nodes, which has the higher rank. */
static inline double replay_rank(const struct edges *edges, const double *ranks, size_t link) {
    const double source = ranks[edges->source[link]];
    const double target = ranks[edges->target[link]];
    return source > target ? source : target;
}

/* A copy in order of rank, with ties in file order. No rank is NaN. */
enum status replay_sort(const struct edges *edges, const double *ranks, struct edges *sorted);

/* A copy in which the links of each rank are shuffled. With NULL for `ranks`, all are. */
enum status replay_shuffle(const struct edges *sorted, const double *ranks, struct random *random,
                           struct edges *shuffled);
