#include "graph/timeline.h"

#include "num/large.h"
#include "num/sort.h"

#include <math.h>
#include <stdlib.h>

enum status timeline_create(const struct edges *edges, const double *times,
                            struct timeline *timeline) {
    *timeline = (struct timeline){edges, times, large_calloc(edges->count, sizeof(uint32_t)), 0};
    if (!timeline->order)
        return STATUS_NO_MEMORY;
    for (uint32_t edge = 0; edge < edges->count; edge++)
        if (!isnan(times[edge]))
            timeline->order[timeline->count++] = edge;
    return sort_by_value(timeline->order, timeline->count, times);
}

void timeline_free(struct timeline *timeline) {
    free(timeline->order);
}

/* How many edges have appeared by a time, given that `known` have. Each look at a time misses the
 * cache, so it strides ahead and then closes in. */
static size_t count_until(const struct timeline *timeline, size_t known, double time) {
    bool rising = true;
    for (size_t stride = 1; stride > 0; stride = rising ? 2 * stride : stride / 2)
        if (known + stride <= timeline->count &&
            timeline_time(timeline, known + stride - 1) <= time)
            known += stride;
        else
            rising = false;
    return known;
}

enum status timeline_follow(const struct timeline *timeline, const double *checkpoints,
                            size_t steps, struct cluster_sizes *sizes, const uint32_t *watched,
                            size_t watched_count, uint8_t *states) {
    struct percolation percolation;
    const enum status status = percolation_create(timeline->edges->nodes, &percolation);
    for (size_t step = 0, next = 0; step < steps && status == STATUS_OK; step++) {
        for (const size_t end = count_until(timeline, next, checkpoints[step]); next < end; next++)
            percolation_add(&percolation, timeline->edges, timeline->order, next, timeline->count);
        if (sizes)
            sizes[step] = percolation_sizes(percolation.nodes, percolation.giant,
                                            percolation.second, (double)percolation.squares);
        if (states)
            percolation_states(&percolation, watched, watched_count, states + step * watched_count);
    }
    percolation_free(&percolation);
    return status;
}

/* A cluster as it stood at the end of some time, which is given by one of that time's edges. */
struct ancestor {
    uint32_t size, edge;
};

struct lineage {
    uint32_t grown;           /* the first edge of the last time at which it grew */
    struct ancestor largest;  /* of the clusters that merged into it at that time */
    struct ancestor absorbed; /* the largest that ever merged into a larger one */
};

static bool outranks(struct ancestor one, struct ancestor other) {
    return one.size > other.size || (one.size == other.size && one.edge < other.edge);
}

/* Merges two roots by an edge of the time that starts at the edge `now`, and returns the root. */
static uint32_t merge_lineages(int32_t *links, struct lineage *lineages, const uint32_t roots[2],
                               uint32_t now) {
    struct ancestor parts[2];
    struct ancestor absorbed = {0};
    for (size_t k = 0; k < 2; k++) {
        const uint32_t size = clusters_size(links, roots[k]);
        const struct lineage *lineage = &lineages[roots[k]];
        parts[k] = size == 1               ? (struct ancestor){1, 0}
                   : lineage->grown == now ? lineage->largest
                                           : (struct ancestor){size, lineage->grown};
        if (size > 1 && outranks(lineage->absorbed, absorbed))
            absorbed = lineage->absorbed;
    }
    const size_t larger = outranks(parts[1], parts[0]);
    const uint32_t root = clusters_merge(links, roots[0], roots[1]);
    lineages[root] = (struct lineage){
        now, parts[larger], outranks(parts[!larger], absorbed) ? parts[!larger] : absorbed};
    return root;
}

/* Whether a cluster of `size` that joins the giant is a community of its own. */
static bool joins_late(uint32_t size, uint32_t peak, uint32_t giant, uint32_t final) {
    const bool leads =
        giant / TIMELINE_CLEAR_LEAD >= peak && giant >= PERCOLATION_SETTLED_SHARE * final;
    return leads && (size / TIMELINE_LEAP >= peak || giant > final / 2);
}

/* Follows the first `count` edges. `place` and `final` describe the main component. */
static void trace(const struct timeline *timeline, size_t count, double share,
                  const uint32_t *place, uint32_t final, int32_t *links, struct lineage *lineages,
                  struct timeline_events *events) {
    const struct edges *edges = timeline->edges;
    clusters_reset(links, edges->nodes);
    uint32_t largest = 0;
    uint32_t giant = 0; /* the size of the largest within the main component */
    struct ancestor peak = {1, 0};
    bool settled = final == 0;
    for (uint32_t now = 0, next = 0; now < count && (!settled || isnan(events->onset));
         now = next) {
        const uint32_t giant_before = giant;
        struct ancestor absorbed = {0};
        for (const size_t end = count_until(timeline, now, timeline_time(timeline, now));
             next < end; next++) {
            const uint32_t roots[] = {clusters_root(links, edges->source[timeline->order[next]]),
                                      clusters_root(links, edges->target[timeline->order[next]])};
            if (roots[0] == roots[1])
                continue;
            const uint32_t root = merge_lineages(links, lineages, roots, now);
            const uint32_t size = clusters_size(links, root);
            largest = size > largest ? size : largest;
            if (place[root] != NO_NODE && size > giant_before &&
                (size > giant || (size == giant && outranks(lineages[root].absorbed, absorbed)))) {
                giant = size;
                absorbed = lineages[root].absorbed;
            }
        }
        if (!settled && absorbed.size > peak.size) {
            settled = joins_late(absorbed.size, peak.size, giant_before, final);
            peak = settled ? peak : absorbed;
        }
        if (isnan(events->onset) && largest > 1 && largest >= share * edges->nodes - 1e-9)
            events->onset = timeline_time(timeline, now);
    }
    events->threshold = peak.size > 1 ? timeline_time(timeline, peak.edge) : NAN;
}

enum status timeline_find_events(const struct timeline *timeline, double share, double until,
                                 struct timeline_events *events) {
    const struct edges *edges = timeline->edges;
    struct edges appeared;
    struct graph graph = {0};
    enum status status = edges_create(edges->nodes, timeline->count, &appeared);
    for (size_t i = 0; status == STATUS_OK && i < edges->count; i++)
        if (timeline->times[i] <= until)
            edges_add(&appeared, edges->source[i], edges->target[i]);
    const size_t count = appeared.count;
    if (status == STATUS_OK)
        status = graph_build(&appeared, GRAPH_UNDIRECTED, &graph, NULL);
    edges_free(&appeared);
    uint32_t *place = large_calloc(edges->nodes, sizeof *place);
    int32_t *links = large_calloc(edges->nodes, sizeof *links);
    struct lineage *lineages = large_calloc(edges->nodes, sizeof *lineages);
    uint32_t final = 0;
    if (status == STATUS_OK)
        status = place && links && lineages ? percolation_main_component(&graph, place, &final)
                                            : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        *events = (struct timeline_events){graph_arcs(&graph) / 2, NAN, NAN};
        trace(timeline, count, share, place, final, links, lineages, events);
    }
    graph_free(&graph);
    free(place);
    free(links);
    free(lineages);
    return status;
}
