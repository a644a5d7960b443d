#include "graph/graph.h"

#include "num/large.h"

#include <stdlib.h>

/* How many edges ahead memory is asked for. */
enum { AHEAD = 24 };

enum status edges_create(uint32_t nodes, size_t capacity, struct edges *edges) {
    *edges = (struct edges){.nodes = nodes,
                            .source = large_calloc(capacity, sizeof(uint32_t)),
                            .target = large_calloc(capacity, sizeof(uint32_t))};
    return edges->source && edges->target ? STATUS_OK : STATUS_NO_MEMORY;
}

void edges_free(struct edges *edges) {
    free(edges->source);
    free(edges->target);
}

void graph_free(struct graph *graph) {
    free(graph->starts);
    free(graph->neighbors);
}

/* Moves each node's cursor from the start of its row to the end. */
static void fill_rows(const uint32_t *from, const uint32_t *to, size_t count, bool both,
                      uint32_t *cursors, uint32_t *neighbors) {
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(&cursors[from[i + AHEAD]]);
            __builtin_prefetch(&cursors[to[i + AHEAD]]);
            __builtin_prefetch(&neighbors[cursors[from[i + AHEAD / 2]]], 1);
            __builtin_prefetch(&neighbors[cursors[to[i + AHEAD / 2]]], 1);
        }
        neighbors[cursors[from[i]]++] = to[i];
        if (both)
            neighbors[cursors[to[i]]++] = from[i];
    }
}

/* Closes up the rows without repeats, and returns how many entries were loops that it dropped. */
static size_t drop_repeats(struct graph *graph, bool drop_loops, uint32_t *last_seen_in) {
    const size_t arcs = graph_arcs(graph);
    size_t loops = 0;
    uint32_t kept = 0;
    for (uint32_t node = 0, k = 0; node < graph->nodes; node++) {
        if (drop_loops)
            last_seen_in[node] = node + 1;
        for (; k < graph->starts[node + 1]; k++) {
            const uint32_t neighbor = graph->neighbors[k];
            __builtin_prefetch(&last_seen_in[graph->neighbors[k + AHEAD < arcs ? k + AHEAD : k]]);
            graph->neighbors[kept] = neighbor;
            kept += last_seen_in[neighbor] != node + 1;
            loops += neighbor == node;
            last_seen_in[neighbor] = node + 1;
        }
        graph->starts[node + 1] = kept;
    }
    return drop_loops ? loops : 0;
}

enum status graph_build(const struct edges *edges, enum direction direction, struct graph *graph,
                        struct dropped_edges *dropped) {
    const bool both = direction == GRAPH_UNDIRECTED;
    const size_t copies = both ? 2 : 1;
    const uint32_t *from = direction == GRAPH_BACKWARD ? edges->target : edges->source;
    const uint32_t *to = direction == GRAPH_BACKWARD ? edges->source : edges->target;
    *graph = (struct graph){.nodes = edges->nodes,
                            .starts = large_calloc((size_t)edges->nodes + 2, sizeof(uint32_t)),
                            .neighbors = large_calloc(copies * edges->count, sizeof(uint32_t))};
    uint32_t *marks = large_calloc(edges->nodes, sizeof *marks);
    if (!graph->starts || !graph->neighbors || !marks) {
        free(marks);
        return STATUS_NO_MEMORY;
    }
    uint32_t *counts = graph->starts + 2;
    for (size_t i = 0; i < edges->count; i++) {
        counts[from[i]]++;
        counts[to[i]] += both;
    }
    for (uint32_t node = 1; node < edges->nodes; node++)
        counts[node] += counts[node - 1];
    fill_rows(from, to, edges->count, both, graph->starts + 1, graph->neighbors);
    const size_t loops = drop_repeats(graph, both, marks) / 2;
    if (dropped)
        *dropped = (struct dropped_edges){loops, edges->count - loops - graph_arcs(graph) / copies};
    free(marks);
    return STATUS_OK;
}

enum status graph_edges(const struct graph *graph, struct edges *edges) {
    const enum status status = edges_create(graph->nodes, graph_arcs(graph) / 2 + 1, edges);
    for (uint32_t node = 0; node < graph->nodes && status == STATUS_OK; node++)
        for (uint32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            edges_add(edges, node, graph->neighbors[k]);
            edges->count -= graph->neighbors[k] < node;
        }
    return status;
}
