/* Weights of a graph's arcs, in the order of its `neighbors`. NULL stands for 1 everywhere. */
#pragma once

#include "graph/graph.h"

struct weighted_graph {
    struct graph graph;
    double *weights;
};

static inline double weight_at(const double *weights, size_t arc) {
    return weights ? weights[arc] : 1;
}

/* A new array, in which each arc has the sum of its edges' `values`; with NULL, their number. The
 * graph was built from `edges`, as GRAPH_FORWARD if `directed`. */
enum status weights_gather(const struct graph *graph, const struct edges *edges,
                           const double *values, bool directed, double **weights);

/* The sum over a node's arcs. */
double weights_strength(const struct graph *graph, const double *weights, uint32_t node);
