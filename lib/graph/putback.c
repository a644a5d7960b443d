#include "graph/putback.h"

#include "num/large.h"
#include "num/sort.h"
#include "num/stats.h"

#include <stdlib.h>
#include <string.h>

enum { TEAMS = 8, WORTH_THREADS = 5000, CACHED_NODES = 50000 };

enum status remnant_create(const struct graph *graph, size_t spare, struct remnant *remnant) {
    uint32_t highest = 0;
    for (uint32_t node = 0; node < graph->nodes; node++)
        highest = graph_degree(graph, node) > highest ? graph_degree(graph, node) : highest;
    *remnant = (struct remnant){graph, .borders = calloc(highest + 1, sizeof(struct border))};
    if (graph->nodes < 1 << 29)
        remnant->links = large_calloc(graph->nodes + spare, sizeof *remnant->links);
    return remnant->links && remnant->borders ? STATUS_OK : STATUS_NO_MEMORY;
}

void remnant_free(struct remnant *remnant) {
    free(remnant->links);
    free(remnant->borders);
}

/* Merges the clusters of two nodes that are in. */
static inline void join(struct remnant *remnant, uint32_t one, uint32_t other) {
    one = clusters_root(remnant->links, one);
    other = clusters_root(remnant->links, other);
    if (one == other)
        return;
    const uint32_t size = clusters_size(remnant->links, clusters_merge(remnant->links, one, other));
    remnant->giant = size > remnant->giant ? size : remnant->giant;
}

/* Joins the pairs whose first node is in. Which those are cannot be predicted, so they are picked
 * out without a branch, which also lets their waits for memory overlap. */
static void join_all(struct remnant *remnant, uint32_t (*pairs)[2], size_t count) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const bool in = remnant->links[pairs[i][0]] != NODE_OUT;
        memmove(pairs[left], pairs[i], sizeof *pairs);
        left += in;
    }
    for (size_t i = 0; i < left; i++)
        clusters_prefetch_parent(remnant->links, pairs[i][0]);
    for (size_t i = 0; i < left; i++)
        join(remnant, pairs[i][0], pairs[i][1]);
}

void remnant_reset(struct remnant *remnant, const uint32_t *out, size_t count) {
    enum { ROOM = 256 };
    const struct graph *graph = remnant->graph;
    int32_t *links = remnant->links;
    clusters_reset(links, graph->nodes);
    for (size_t i = 0; i < count; i++)
        links[out[i]] = NODE_OUT;
    remnant->giant = count < graph->nodes;
    uint32_t ends[ROOM][2];
    size_t listed = 0;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        if (links[node] == NODE_OUT)
            continue;
        for (size_t arc = graph->starts[node], end = graph->starts[node + 1]; arc < end; arc++) {
            ends[listed][0] = graph->neighbors[arc];
            ends[listed][1] = node;
            listed += graph->neighbors[arc] < node;
            if (listed == ROOM) {
                join_all(remnant, ends, listed);
                listed = 0;
            }
        }
    }
    join_all(remnant, ends, listed);
}

void remnant_add(struct remnant *remnant, uint32_t node) {
    const struct graph *graph = remnant->graph;
    remnant->links[node] = -1;
    remnant->giant += remnant->giant == 0;
    for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++)
        if (remnant->links[graph->neighbors[arc]] != NODE_OUT)
            join(remnant, graph->neighbors[arc], node);
}

void remnant_prefetch(const struct remnant *remnant, const uint32_t *nodes, size_t count) {
    enum { ROOM = 16 * REMNANT_AHEAD };
    const struct graph *graph = remnant->graph;
    if (graph->nodes < CACHED_NODES)
        return;
    __asm__ volatile(""); /* or GCC drops the call, as having no effect */
    uint32_t neighbors[ROOM];
    size_t listed = 0;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&graph->starts[nodes[i]]);
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&graph->neighbors[graph->starts[nodes[i]]]);
    for (size_t i = 0; i < count; i++)
        for (size_t arc = graph->starts[nodes[i]];
             arc < graph->starts[nodes[i] + 1] && listed < ROOM; arc++)
            __builtin_prefetch(&remnant->links[neighbors[listed++] = graph->neighbors[arc]]);
    for (size_t i = 0; i < listed; i++)
        clusters_prefetch_parent(remnant->links, neighbors[i]);
}

