/* The null model of a graph: any simple graph with its degrees, all equally likely. */
#pragma once

#include "graph/graph.h"
#include "num/random.h"

/* Tries `attempts` times to turn two random edges a-b and c-d into a-d and c-b. A swap that would
 * make a loop or a repeat is left out but counted, which keeps the limit uniform (Fosdick and
 * others 2018). The edges are undirected and distinct. Writes how many swaps were made. */
enum status rewire(struct edges *edges, size_t attempts, struct random *random, size_t *swaps);
