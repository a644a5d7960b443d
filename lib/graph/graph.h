/* Graphs on the nodes 0 .. nodes - 1: as a list of edges, and in compressed rows. */
#pragma once

#include "num/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wchar.h>

#define NO_NODE UINT32_MAX

/* So that both directions of every edge can be counted in 32 bits. */
#define MOST_EDGES 2000000000

/* Where a node first stands in a list, or NULL. glibc's search uses vector instructions. */
static inline uint32_t *nodes_find(const uint32_t *nodes, size_t count, uint32_t node) {
    return (uint32_t *)wmemchr((const wchar_t *)nodes, (wchar_t)node, count);
}

/* May hold loops and repeats. */
struct edges {
    uint32_t nodes;
    size_t count;
    uint32_t *source, *target;
};

/* Room for `capacity` edges, with none in it yet. */
enum status edges_create(uint32_t nodes, size_t capacity, struct edges *edges);
void edges_free(struct edges *edges);

static inline void edges_add(struct edges *edges, uint32_t source, uint32_t target) {
    edges->source[edges->count] = source;
    edges->target[edges->count++] = target;
}

/* Node v has neighbors[starts[v]] .. neighbors[starts[v + 1] - 1], each once, in the order of the
 * edges. */
struct graph {
    uint32_t nodes;
    uint32_t *starts;
    uint32_t *neighbors;
};

enum direction {
    GRAPH_UNDIRECTED, /* each edge is in both its rows, and loops are dropped */
    GRAPH_FORWARD,    /* rows hold targets, and loops stay */
    GRAPH_BACKWARD,   /* rows hold sources, and loops stay */
};

/* Edges that a graph did not keep. */
struct dropped_edges {
    size_t loops, repeats;
};

/* In linear time. `dropped` may be NULL. */
enum status graph_build(const struct edges *edges, enum direction direction, struct graph *graph,
                        struct dropped_edges *dropped);
void graph_free(struct graph *graph);

static inline uint32_t graph_degree(const struct graph *graph, uint32_t node) {
    return graph->starts[node + 1] - graph->starts[node];
}

/* The entries of all rows: twice the edges of an undirected graph. */
static inline size_t graph_arcs(const struct graph *graph) {
    return graph->starts[graph->nodes];
}

/* Each edge of an undirected graph once, from its lower node. */
enum status graph_edges(const struct graph *graph, struct edges *edges);