double remnant_harm(const struct remnant *remnant, uint32_t node, enum harm harm) {
    int64_t size = 1;
    int64_t squares = 0;
    for (size_t i = remnant_borders(remnant, node); i-- > 0;) {
        size += remnant->borders[i].size;
        squares += (int64_t)remnant->borders[i].size * remnant->borders[i].size;
    }
    return (double)(harm == HARM_SIZE ? size : size * size - squares);
}

struct pricing {
    struct remnant *remnants;
    size_t remnant_count;
    enum harm harm;
    double *rows; /* room for a row of costs for each team of remnants */
};

static void price(const struct pricing *pricing, const uint32_t *nodes, size_t count,
                  double *costs) {
    const size_t teams = pricing->remnant_count < TEAMS ? 1 : TEAMS;
    double *rows = memset(pricing->rows, 0, teams * count * sizeof *rows);
#pragma omp parallel for schedule(dynamic) if (teams > 1 &&                                        \
                                               count * pricing->remnant_count > WORTH_THREADS)
    for (size_t team = 0; team < teams; team++)
        for (size_t k = team; k < pricing->remnant_count; k += teams)
            for (size_t i = 0; i < count; i++) {
                if (i % REMNANT_AHEAD == 0)
                    remnant_prefetch(&pricing->remnants[k], nodes + i,
                                     count - i < REMNANT_AHEAD ? count - i : REMNANT_AHEAD);
                rows[team * count + i] +=
                    remnant_harm(&pricing->remnants[k], nodes[i], pricing->harm);
            }
    for (size_t team = 1; team < teams; team++)
        for (size_t i = 0; i < count; i++)
            rows[i] += rows[team * count + i];
    memcpy(costs, rows, count * sizeof *costs);
}

/* Brings up to date all that can be among the cheapest `batch`. The old costs are in rising order,
 * and serve as lower bounds: a size never falls, and a rise in squares seldom does. */
static void reprice(const struct pricing *pricing, const uint32_t *nodes, size_t count,
                    size_t batch, double *costs) {
    const size_t first = count < 2 * batch ? count : 2 * batch;
    price(pricing, nodes, first, costs);
    const double bound = stats_select(pricing->rows, first, batch - 1);
    size_t end = first;
    while (end < count && costs[end] <= bound)
        end++;
    price(pricing, nodes + first, end - first, costs + first);
}

enum status putback(struct remnant *remnants, size_t remnant_count, enum harm harm, uint32_t *out,
                    size_t count, size_t keep, uint32_t *giants) {
    double *costs = large_calloc((remnant_count < TEAMS ? 2 : TEAMS + 1) * count, sizeof *costs);
    uint32_t *places = large_calloc(2 * count, sizeof *places);
    enum status status = costs && places ? STATUS_OK : STATUS_NO_MEMORY;
    const struct pricing pricing = {remnants, remnant_count, harm, costs ? costs + count : NULL};
    while (count > keep && status == STATUS_OK) {
        const size_t before = count;
        const size_t batch = 1 + count / PUTBACK_BATCHES;
        reprice(&pricing, out, count, batch, costs);
        for (uint32_t i = 0; i < count; i++)
            places[i] = i;
        status = sort_by_value(places, count, costs);
        const uint32_t *nodes = memcpy(places + count, out, count * sizeof *out);
        const double *known = memcpy(pricing.rows, costs, count * sizeof *costs);
        for (size_t i = 0, left = 0; i < before; i++) {
            const uint32_t node = nodes[places[i]];
            const bool goes = i < batch && count > keep;
            double cost = 0;
            for (size_t k = 0; k < remnant_count && goes && i > 0; k++)
                cost += remnant_harm(&remnants[k], node, harm);
            if (!goes || cost > PUTBACK_SLACK * known[places[batch - 1]]) {
                out[left] = node;
                costs[left++] = known[places[i]];
                continue;
            }
            out[--count] = node;
            if (giants)
                giants[count] = remnants->giant;
            for (size_t k = 0; k < remnant_count; k++)
                remnant_add(&remnants[k], node);
        }
    }
    free(costs);
    free(places);
    return status;
}
