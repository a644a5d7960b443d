#include "graph/weights.h"

#include "num/large.h"

#include <stdlib.h>

/* The ends of the edges are chained by node. End 2 i is edge i's source, and 2 i + 1 its target. */
enum status weights_gather(const struct graph *graph, const struct edges *edges,
                           const double *values, bool directed, double **weights) {
    uint32_t *first = large_calloc(graph->nodes, sizeof *first); /* both count from 1 */
    uint32_t *next = large_calloc(2 * edges->count, sizeof *next);
    uint32_t *arc_to = large_calloc(graph->nodes, sizeof *arc_to);
    *weights = large_calloc(graph_arcs(graph), sizeof **weights);
    const bool ready = first && next && arc_to && *weights;
    const uint32_t *const ends[] = {edges->source, edges->target};
    for (uint32_t end = 0; ready && end < 2 * edges->count; end += 1 + directed) {
        const uint32_t node = ends[end % 2][end / 2];
        next[end] = first[node];
        if (directed || node != ends[1 - end % 2][end / 2])
            first[node] = end + 1;
    }
    for (uint32_t node = 0; ready && node < graph->nodes; node++) {
        for (uint32_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++)
            arc_to[graph->neighbors[arc]] = arc;
        for (uint32_t end = first[node]; end-- > 0; end = next[end])
            (*weights)[arc_to[ends[1 - end % 2][end / 2]]] += weight_at(values, end / 2);
    }
    free(first);
    free(next);
    free(arc_to);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

double weights_strength(const struct graph *graph, const double *weights, uint32_t node) {
    double sum = 0;
    for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++)
        sum += weight_at(weights, arc);
    return sum;
}
