/* The leading eigenvector of an undirected graph's adjacency matrix. */
#pragma once

#include "graph/graph.h"

enum { EIGENVECTOR_MOST_STEPS = 20000 };

/* The population variance of its entries at unit length. If components tie for the leading
 * eigenvalue, it is the vector nearest to a constant one. NaN if it has not converged after
 * EIGENVECTOR_MOST_STEPS, as on a very long path. */
enum status eigenvector_variance(const struct graph *graph, double *variance);

/* Writes that vector, an entry for each node. The graph needs an edge. */
enum status eigenvector_entries(const struct graph *graph, double *entries);
