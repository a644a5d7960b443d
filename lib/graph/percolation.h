/* Clusters that grow as edges are added (Newman and Ziff 2000), with their two largest sizes. */
#pragma once

#include "graph/clusters.h"
#include "graph/graph.h"

struct percolation {
    uint32_t nodes;
    int32_t *links;
    uint32_t *others; /* how many clusters there are of each size, without the largest */
    uint32_t root;    /* of the largest; of equal ones, the first to reach that size */
    uint32_t giant, second;
    uint64_t squares; /* sum of the squared sizes, without the largest */
};

enum status percolation_create(uint32_t nodes, struct percolation *percolation);
void percolation_free(struct percolation *percolation);

/* Back to no edges. */
void percolation_reset(struct percolation *percolation);

/* Merges two different roots. */
void percolation_merge(struct percolation *percolation, uint32_t one, uint32_t other);

/* Adds the edges order[0], order[1], ... one at a time: this adds order[index]. It looks ahead, up
 * to `count`, to have memory ready. */
static inline void percolation_add(struct percolation *percolation, const struct edges *edges,
                                   const uint32_t *order, size_t index, size_t count) {
    enum { AHEAD = 32 };
    if (index + 2 * (size_t)AHEAD < count) {
        __builtin_prefetch(&edges->source[order[index + 2 * (size_t)AHEAD]]);
        __builtin_prefetch(&edges->target[order[index + 2 * (size_t)AHEAD]]);
        __builtin_prefetch(&percolation->links[edges->source[order[index + AHEAD]]]);
        __builtin_prefetch(&percolation->links[edges->target[order[index + AHEAD]]]);
        clusters_prefetch_parent(percolation->links, edges->source[order[index + AHEAD / 2]]);
        clusters_prefetch_parent(percolation->links, edges->target[order[index + AHEAD / 2]]);
    }
    const uint32_t one = clusters_root(percolation->links, edges->source[order[index]]);
    const uint32_t other = clusters_root(percolation->links, edges->target[order[index]]);
    if (one != other)
        percolation_merge(percolation, one, other);
}

/* Writes 1 for each of the nodes that is in the largest cluster. Nobody is while that is one node.
 */
void percolation_states(struct percolation *percolation, const uint32_t *nodes, size_t count,
                        uint8_t *states);

struct cluster_sizes {
    double giant, second; /* shares of the nodes */
    double
        susceptibility; /* mean size of the cluster of a node outside the largest; 0 if none is */
};

/* From counts of nodes and the sum of squares, or from their means. */
struct cluster_sizes percolation_sizes(uint32_t nodes, double giant, double second, double squares);

/* A threshold is the first peak that is over when the largest cluster has this share of its final
 * size. Later peaks are those of whole communities that join. */
static const double PERCOLATION_SETTLED_SHARE = 0.1;

/* Writes for each node of an undirected graph its place in the largest component, or NO_NODE, and
 * that component's `size`. The size is 0 if nothing can percolate: the component has no more edges
 * than nodes, as a tree or a ring, or it is one island among many. That is so if it is under twice
 * the second, and under n^(2/3) of the n linked nodes, the size of a critical random cluster. */
enum status percolation_main_component(const struct graph *graph, uint32_t *place, uint32_t *size);
