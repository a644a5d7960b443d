#include "graph/centrality.h"

#include "graph/weights.h"
#include "num/heap.h"
#include "num/large.h"
#include "num/sort.h"

#include <math.h>

enum { SOURCES_A_BLOCK = 16, WORTH_THREADS = 1000000 };

enum status centrality_sort(uint32_t nodes, double *scores, uint32_t *order) {
    double *keys = large_calloc(nodes, sizeof *keys);
    if (!keys)
        return STATUS_NO_MEMORY;
    for (uint32_t node = 0; node < nodes; node++) {
        order[node] = node;
        keys[node] = -scores[node];
    }
    const enum status status = sort_by_value(order, nodes, keys);
    for (uint32_t i = 0; i < nodes; i++)
        scores[i] = -keys[order[i]];
    free(keys);
    return status;
}

/* Strengths only fall, so an entry of the queue is mended when it comes up. */
enum status centrality_adaptive(const struct graph *graph, const double *weights, double *scores,
                                uint32_t *order) {
    struct remainder {
        double strength;
        uint32_t degree;
    } *left = large_calloc(graph->nodes, sizeof *left);
    struct heap queue = {0};
    bool ready = left;
    for (uint32_t node = 0; ready && node < graph->nodes; node++) {
        left[node] =
            (struct remainder){weights_strength(graph, weights, node), graph_degree(graph, node)};
        ready = heap_push(&queue, (struct heap_entry){-left[node].strength, node, 0});
    }
    for (size_t taken = 0; ready && queue.count > 0;) {
        const struct heap_entry first = heap_pop(&queue);
        const uint32_t node = first.item;
        /* Subtraction leaves rounding errors, which must not order the isolated nodes. */
        const double strength = left[node].degree > 0 ? fmax(0, left[node].strength) : 0;
        if (strength < -first.key) {
            heap_push(&queue, (struct heap_entry){-strength, node, 0});
            continue;
        }
        order[taken] = node;
        scores[taken++] = strength;
        for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++) {
            left[graph->neighbors[arc]].strength -= weight_at(weights, arc);
            left[graph->neighbors[arc]].degree--;
        }
    }
    free(left);
    free(queue.entries);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

/* The graph without its hanging trees, numbered as a search finds it, so that neighbours lie near
 * each other in memory. */
struct core {
    struct graph graph;
    uint32_t *original;
    double *mass; /* of each node: itself and the trees that hang on it */
};

/* Folds leaves into their neighbours. It leaves `degree` at 0 for a node that was folded, and adds
 * to the scores the pairs that lie in two different trees of a node. */
static void fold_trees(const struct graph *graph, uint32_t *degree, double *mass, double *scores) {
    for (uint32_t node = 0; node < graph->nodes; node++) {
        degree[node] = graph_degree(graph, node);
        mass[node] = 1;
        scores[node] = 0;
    }
    for (uint32_t start = 0; start < graph->nodes; start++)
        for (uint32_t leaf = start; degree[leaf] == 1;) {
            const uint32_t *stem = &graph->neighbors[graph->starts[leaf]];
            while (degree[*stem] == 0)
                stem++;
            degree[leaf] = 0;
            degree[*stem]--;
            scores[*stem] += (mass[*stem] - 1) * mass[leaf];
            mass[*stem] += mass[leaf];
            leaf = *stem;
        }
}

/* Lists the nodes as searches find them, and adds to the scores the pairs of a node in a node's
 * trees with one outside them. `found` starts zeroed. */
static void search_components(const struct graph *graph, const double *mass, uint32_t *found,
                              uint32_t *list, double *scores) {
    for (uint32_t start = 0, end = 0; start < graph->nodes; start++) {
        if (found[start])
            continue;
        const uint32_t first = end;
        found[list[end++] = start] = true;
        for (uint32_t i = first; i < end; i++)
            for (size_t arc = graph->starts[list[i]]; arc < graph->starts[list[i] + 1]; arc++)
                if (!found[graph->neighbors[arc]])
                    found[list[end++] = graph->neighbors[arc]] = true;
        for (uint32_t i = first; i < end; i++)
            scores[list[i]] += (mass[list[i]] - 1) * (end - first - mass[list[i]]);
    }
}

static bool core_create(const struct graph *graph, struct core *core, double *scores) {
    const size_t nodes = graph->nodes;
    *core = (struct core){.graph.starts = large_calloc(nodes + 1, sizeof(uint32_t)),
                          .graph.neighbors = large_calloc(graph_arcs(graph), sizeof(uint32_t)),
                          .original = large_calloc(3 * nodes, sizeof(uint32_t)),
                          .mass = large_calloc(2 * nodes, sizeof(double))};
    if (!core->graph.starts || !core->graph.neighbors || !core->original || !core->mass)
        return false;
    uint32_t *degree = core->original + nodes;
    uint32_t *number = degree + nodes;
    double *mass = core->mass + nodes;
    fold_trees(graph, degree, mass, scores);
    search_components(graph, mass, number, core->original, scores);
    for (size_t i = 0; i < nodes; i++)
        if (degree[core->original[i]] > 0) {
            number[core->original[i]] = core->graph.nodes;
            core->original[core->graph.nodes++] = core->original[i];
        }
    for (uint32_t i = 0, arcs = 0; i < core->graph.nodes; i++) {
        const uint32_t node = core->original[i];
        for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++)
            if (degree[graph->neighbors[arc]] > 0)
                core->graph.neighbors[arcs++] = number[graph->neighbors[arc]];
        core->graph.starts[i + 1] = arcs;
        core->mass[i] = mass[node];
    }
    return true;
}

