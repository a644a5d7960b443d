#include "graph/site.h"

#include "num/large.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORTH_THREADS = 200000, AHEAD = 16 };

/* A thread's room. */
struct sweeper {
    struct percolation percolation;
    uint32_t *order, *turn; /* the nodes as they are added, and each one's place there */
    uint32_t *ends;         /* see list_edges */
    uint32_t *earlier;
    struct bond_sums *sums;
};

/* An edge arrives with its later node. Lists the earlier nodes in order of that, so that those of
 * the node at turn t end before earlier[ends[t]]. A sweep can then look ahead, and tests no node
 * for presence. */
static void list_edges(const struct graph *graph, size_t count, const struct sweeper *sweeper) {
    for (uint32_t turn = 0, listed = 0; turn < count; turn++) {
        if (turn + 2 * AHEAD < count) {
            __builtin_prefetch(&graph->starts[sweeper->order[turn + 2 * AHEAD]]);
            __builtin_prefetch(&graph->neighbors[graph->starts[sweeper->order[turn + AHEAD]]]);
        }
        const uint32_t node = sweeper->order[turn];
        for (size_t arc = graph->starts[node], end = graph->starts[node + 1]; arc < end; arc++) {
            const uint32_t other = sweeper->earlier[listed] = sweeper->turn[graph->neighbors[arc]];
            listed += other < turn;
        }
        sweeper->ends[turn] = listed;
    }
}

/* Nodes are known by their turns. Those still to come stand as clusters of one, which are
 * discounted. */
static void sweep_once(const struct graph *graph, size_t count, uint32_t cap,
                       struct sweeper *sweeper, double *const *scores, size_t run) {
    struct percolation *clusters = &sweeper->percolation;
    for (uint32_t turn = 0; turn < count; turn++)
        sweeper->turn[sweeper->order[turn]] = turn;
    list_edges(graph, count, sweeper);
    percolation_reset(clusters);
    size_t broken = 0; /* the most nodes with which it is */
    uint64_t area = 0;
    uint32_t steepest = 1;
    scores[SITE_FALL][run] = NAN;
    for (uint32_t turn = 0, k = 0; turn < count; turn++) {
        const uint32_t before = clusters->giant;
        for (uint32_t root = turn; k < sweeper->ends[turn]; k++) {
            __builtin_prefetch(&clusters->links[sweeper->earlier[k + AHEAD]]);
            clusters_prefetch_parent(clusters->links, sweeper->earlier[k + AHEAD / 2]);
            const uint32_t other = clusters_root(clusters->links, sweeper->earlier[k]);
            if (other != root) {
                percolation_merge(clusters, other, root);
                root = clusters_root(clusters->links, root);
            }
        }
        const uint64_t giant = clusters->giant;
        struct bond_sums *sums = &sweeper->sums[turn + 1];
        sums->giant += giant;
        sums->second += giant <= turn ? clusters->second : 0;
        sums->squares += clusters->squares - (graph->nodes - turn - 1);
        sums->giant_squares += giant * giant;
        broken += giant <= cap;
        area += giant > cap ? before : 0;
        if (giant - before > steepest) {
            steepest = clusters->giant - before;
            scores[SITE_FALL][run] = (turn + 1.0) / graph->nodes;
        }
    }
    scores[SITE_REMOVED][run] = (double)(count - broken);
    scores[SITE_AREA][run] = (double)area / graph->nodes / graph->nodes;
}

/* Adds a thread's sums to the total, or takes them over if they are the first. */
static void absorb(struct bond_sweeps *total, struct bond_sums **sums) {
    for (size_t i = 0; total->sums && i <= total->edges; i++) {
        total->sums[i].giant += (*sums)[i].giant;
        total->sums[i].second += (*sums)[i].second;
        total->sums[i].squares += (*sums)[i].squares;
        total->sums[i].giant_squares += (*sums)[i].giant_squares;
    }
    if (!total->sums) {
        total->sums = *sums;
        *sums = NULL;
    }
}

/* Adds the `count` nodes of `order`, which hold whole components. The first `shuffled` come at
 * random. */
