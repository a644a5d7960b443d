#include "graph/onion.h"

#include "num/large.h"

#include <stdlib.h>

enum { AHEAD = 8 };

/* Nodes join the queue when their degree falls to the core number, and it is not lowered further.
 */
struct peeling {
    uint32_t *degree;
    uint32_t *queue;
    uint32_t queued;
    uint32_t *left; /* all nodes not yet queued, and some that are */
    uint32_t left_count;
};

/* Queues the nodes of the lowest degree left, and returns that. A node is scanned once for each
 * core up to its own, so at most as often as it has edges. */
static uint32_t open_core(struct peeling *peeling, uint32_t lowest_possible) {
    uint32_t core = UINT32_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < peeling->left_count; i++) {
        const uint32_t degree = peeling->degree[peeling->left[i]];
        peeling->left[kept] = peeling->left[i];
        kept += degree >= lowest_possible;
        core = degree >= lowest_possible && degree < core ? degree : core;
    }
    peeling->left_count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        peeling->queue[peeling->queued] = peeling->left[i];
        peeling->queued += peeling->degree[peeling->left[i]] == core;
    }
    return core;
}

static void peel(const struct graph *graph, struct peeling *peeling, uint32_t first, uint32_t end,
                 uint32_t core) {
    uint32_t *queue = peeling->queue;
    uint32_t queued = peeling->queued;
    for (uint32_t i = first; i < end; i++) {
        __builtin_prefetch(&graph->starts[queue[i + 2 * AHEAD]]);
        __builtin_prefetch(&graph->neighbors[graph->starts[queue[i + AHEAD]]]);
        const uint32_t stop = graph->starts[queue[i] + 1];
        for (uint32_t k = graph->starts[queue[i]]; k < stop; k++) {
            const uint32_t neighbor = graph->neighbors[k];
            const uint32_t degree = peeling->degree[neighbor];
            peeling->degree[neighbor] = degree - (degree > core);
            if (degree == core + 1)
                queue[queued++] = neighbor;
        }
    }
    peeling->queued = queued;
}

enum status onion_decompose(const struct graph *graph, struct onion *onion) {
    const size_t room = (size_t)graph->nodes + 2 * (size_t)AHEAD + 1;
    *onion = (struct onion){.layer = large_calloc(room, sizeof(uint32_t)),
                            .core = calloc(room, sizeof(uint32_t)),
                            .size = calloc(room, sizeof(uint32_t))};
    struct peeling peeling = {.degree = large_calloc(room, sizeof(uint32_t)),
                              .queue = large_calloc(room, sizeof(uint32_t)),
                              .left = large_calloc(room, sizeof(uint32_t)),
                              .left_count = graph->nodes};
    const bool ready = onion->layer && onion->core && onion->size && peeling.degree &&
                       peeling.queue && peeling.left;
    for (uint32_t node = 0; node < graph->nodes && ready; node++) {
        peeling.degree[node] = graph_degree(graph, node);
        peeling.left[node] = node;
    }
    for (uint32_t first = 0, core = 0; first < graph->nodes && ready;) {
        if (first == peeling.queued)
            core = open_core(&peeling, first == 0 ? 0 : core + 1);
        const uint32_t end = peeling.queued;
        peel(graph, &peeling, first, end, core);
        onion->core[++onion->layers] = core;
        onion->size[onion->layers] = end - first;
        for (; first < end; first++)
            onion->layer[peeling.queue[first]] = onion->layers;
    }
    free(peeling.degree);
    free(peeling.queue);
    free(peeling.left);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

void onion_free(struct onion *onion) {
    free(onion->layer);
    free(onion->core);
    free(onion->size);
}
