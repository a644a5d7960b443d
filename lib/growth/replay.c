#include "growth/replay.h"

#include "num/large.h"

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

struct ranked {
    double rank;
    uint32_t node;
};

static int compare_ranked(const void *left, const void *right) {
    const struct ranked *one = left;
    const struct ranked *other = right;
    return (one->rank > other->rank) - (one->rank < other->rank);
}

/* Numbers the distinct ranks from 0, so that links can be sorted by counting. */
static void number_ranks(const double *ranks, uint32_t nodes, struct ranked *order,
                         uint32_t *classes) {
    for (uint32_t node = 0; node < nodes; node++)
        order[node] = (struct ranked){ranks[node], node};
    qsort(order, nodes, sizeof *order, compare_ranked);
    for (uint32_t i = 1; i < nodes; i++)
        classes[order[i].node] = classes[order[i - 1].node] + (order[i].rank != order[i - 1].rank);
}

static uint32_t class_of(const struct edges *edges, const uint32_t *classes, size_t link) {
    const uint32_t source = classes[edges->source[link]];
    const uint32_t target = classes[edges->target[link]];
    return source > target ? source : target;
}

enum status replay_sort(const struct edges *edges, const double *ranks, struct edges *sorted) {
    struct ranked *order = large_calloc(edges->nodes, sizeof *order);
    uint32_t *classes = large_calloc(2 * (size_t)edges->nodes + 1, sizeof *classes);
    const bool ready =
        edges_create(edges->nodes, edges->count, sorted) == STATUS_OK && order && classes;
    if (ready) {
        uint32_t *starts = classes + edges->nodes;
        number_ranks(ranks, edges->nodes, order, classes);
        for (size_t i = 0; i < edges->count; i++)
            starts[class_of(edges, classes, i) + 1]++;
        for (uint32_t i = 0; i < edges->nodes; i++)
            starts[i + 1] += starts[i];
        for (; sorted->count < edges->count; sorted->count++) {
            const uint32_t place = starts[class_of(edges, classes, sorted->count)]++;
            sorted->source[place] = edges->source[sorted->count];
            sorted->target[place] = edges->target[sorted->count];
        }
    }
    free(order);
    free(classes);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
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
