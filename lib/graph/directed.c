#include "graph/directed.h"

#include "num/large.h"

#include <math.h>
#include <stdlib.h>

/* Tarjan's algorithm, with its recursion kept in `path`. */
struct search {
    const struct graph *graph;
    uint32_t *component;
    uint32_t *low; /* 0 before a visit, NO_NODE once in a component */
    uint32_t *open;
    struct frame {
        uint32_t node, next, number;
    } * path;
    uint32_t visits, open_count, depth, components;
};

static void enter(struct search *search, uint32_t node) {
    const struct graph *graph = search->graph;
    for (uint32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++)
        __builtin_prefetch(&search->low[graph->neighbors[k]]);
    search->low[node] = ++search->visits;
    search->open[search->open_count++] = node;
    search->path[search->depth++] =
        (struct frame){node, search->graph->starts[node], search->visits};
}

static void search_from(struct search *search, uint32_t root) {
    const struct graph *graph = search->graph;
    uint32_t *low = search->low;
    for (enter(search, root); search->depth > 0;) {
        struct frame *frame = &search->path[search->depth - 1];
        const uint32_t end = graph->starts[frame->node + 1];
        for (; frame->next < end && low[graph->neighbors[frame->next]] != 0; frame->next++)
            if (low[graph->neighbors[frame->next]] < low[frame->node])
                low[frame->node] = low[graph->neighbors[frame->next]];
        if (frame->next < end) {
            enter(search, graph->neighbors[frame->next]);
            continue;
        }
        search->depth--;
        if (low[frame->node] < frame->number)
            continue;
        for (uint32_t member = NO_NODE; member != frame->node; low[member] = NO_NODE) {
            member = search->open[--search->open_count];
            search->component[member] = search->components;
        }
        search->components++;
    }
}

enum status directed_components(const struct graph *forward, uint32_t *component, uint32_t *count) {
    struct search search = {.graph = forward,
                            .low = large_calloc(forward->nodes, sizeof(uint32_t)),
                            .open = large_calloc(forward->nodes, sizeof(uint32_t)),
                            .path = large_calloc(forward->nodes, sizeof(struct frame))};
    search.component = component;
    const bool ready = search.low && search.open && search.path;
    for (uint32_t node = 0; node < forward->nodes && ready; node++)
        if (search.low[node] == 0)
            search_from(&search, node);
    *count = search.components;
    free(search.low);
    free(search.open);
    free(search.path);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

/* How many nodes `start` reaches, itself included. Those get `mark`. */
static uint32_t reach(const struct graph *graph, uint32_t start, uint32_t mark, uint32_t *marks,
                      uint32_t *queue) {
    uint32_t count = 0;
    marks[start] = mark;
    queue[count++] = start;
    for (uint32_t head = 0; head < count; head++)
        for (uint32_t k = graph->starts[queue[head]]; k < graph->starts[queue[head] + 1]; k++)
            if (marks[graph->neighbors[k]] != mark) {
                marks[graph->neighbors[k]] = mark;
                queue[count++] = graph->neighbors[k];
            }
    return count;
}

enum status directed_bow_tie(const struct graph *forward, const struct graph *backward,
                             struct bow_tie *bow_tie) {
    uint32_t *component = large_calloc(forward->nodes, sizeof *component);
    uint32_t *sizes = large_calloc(forward->nodes, sizeof *sizes);
    uint32_t count;
    const enum status status =
        component && sizes ? directed_components(forward, component, &count) : STATUS_NO_MEMORY;
    *bow_tie = (struct bow_tie){0};
    if (status == STATUS_OK && forward->nodes > 0) {
        uint32_t member = 0;
        for (uint32_t node = 0; node < forward->nodes; node++)
            sizes[component[node]]++;
        for (uint32_t node = 0; node < forward->nodes; node++)
            member = sizes[component[node]] > sizes[component[member]] ? node : member;
        bow_tie->strong = sizes[component[member]];
        /* No component has these numbers, so its array can hold the marks. */
        bow_tie->in = reach(backward, member, NO_NODE, component, sizes);
        bow_tie->out = reach(forward, member, NO_NODE - 1, component, sizes);
        bow_tie->whole = bow_tie->in + bow_tie->out - bow_tie->strong;
    }
    free(component);
    free(sizes);
    return status;
}

double graph_assortativity(const struct graph *forward, const struct graph *backward) {
    /* A node is the source of `out` edges and the target of `in`, so both means are sum in out. */
    double mean = 0;
    for (uint32_t node = 0; node < forward->nodes; node++)
        mean += (double)graph_degree(backward, node) * graph_degree(forward, node);
    mean /= (double)graph_arcs(forward);
    double sources = 0;
    double targets = 0;
    double products = 0;
    for (uint32_t node = 0; node < forward->nodes; node++) {
        const double in = graph_degree(backward, node);
        const double out = graph_degree(forward, node);
        uint64_t onward = 0;
        for (uint32_t k = forward->starts[node]; k < forward->starts[node + 1]; k++)
            onward += graph_degree(forward, forward->neighbors[k]);
        sources += out * (in - mean) * (in - mean);
        targets += in * (out - mean) * (out - mean);
        products += (in - mean) * ((double)onward - out * mean);
    }
    return sources > 0 && targets > 0 ? products / sqrt(sources * targets) : NAN;
}
