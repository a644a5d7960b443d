#include "graph/percolation.h"

#include "num/large.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum status percolation_create(uint32_t nodes, struct percolation *percolation) {
    *percolation = (struct percolation){.nodes = nodes,
                                        .links = large_calloc(nodes, sizeof(int32_t)),
                                        .others = calloc((size_t)nodes + 2, sizeof(uint32_t))};
    if (!percolation->links || !percolation->others)
        return STATUS_NO_MEMORY;
    percolation_reset(percolation);
    return STATUS_OK;
}

void percolation_free(struct percolation *percolation) {
    free(percolation->links);
    free(percolation->others);
}

void percolation_reset(struct percolation *percolation) {
    clusters_reset(percolation->links, percolation->nodes);
    memset(percolation->others, 0, ((size_t)percolation->second + 1) * sizeof(uint32_t));
    percolation->root = 0;
    percolation->giant = percolation->nodes > 0;
    percolation->second = percolation->nodes > 1;
    percolation->squares = percolation->others[1] = percolation->nodes - percolation->giant;
    percolation->others[0] = 1; /* stops the search for the second size */
}

static inline void count_in(struct percolation *percolation, uint32_t size) {
    percolation->others[size]++;
    percolation->squares += (uint64_t)size * size;
    percolation->second = size > percolation->second ? size : percolation->second;
}

static inline void count_out(struct percolation *percolation, uint32_t size) {
    percolation->others[size]--;
    percolation->squares -= (uint64_t)size * size;
}

void percolation_merge(struct percolation *percolation, uint32_t one, uint32_t other) {
    const uint32_t sizes[] = {clusters_size(percolation->links, one),
                              clusters_size(percolation->links, other)};
    const uint32_t size = sizes[0] + sizes[1];
    const uint32_t root = clusters_merge(percolation->links, one, other);
    if (one == percolation->root || other == percolation->root) {
        count_out(percolation, size - percolation->giant);
    } else {
        count_out(percolation, sizes[0]);
        count_out(percolation, sizes[1]);
        count_in(percolation, size > percolation->giant ? percolation->giant : size);
    }
    if (size > percolation->giant) {
        percolation->giant = size;
        percolation->root = root;
    }
    while (percolation->others[percolation->second] == 0)
        percolation->second--;
}

void percolation_states(struct percolation *percolation, const uint32_t *nodes, size_t count,
                        uint8_t *states) {
    for (size_t i = 0; i < count; i++)
        states[i] = percolation->giant > 1 &&
                    clusters_root(percolation->links, nodes[i]) == percolation->root;
}

struct cluster_sizes percolation_sizes(uint32_t nodes, double giant, double second,
                                       double squares) {
    const double outside = nodes - giant;
    return (struct cluster_sizes){giant / nodes, second / nodes,
                                  outside > 1e-6 ? squares / outside : 0};
}

enum status percolation_main_component(const struct graph *graph, uint32_t *place, uint32_t *size) {
    struct percolation all;
    const enum status status = percolation_create(graph->nodes, &all);
    const uint32_t nodes = status == STATUS_OK ? graph->nodes : 0;
    for (uint32_t node = 0; node < nodes; node++)
        for (uint32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            if (graph->neighbors[k] > node)
                continue;
            const uint32_t one = clusters_root(all.links, node);
            const uint32_t other = clusters_root(all.links, graph->neighbors[k]);
            if (one != other)
                percolation_merge(&all, one, other);
        }
    size_t arcs = 0;
    double linked = 0;
    *size = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        const bool inside = clusters_root(all.links, node) == all.root;
        place[node] = inside ? (*size)++ : NO_NODE;
        arcs += inside ? graph_degree(graph, node) : 0;
        linked += graph_degree(graph, node) > 0;
    }
    if (arcs / 2 <= *size || (*size / 2 < all.second && *size < cbrt(linked * linked)))
        *size = 0;
    percolation_free(&all);
    return status;
}
