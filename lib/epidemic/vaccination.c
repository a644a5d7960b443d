#include "epidemic/vaccination.h"

#include "graph/putback.h"
#include "num/large.h"

#include <math.h>
#include <string.h>

struct samples {
    size_t count;
    struct graph *graphs;
    struct remnant *remnants;
};

size_t vaccination_usual_runs(uint32_t nodes) {
    return (size_t)fmax(fmin(1000, 1e6 / nodes), fmax(16, fmin(200, 4e6 / nodes)));
}

/* The edge's draw is a hash of its nodes, so that its two arcs agree. With NULL for `neighbors` it
 * only counts. */
static void keep_arcs(const struct weighted_graph *network, const struct disease *disease,
                      uint32_t *starts, uint32_t *neighbors) {
    const struct graph *graph = &network->graph;
    for (uint32_t node = 0, kept = 0; node < graph->nodes; starts[++node] = kept)
        for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++) {
            const uint64_t other = graph->neighbors[arc];
            const uint64_t edge = node < other ? other << 32 | node : (uint64_t)node << 32 | other;
            const double rate = disease->rate * weight_at(network->weights, arc);
            if (neighbors)
                neighbors[kept] = (uint32_t)other;
            kept += disease_draw(disease->key, edge) * (rate + disease->gamma) < rate;
        }
}

static bool sample(const struct weighted_graph *network, const struct disease *disease,
                   struct graph *graph, struct remnant *remnant) {
    *graph = (struct graph){network->graph.nodes,
                            calloc((size_t)network->graph.nodes + 1, sizeof(uint32_t)), NULL};
    if (!graph->starts)
        return false;
    keep_arcs(network, disease, graph->starts, NULL);
    if (!(graph->neighbors = calloc(graph_arcs(graph) + 1, sizeof(uint32_t))))
        return false;
    keep_arcs(network, disease, graph->starts, graph->neighbors);
    return remnant_create(graph, 0, remnant) == STATUS_OK;
}

/* Takes out `count` nodes and puts back all but `keep`. Writes the sum of squares that is left. */
static enum status thin_out(const struct samples *samples, uint32_t *out, size_t count, size_t keep,
                            double *squares) {
#pragma omp parallel for
    for (size_t k = 0; k < samples->count; k++)
        remnant_reset(&samples->remnants[k], out, count);
    const enum status status =
        putback(samples->remnants, samples->count, HARM_SQUARES, out, count, keep, NULL);
    *squares = 0;
    for (size_t k = 0; k < samples->count; k++) {
        int64_t sum = 0;
        for (uint32_t node = 0; node < samples->graphs[k].nodes; node++) {
            const int64_t link = samples->remnants[k].links[node];
            sum += link < 0 && link != NODE_OUT ? link * link : 0;
        }
        *squares += (double)sum;
    }
    return status;
}

/* Adds to the `budget` nodes in `out` the ends of as many kept edges, and returns their number.
 * `listed` is all false before and after. */
static size_t shake(const struct samples *samples, size_t budget, struct random *random,
                    bool *listed, uint32_t *out) {
    size_t count = budget;
    for (size_t i = 0; i < budget; i++)
        listed[out[i]] = true;
    for (size_t i = 0; i < budget; i++) {
        const struct graph *graph = &samples->graphs[random_below(random, samples->count)];
        const uint32_t node = graph->neighbors[random_below(random, graph_arcs(graph))];
        if (!listed[node])
            listed[out[count++] = node] = true;
    }
    for (size_t i = 0; i < count; i++)
        listed[out[i]] = false;
    return count;
}

enum status vaccination_choose(const struct weighted_graph *network, const struct disease *diseases,
                               size_t count, size_t budget, uint32_t *chosen) {
    struct random random = random_stream(diseases->key, "shakes", "", 0);
    const uint32_t nodes = network->graph.nodes;
    const struct samples samples = {count, calloc(count, sizeof(struct graph)),
                                    calloc(count, sizeof(struct remnant))};
    uint32_t *out = large_calloc(nodes, sizeof *out);
    bool *listed = large_calloc(nodes, sizeof *listed);
    const bool allocated = samples.graphs && samples.remnants && out && listed;
    bool ready = allocated;
#pragma omp parallel for reduction(&& : ready)
    for (size_t k = 0; k < count; k++)
        ready = allocated &&
                sample(network, &diseases[k], &samples.graphs[k], &samples.remnants[k]) && ready;
    for (uint32_t node = 0; ready && node < nodes; node++)
        out[node] = node;
    double least = INFINITY;
    double squares;
    const double shakes =
        fmin(VACCINATION_MOST_SHAKES, VACCINATION_SHAKE_WORK / nodes / (double)count);
    const double patience = fmax(VACCINATION_IDLE_SHAKES, VACCINATION_IDLE_NODES / (double)budget);
    size_t taken = nodes;
    for (int round = 0, idle = 0; ready && round <= shakes && idle < patience; round++) {
        ready = thin_out(&samples, out, taken, budget, &squares) == STATUS_OK;
        if (squares < least)
            memcpy(chosen, out, budget * sizeof *out);
        idle = squares < least ? 0 : idle + 1;
        least = fmin(least, squares);
        taken = shake(&samples, budget, &random, listed, memcpy(out, chosen, budget * sizeof *out));
    }
    ready = ready && thin_out(&samples, chosen, budget, 0, &squares) == STATUS_OK;
    for (size_t k = 0; allocated && k < count; k++) {
        graph_free(&samples.graphs[k]);
        remnant_free(&samples.remnants[k]);
    }
    free(samples.graphs);
    free(samples.remnants);
    free(out);
    free(listed);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
