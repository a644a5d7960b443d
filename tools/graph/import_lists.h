/* Formats with a row for each node and its neighbours. Each looks_like_ function takes a grid of
 * the first rows or of all, and says yes only to what no edge list plausibly is. */
#pragma once

#include "import_grid.h"

/* A node and then its neighbours, as networkx's write_adjlist has them. */
bool looks_like_adjacency(const struct grid *grid);
struct imported_graph import_adjacency(const struct grid *grid);

/* `nodes edges [format [constraints]]`, and then line i has the neighbours of node i. */
bool looks_like_metis(const struct grid *grid);
struct imported_graph import_metis(const struct grid *grid);
