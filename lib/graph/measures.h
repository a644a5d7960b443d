/* Measures of a whole undirected graph. What is undefined, as for no edges, is NaN. */
#pragma once

#include "graph/graph.h"

struct graph_measures {
    double density;
    double degree_mean, degree_variance, degree_skewness; /* of the population */
    double clustering;                                    /* global transitivity */
    double assortativity;
    double eigenvector_variance; /* see eigenvector.h; NaN if it does not converge */
    uint32_t components, giant;  /* `giant` counts the nodes of the largest */
};

enum status graph_measure(const struct graph *graph, struct graph_measures *measures);