static enum status sweep_all(const struct graph *graph, const uint32_t *order, size_t count,
                             size_t shuffled, const struct site_plan *plan,
                             struct site_sweeps *sweeps) {
    const size_t nodes = graph->nodes;
    *sweeps =
        (struct site_sweeps){.sums = {.nodes = graph->nodes, .edges = count, .runs = plan->runs}};
    double *scores = calloc(SITE_SCORES * plan->runs, sizeof *scores);
    if (!scores)
        return STATUS_NO_MEMORY;
    for (size_t score = 0; score < SITE_SCORES; score++)
        sweeps->scores[score] = scores + score * plan->runs;
    bool ready = true;
#pragma omp parallel if (plan->runs > 1 && plan->runs * graph_arcs(graph) > WORTH_THREADS) reduction(&& : ready)
    {
        uint32_t *room = large_calloc(3 * nodes + graph_arcs(graph) / 2 + AHEAD + 1, sizeof *room);
        struct sweeper sweeper = {.sums = large_calloc(count + 1, sizeof *sweeper.sums)};
        ready = percolation_create(graph->nodes, &sweeper.percolation) == STATUS_OK && room &&
                sweeper.sums;
        if (ready)
            sweeper =
                (struct sweeper){sweeper.percolation, room,        room + nodes, room + 2 * nodes,
                                 room + 3 * nodes,    sweeper.sums};
#pragma omp for schedule(dynamic) nowait
        for (size_t run = 0; run < plan->runs; run++)
            if (ready) {
                struct random random = random_stream(plan->seed, "site sweep", "", run);
                random_shuffle(&random, memcpy(sweeper.order, order, count * sizeof *order),
                               shuffled);
                sweep_once(graph, count, plan->cap, &sweeper, sweeps->scores, run);
            }
#pragma omp critical(site_sweep)
        if (ready)
            absorb(&sweeps->sums, &sweeper.sums);
        percolation_free(&sweeper.percolation);
        free(sweeper.sums);
        free(room);
    }
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

enum status site_sweep(const struct graph *graph, const struct site_plan *plan,
                       struct site_sweeps *sweeps) {
    uint32_t *order = large_calloc(graph->nodes, sizeof *order);
    *sweeps = (struct site_sweeps){0};
    if (!order)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < plan->first_count; i++)
        order[plan->first[i]] = NO_NODE;
    size_t others = 0;
    for (uint32_t node = 0; node < graph->nodes; node++)
        if (order[node] != NO_NODE)
            order[others++] = node;
    for (size_t i = 0; i < plan->first_count; i++)
        order[graph->nodes - 1 - i] = plan->first[i];
    const enum status status = sweep_all(graph, order, graph->nodes, others, plan, sweeps);
    free(order);
    return status;
}

void site_sweeps_free(struct site_sweeps *sweeps) {
    bond_sweeps_free(&sweeps->sums);
    free(sweeps->scores[0]);
}

struct cluster_sizes site_sizes_at(const struct site_sweeps *sweeps, double phi, bool exact) {
    const uint32_t nodes = sweeps->sums.nodes;
    const double left = exact ? round(phi * nodes) : phi * nodes;
    const struct bond_sums *sums = &sweeps->sums.sums[(size_t)left];
    const double runs = (double)sweeps->sums.runs;
    struct cluster_sizes sizes =
        exact ? percolation_sizes(nodes, (double)sums->giant / runs, (double)sums->second / runs,
                                  (double)sums->squares / runs)
              : bond_sizes_at(&sweeps->sums, phi);
    /* That susceptibility is a mean over the removed nodes too. */
    const double outside = left - sizes.giant * nodes;
    sizes.susceptibility *= outside > 1e-6 ? nodes * (1 - sizes.giant) / outside : 0;
    return sizes;
}

enum status site_threshold(const struct graph *graph, const struct site_plan *plan,
                           const struct site_sweeps *sweeps, struct bond_threshold *threshold) {
    *threshold = (struct bond_threshold){NAN, NAN};
    uint32_t *members = large_calloc(graph->nodes, sizeof *members);
    uint32_t size = 0;
    struct site_sweeps own = {0};
    enum status status =
        members ? percolation_main_component(graph, members, &size) : STATUS_NO_MEMORY;
    if (status == STATUS_OK && size > 0 && size < graph->nodes) {
        for (uint32_t node = 0, listed = 0; node < graph->nodes; node++)
            if (members[node] != NO_NODE)
                members[listed++] = node;
        status = sweep_all(graph, members, size, size, plan, &own);
        sweeps = &own;
    }
    if (status == STATUS_OK && size > 0)
        *threshold = bond_sweeps_threshold(&sweeps->sums);
    site_sweeps_free(&own);
    free(members);
    return status;
}
