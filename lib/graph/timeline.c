#include "graph/timeline.h"

#include "num/large.h"
#include "num/sort.h"

#include <math.h>
#include <stdlib.h>

enum status timeline_create(const struct edges *edges, const double *times,
                            struct timeline *timeline) {
    *timeline = (struct timeline){edges, large_calloc(edges->count, sizeof(uint32_t)),
                                  large_calloc(edges->count, sizeof(double)), 0};
    if (!timeline->order || !timeline->times)
        return STATUS_NO_MEMORY;
    for (uint32_t edge = 0; edge < edges->count; edge++)
        if (!isnan(times[edge]))
            timeline->order[timeline->count++] = edge;
    const enum status status = sort_by_value(timeline->order, timeline->count, times);
    for (size_t i = 0; i < timeline->count; i++)
        timeline->times[i] = times[timeline->order[i]];
    return status;
}

void timeline_free(struct timeline *timeline) {
    free(timeline->order);
    free(timeline->times);
}

/* Adds the edges up to a time, from `next` on, and returns the first that is later. */
static size_t advance(const struct timeline *timeline, struct percolation *percolation, size_t next,
                      double time) {
    for (; next < timeline->count && timeline->times[next] <= time; next++)
        percolation_add(percolation, timeline->edges, timeline->order, next, timeline->count);
    return next;
}

enum status timeline_follow(const struct timeline *timeline, const double *checkpoints,
                            size_t steps, struct cluster_sizes *sizes, const uint32_t *watched,
                            size_t watched_count, uint8_t *states) {
    struct percolation percolation;
    const enum status status = percolation_create(timeline->edges->nodes, &percolation);
    for (size_t step = 0, next = 0; step < steps && status == STATUS_OK; step++) {
        next = advance(timeline, &percolation, next, checkpoints[step]);
        if (sizes)
            sizes[step] = percolation_sizes(percolation.nodes, percolation.giant,
                                            percolation.second, (double)percolation.squares);
        if (states)
            percolation_states(&percolation, watched, watched_count, states + step * watched_count);
    }
    percolation_free(&percolation);
    return status;
}

enum status timeline_find_events(const struct timeline *timeline, double share, double until,
                                 struct timeline_events *events) {
    struct percolation percolation;
    const enum status status = percolation_create(timeline->edges->nodes, &percolation);
    *events = (struct timeline_events){NAN, NAN};
    uint32_t highest = 1; /* a lone node is no cluster */
    for (size_t next = 0; next < timeline->count && status == STATUS_OK;) {
        const double time = timeline->times[next];
        if (time > until)
            break;
        next = advance(timeline, &percolation, next, time);
        if (percolation.second > highest) {
            highest = percolation.second;
            events->peak = time;
        }
        if (isnan(events->onset) && percolation.giant > 1 &&
            percolation.giant >= share * percolation.nodes - 1e-9)
            events->onset = time;
    }
    percolation_free(&percolation);
    return status;
}

enum status timeline_count_edges(const struct timeline *timeline, double until, size_t *count) {
    const struct edges *edges = timeline->edges;
    const uint32_t *order = timeline->order;
    struct edges appeared;
    struct graph graph = {0};
    enum status status = edges_create(edges->nodes, timeline->count, &appeared);
    for (size_t i = 0; status == STATUS_OK && i < timeline->count && timeline->times[i] <= until;
         i++)
        edges_add(&appeared, edges->source[order[i]], edges->target[order[i]]);
    if (status == STATUS_OK)
        status = graph_build(&appeared, GRAPH_UNDIRECTED, &graph, NULL);
    *count = status == STATUS_OK ? graph_arcs(&graph) / 2 : 0;
    graph_free(&graph);
    edges_free(&appeared);
    return status;
}
