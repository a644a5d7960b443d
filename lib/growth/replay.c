#include "growth/replay.h"

#include "num/large.h"
#include "num/sort.h"

#include <stdlib.h>

enum { AHEAD = 12 };

/* A graph's rows keep first appearances in order, so a link is one if its row expects it next. */
static void select_links(const struct edges *edges, const struct graph *graph,
                         const uint32_t *numbers, uint32_t *taken, struct edges *selected) {
    for (size_t i = 0; i < edges->count; i++) {
        if (i + 2 * (size_t)AHEAD < edges->count) {
            const uint32_t soon = edges->source[i + AHEAD];
            __builtin_prefetch(&graph->starts[edges->source[i + 2 * (size_t)AHEAD]]);
            __builtin_prefetch(&taken[edges->source[i + 2 * (size_t)AHEAD]]);
            __builtin_prefetch(&graph->neighbors[graph->starts[soon] + taken[soon]]);
        }
        const uint32_t source = edges->source[i];
        const uint32_t target = edges->target[i];
        if (taken[source] == graph_degree(graph, source) ||
            graph->neighbors[graph->starts[source] + taken[source]] != target)
            continue;
        taken[source]++;
        if (numbers[target] != NO_NODE)
            edges_add(selected, numbers[source], numbers[target]);
    }
}

enum status replay_select(const struct edges *edges, bool regulators, struct edges *selected,
                          uint32_t *originals, size_t *repeats) {
    struct graph graph = {0};
    struct dropped_edges dropped = {0};
    uint32_t *numbers = large_calloc(2 * (size_t)edges->nodes, sizeof *numbers);
    enum status status = edges_create(0, edges->count, selected);
    if (status == STATUS_OK)
        status = numbers ? graph_build(edges, GRAPH_FORWARD, &graph, &dropped) : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        for (uint32_t node = 0; node < edges->nodes; node++) {
            const bool stays = !regulators || graph_degree(&graph, node) > 0;
            originals[selected->nodes] = node;
            numbers[node] = stays ? selected->nodes++ : NO_NODE;
        }
        select_links(edges, &graph, numbers, numbers + edges->nodes, selected);
    }
    *repeats = dropped.repeats;
    graph_free(&graph);
    free(numbers);
    return status;
}

enum status replay_sort(const struct edges *edges, const double *ranks, struct edges *sorted) {
    uint32_t *order = large_calloc(edges->count, sizeof *order);
    double *link_ranks = large_calloc(edges->count, sizeof *link_ranks);
    enum status status = edges_create(edges->nodes, edges->count, sorted);
    status = order && link_ranks ? status : STATUS_NO_MEMORY;
    for (uint32_t i = 0; i < edges->count && status == STATUS_OK; i++) {
        order[i] = i;
        link_ranks[i] = replay_rank(edges, ranks, i);
    }
    if (status == STATUS_OK)
        status = sort_by_value(order, edges->count, link_ranks);
    for (size_t i = 0; i < edges->count && status == STATUS_OK; i++)
        edges_add(sorted, edges->source[order[i]], edges->target[order[i]]);
    free(order);
    free(link_ranks);
    return status;
}

enum status replay_shuffle(const struct edges *sorted, const double *ranks, struct random *random,
                           struct edges *shuffled) {
    const enum status status = edges_create(sorted->nodes, sorted->count, shuffled);
    for (size_t i = 0, first = 0; i < sorted->count && status == STATUS_OK; i++) {
        if (ranks && replay_rank(sorted, ranks, i) != replay_rank(sorted, ranks, first))
            first = i;
        const size_t place = first + random_below(random, i - first + 1);
        edges_add(shuffled, shuffled->source[place], shuffled->target[place]);
        shuffled->source[place] = sorted->source[i];
        shuffled->target[place] = sorted->target[i];
    }
    return status;
}
