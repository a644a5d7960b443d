/* Every link has a first checkpoint at which its ends share a component. One search at the middle
 * checkpoint tells for all links whether that comes earlier or later, and each half is then split
 * in the same way, on the network with the components found so far contracted. */
#include "growth/strong.h"

#include "graph/clusters.h"
#include "graph/directed.h"
#include "num/large.h"

#include <stdlib.h>
#include <string.h>

enum { AHEAD = 16 };

struct trace {
    const struct edges *edges;
    const size_t *ends;
    size_t checkpoints;
    struct giant_core *cores, largest;
    int32_t *clusters; /* the components so far */
    uint32_t *lowest;  /* node of each */

    /* The contracted network of one search. */
    uint32_t *numbers; /* of each set in it, or NO_NODE */
    uint32_t *sets;    /* by number */
    uint32_t *components;
    uint32_t *sources, *targets;
};

static void merge(struct trace *trace, struct link link) {
    const uint32_t one = clusters_root(trace->clusters, link.source);
    const uint32_t other = clusters_root(trace->clusters, link.target);
    if (one == other)
        return;
    uint32_t *lowest = trace->lowest;
    const uint32_t root = clusters_merge(trace->clusters, one, other);
    lowest[root] = lowest[one] < lowest[other] ? lowest[one] : lowest[other];
    const struct giant_core core = {lowest[root], clusters_size(trace->clusters, root)};
    if (core.size > trace->largest.size ||
        (core.size == trace->largest.size && core.node < trace->largest.node))
        trace->largest = core;
}

static uint32_t number(struct trace *trace, uint32_t set, uint32_t *count) {
    const bool is_new = trace->numbers[set] == NO_NODE;
    trace->sets[*count] = set;
    trace->numbers[set] = is_new ? *count : trace->numbers[set];
    *count += is_new;
    return trace->numbers[set];
}

static void prefetch(const struct trace *trace, const uint32_t *open) {
    const struct link link = link_at(trace->edges, open[AHEAD]);
    __builtin_prefetch(&trace->edges->source[open[2 * (size_t)AHEAD]]);
    __builtin_prefetch(&trace->edges->target[open[2 * (size_t)AHEAD]]);
    __builtin_prefetch(&trace->clusters[link.source]);
    __builtin_prefetch(&trace->clusters[link.target]);
    __builtin_prefetch(&trace->numbers[link.source]);
    __builtin_prefetch(&trace->numbers[link.target]);
}

static enum status label(const struct edges *edges, uint32_t *components) {
    struct graph graph;
    uint32_t count;
    enum status status = graph_build(edges, GRAPH_FORWARD, &graph, NULL);
    if (status == STATUS_OK)
        status = directed_components(&graph, components, &count);
    graph_free(&graph);
    return status;
}

/* `open` lists links in order of arrival. Of those that have arrived by `end`, this puts the ones
 * inside a component first (`*inside` of them) and the rest, from `*rest` on, before the links yet
 * to come. Links inside a set that is already known are dropped. */
static enum status split(struct trace *trace, uint32_t *open, size_t count, size_t end,
                         size_t *inside, size_t *rest) {
    uint32_t nodes = 0;
    size_t arrived = 0;
    size_t kept = 0;
    for (; arrived < count && open[arrived] < end; arrived++) {
        if (arrived + 2 * (size_t)AHEAD < count)
            prefetch(trace, open + arrived);
        const struct link link = link_at(trace->edges, open[arrived]);
        const uint32_t source = clusters_root(trace->clusters, link.source);
        const uint32_t target = clusters_root(trace->clusters, link.target);
        if (source == target)
            continue;
        trace->sources[kept] = number(trace, source, &nodes);
        trace->targets[kept] = number(trace, target, &nodes);
        open[kept++] = open[arrived];
    }
    for (uint32_t i = 0; i < nodes; i++)
        trace->numbers[trace->sets[i]] = NO_NODE;
    const enum status status =
        label(&(struct edges){nodes, kept, trace->sources, trace->targets}, trace->components);
    if (status != STATUS_OK)
        return status;

    uint32_t *between = trace->sources; /* overwritten only where it has been read */
    size_t within = 0;
    for (size_t i = 0; i < kept; i++) {
        const bool closed =
            trace->components[trace->sources[i]] == trace->components[trace->targets[i]];
        open[within] = between[i - within] = open[i];
        within += closed;
    }
    *inside = within;
    *rest = arrived - (kept - within);
    memcpy(open + *rest, between, (kept - within) * sizeof *open);
    return STATUS_OK;
}

/* The open links close at checkpoints first .. last, where one past the end stands for never. */
static enum status settle(struct trace *trace, uint32_t *open, size_t count, size_t first,
                          size_t last) {
    if (first == trace->checkpoints)
        return STATUS_OK;
    if (first == last || count == 0) {
        for (size_t i = 0; i < count; i++)
            merge(trace, link_at(trace->edges, open[i]));
        for (size_t k = first; k <= last && k < trace->checkpoints; k++)
            trace->cores[k] = trace->largest;
        return STATUS_OK;
    }
    const size_t middle = first + (last - first) / 2;
    size_t inside;
    size_t rest;
    enum status status = split(trace, open, count, trace->ends[middle], &inside, &rest);
    if (status == STATUS_OK)
        status = settle(trace, open, inside, first, middle);
    if (status == STATUS_OK)
        status = settle(trace, open + rest, count - rest, middle + 1, last);
    return status;
}

enum status strong_trace(const struct edges *edges, const size_t *ends, size_t checkpoints,
                         struct giant_core *cores) {
    const size_t count = checkpoints ? ends[checkpoints - 1] : 0;
    const size_t room = (size_t)edges->nodes + 1;
    uint32_t *memory = large_calloc(5 * room + 3 * count, sizeof(uint32_t));
    if (!memory)
        return STATUS_NO_MEMORY;
    uint32_t *open = memory + 5 * room;
    struct trace trace = {.edges = edges,
                          .ends = ends,
                          .checkpoints = checkpoints,
                          .cores = cores,
                          .largest = {0, 1},
                          .clusters = (int32_t *)memory,
                          .lowest = memory + room,
                          .numbers = memory + 2 * room,
                          .sets = memory + 3 * room,
                          .components = memory + 4 * room,
                          .sources = open + count,
                          .targets = open + 2 * count};
    clusters_reset(trace.clusters, edges->nodes);
    for (uint32_t node = 0; node < edges->nodes; node++) {
        trace.lowest[node] = node;
        trace.numbers[node] = NO_NODE;
    }
    for (size_t i = 0; i < count; i++)
        open[i] = (uint32_t)i;
    const enum status status = settle(&trace, open, count, 0, checkpoints);
    free(memory);
    return status;
}
