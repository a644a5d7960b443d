/* Puts removed nodes back into an undirected graph, the least harmful first. The reverse of that is
 * a good order of removal. Dismantling does this on one graph, and vaccination on many samples of
 * one at once. */
#pragma once

#include "graph/clusters.h"
#include "graph/graph.h"

enum { PUTBACK_BATCHES = 64 }; /* a round takes one in so many of the nodes that are still out */
#define PUTBACK_SLACK 1.05 /* and skips those whose cost has passed its highest by this factor */

/* A cluster beside a node. */
struct border {
    uint32_t root, size, neighbors;
};

/* A graph of under 2^29 nodes, of which some are out. */
struct remnant {
    const struct graph *graph;
    int32_t *links; /* as in clusters.h, or NODE_OUT */
    struct border *borders;
    uint32_t giant;
};

#define NODE_OUT INT32_MIN

/* With `spare` more links than nodes. The caller frees it, whatever the status. */
enum status remnant_create(const struct graph *graph, size_t spare, struct remnant *remnant);
void remnant_free(struct remnant *remnant);

/* Finds the clusters of all nodes but these. */
void remnant_reset(struct remnant *remnant, const uint32_t *out, size_t count);

void remnant_add(struct remnant *remnant, uint32_t node);

/* Has memory ready for remnant_borders on a few nodes, in stages whose waits overlap. */
enum { REMNANT_AHEAD = 32 };
void remnant_prefetch(const struct remnant *remnant, const uint32_t *nodes, size_t count);

/* Lists the distinct clusters beside a node in `borders`, and returns their number. While it works,
 * a root's link holds its place in the list, which spares a second array and its cache misses. */
static inline size_t remnant_borders(const struct remnant *remnant, uint32_t node) {
    const struct graph *graph = remnant->graph;
    int32_t *links = remnant->links;
    struct border *borders = remnant->borders;
    size_t present = 0;
    for (size_t arc = graph->starts[node], end = graph->starts[node + 1]; arc < end; arc++) {
        borders[present].root = graph->neighbors[arc];
        present += links[graph->neighbors[arc]] != NODE_OUT;
    }
    size_t count = 0;
    for (size_t i = 0; i < present; i++) {
        const uint32_t root = clusters_root(links, borders[i].root);
        if (links[root] < NODE_OUT / 2) {
            borders[links[root] - NODE_OUT - 1].neighbors++;
        } else {
            borders[count++] = (struct border){root, clusters_size(links, root), 1};
            links[root] = NODE_OUT + (int32_t)count;
        }
    }
    for (size_t i = 0; i < count; i++)
        links[borders[i].root] = -(int32_t)borders[i].size;
    return count;
}

/* What a node costs: the size of the cluster that it would form, or the rise in the sum of the
 * clusters' squared sizes. Either is summed over the remnants. */
enum harm { HARM_SIZE, HARM_SQUARES };

double remnant_harm(const struct remnant *remnant, uint32_t node, enum harm harm);

/* Puts back all but `keep` of the `count` nodes in `out`, which it sorts so that the first to go
 * back is last. Unless it is NULL, giants[i] gets the first remnant's largest cluster with only
 * out[0 .. i] out. */
enum status putback(struct remnant *remnants, size_t remnant_count, enum harm harm, uint32_t *out,
                    size_t count, size_t keep, uint32_t *giants);
