/* Scores of the nodes of an undirected graph. */
#pragma once

#include "graph/graph.h"
#include "num/random.h"

/* Orders all nodes by falling score, with ties by number, and puts `scores` in that order too. */
enum status centrality_sort(uint32_t nodes, double *scores, uint32_t *order);

/* Takes out the node of highest strength, recounts its neighbours', and goes on. scores[i] is the
 * strength that order[i] had left. `weights` are as in weights.h. */
enum status centrality_adaptive(const struct graph *graph, const double *weights, double *scores,
                                uint32_t *order);

/* For each node, the shares of the shortest paths between two others that pass through it, summed
 * over the pairs (Brandes 2001). Every edge has length 1. Trees that hang on the graph are counted
 * apart. If more than `samples` nodes are left, paths start from so many at random, and the scores
 * are unbiased estimates. It does not converge if a pair has over 1e590 shortest paths. */
enum status centrality_betweenness(const struct graph *graph, size_t samples, struct random *random,
                                   double *scores);