/* A thread's room. Between searches `depth`, `paths` and `onward` are zero. */
struct search {
    uint32_t *depth, *queue;
    struct step {
        uint32_t from, to;
    } * steps;              /* the arcs that lie on shortest paths */
    double *paths, *onward; /* their number; the mass beyond a node that it serves, per path */
    double *sums;
};

/* Whether an arc finds a node, or lies on a shortest path, cannot be predicted. So each entry is
 * written, and the counts move on by 0 or 1. The sums then run over plain lists. */
static void search_from(const struct core *core, uint32_t source, struct search search) {
    const uint32_t *starts = core->graph.starts;
    const uint32_t *neighbors = core->graph.neighbors;
    size_t found = 1;
    size_t steps = 0;
    search.queue[0] = source;
    search.depth[source] = 1;
    for (size_t i = 0; i < found; i++) {
        const uint32_t node = search.queue[i];
        const uint32_t next = search.depth[node] + 1;
        const size_t before = steps;
        for (size_t arc = starts[node], end = starts[node + 1]; arc < end; arc++) {
            search.steps[steps] = (struct step){node, neighbors[arc]};
            steps += search.depth[neighbors[arc]] - 1 >= next - 1;
        }
        for (size_t k = before; k < steps; k++) {
            const uint32_t other = search.queue[found] = search.steps[k].to;
            found += search.depth[other] == 0;
            search.depth[other] = next;
        }
    }
    search.paths[source] = 0x1p-960; /* only ratios matter, and this doubles the range */
    for (size_t k = 0; k < steps; k++)
        search.paths[search.steps[k].to] += search.paths[search.steps[k].from];
    for (size_t k = steps; k-- > 0;) {
        const uint32_t to = search.steps[k].to;
        search.onward[search.steps[k].from] +=
            search.onward[to] + core->mass[to] / search.paths[to];
    }
    search.onward[source] = 0;
    for (size_t i = 0; i < found; i++) {
        const uint32_t node = search.queue[i];
        search.sums[node] += core->mass[source] * (search.paths[node] * search.onward[node]);
        search.paths[node] = search.onward[node] = search.depth[node] = 0;
    }
}

/* Blocks of sources are added up in order, so that the threads change no digit. */
static bool search_all(const struct core *core, const uint32_t *sources, size_t count,
                       double *scores) {
    const size_t nodes = core->graph.nodes;
    const double scale = 0.5 * (double)nodes / (double)count;
    bool ready = true;
#pragma omp parallel reduction(&& : ready) if (count * graph_arcs(&core->graph) > WORTH_THREADS)
    {
        uint32_t *marks = large_calloc(2 * nodes + 1, sizeof *marks);
        struct step *steps = large_calloc(graph_arcs(&core->graph) / 2 + 1, sizeof *steps);
        double *sums = large_calloc(3 * nodes, sizeof *sums);
        ready = marks && steps && sums;
#pragma omp for ordered schedule(dynamic)
        for (size_t first = 0; first < count; first += SOURCES_A_BLOCK) {
            for (size_t i = first; ready && i < count && i < first + SOURCES_A_BLOCK; i++)
                search_from(core, sources[i],
                            (struct search){marks, marks + nodes, steps, sums + nodes,
                                            sums + 2 * nodes, sums});
#pragma omp ordered
            for (size_t node = 0; ready && node < nodes; node++) {
                scores[core->original[node]] += scale * sums[node];
                sums[node] = 0;
            }
        }
        free(marks);
        free(steps);
        free(sums);
    }
    return ready;
}

enum status centrality_betweenness(const struct graph *graph, size_t samples, struct random *random,
                                   double *scores) {
    struct core core;
    uint32_t *sources = large_calloc(graph->nodes, sizeof *sources);
    enum status status = STATUS_NO_MEMORY;
    if (core_create(graph, &core, scores) && sources) {
        const uint32_t nodes = core.graph.nodes;
        for (uint32_t node = 0; node < nodes; node++)
            sources[node] = node;
        if (samples < nodes)
            random_shuffle(random, sources, nodes);
        if (nodes == 0 || search_all(&core, sources, samples < nodes ? samples : nodes, scores))
            status = STATUS_OK;
    }
    for (uint32_t node = 0; node < graph->nodes && status == STATUS_OK; node++)
        status = isfinite(scores[node]) ? STATUS_OK : STATUS_NO_CONVERGENCE;
    graph_free(&core.graph);
    free(core.original);
    free(core.mass);
    free(sources);
    return status;
}
