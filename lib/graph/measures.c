#include "graph/measures.h"

#include "graph/clusters.h"
#include "graph/directed.h"
#include "graph/eigenvector.h"
#include "num/large.h"

#include <math.h>
#include <stdlib.h>

enum { AHEAD = 16, WORTH_THREADS = 100000 };

/* Keeps of each edge the direction towards the higher degree, which leaves no row longer than the
 * root of twice the edges. */
static void orient(const struct graph *graph, struct graph *upward) {
    uint32_t kept = 0;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        const uint64_t rank = (uint64_t)graph_degree(graph, node) << 32 | node;
        for (uint32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            const uint32_t other = graph->neighbors[k];
            upward->neighbors[kept] = other;
            kept += ((uint64_t)graph_degree(graph, other) << 32 | other) > rank;
        }
        upward->starts[node + 1] = kept;
    }
}

/* The triangles whose lowest node this is. `marks` is all false before and after. */
static uint64_t triangles_at(const struct graph *upward, uint32_t node, bool *marks) {
    const uint32_t *starts = upward->starts;
    const uint32_t *neighbors = upward->neighbors;
    uint64_t triangles = 0;
    for (uint32_t k = starts[node]; k < starts[node + 1]; k++)
        marks[neighbors[k]] = true;
    for (uint32_t k = starts[node]; k < starts[node + 1]; k++) {
        __builtin_prefetch(&starts[neighbors[k + AHEAD]]);
        __builtin_prefetch(&neighbors[starts[neighbors[k + AHEAD / 2]]]);
        for (uint32_t j = starts[neighbors[k]]; j < starts[neighbors[k] + 1]; j++)
            triangles += marks[neighbors[j]];
    }
    for (uint32_t k = starts[node]; k < starts[node + 1]; k++)
        marks[neighbors[k]] = false;
    return triangles;
}

static enum status count_triangles(const struct graph *graph, uint64_t *count) {
    struct graph upward = {graph->nodes, large_calloc((size_t)graph->nodes + 1, sizeof(uint32_t)),
                           large_calloc(graph_arcs(graph) / 2 + AHEAD + 1, sizeof(uint32_t))};
    bool ready = upward.starts && upward.neighbors;
    uint64_t triangles = 0;
    if (ready) {
        orient(graph, &upward);
#pragma omp parallel if (graph_arcs(graph) > WORTH_THREADS) reduction(+ : triangles) reduction(&& : ready)
        {
            bool *marks = large_calloc(graph->nodes, sizeof *marks);
            ready = marks != NULL;
#pragma omp for schedule(dynamic, 1024)
            for (uint32_t node = 0; node < graph->nodes; node++)
                triangles += marks ? triangles_at(&upward, node, marks) : 0;
            free(marks);
        }
    }
    graph_free(&upward);
    *count = triangles;
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

static enum status count_components(const struct graph *graph, struct graph_measures *measures) {
    int32_t *links = large_calloc(graph->nodes, sizeof *links);
    if (!links)
        return STATUS_NO_MEMORY;
    clusters_reset(links, graph->nodes);
    measures->components = graph->nodes;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        uint32_t root = clusters_root(links, node);
        for (uint32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            const uint32_t other = clusters_root(links, graph->neighbors[k]);
            if (other != root) {
                root = clusters_merge(links, other, root);
                measures->components--;
            }
        }
        if (clusters_size(links, root) > measures->giant)
            measures->giant = clusters_size(links, root);
    }
    free(links);
    return STATUS_OK;
}

enum status graph_measure(const struct graph *graph, struct graph_measures *measures) {
    const double nodes = graph->nodes;
    const double mean = (double)graph_arcs(graph) / nodes;
    double squares = 0;
    double cubes = 0;
    double pairs = 0; /* of edges that meet */
    for (uint32_t node = 0; node < graph->nodes; node++) {
        const double degree = graph_degree(graph, node);
        squares += (degree - mean) * (degree - mean);
        cubes += (degree - mean) * (degree - mean) * (degree - mean);
        pairs += degree * (degree - 1) / 2;
    }
    uint64_t triangles;
    enum status status = count_triangles(graph, &triangles);
    *measures =
        (struct graph_measures){.density = mean / (nodes - 1),
                                .degree_mean = mean,
                                .degree_variance = squares / nodes,
                                .degree_skewness = cubes / nodes / pow(squares / nodes, 1.5),
                                .clustering = 3 * (double)triangles / pairs,
                                .assortativity = graph_assortativity(graph, graph)};
    if (status == STATUS_OK)
        status = count_components(graph, measures);
    if (status == STATUS_OK)
        status = eigenvector_variance(graph, &measures->eigenvector_variance);
    return status;
}
