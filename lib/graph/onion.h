/* The onion decomposition (Hebert-Dufresne, Grochow and Allard 2016): the k-core peeling, in which
 * all nodes that can be removed at one time form a layer. It equals networkx's onion_layers. */
#pragma once

#include "graph/graph.h"

struct onion {
    uint32_t layers;
    uint32_t *layer; /* of each node, from 1; isolated nodes are layer 1 and core 0 */
    uint32_t *core;  /* of each layer, indexed from 1 */
    uint32_t *size;  /* of each layer, indexed from 1 */
};

/* Of an undirected graph, in linear time. */
enum status onion_decompose(const struct graph *graph, struct onion *onion);
void onion_free(struct onion *onion);
