/* The models of generate.h that pair the ends of edges at random. */
#pragma once

#include "graph/graph.h"
#include "graph/recipe.h"

/* Draws the degrees, pairs the ends, and erases loops and repeats. */
enum status configuration_erased(const struct graph_recipe *recipe, struct random *random,
                                 struct edges *edges);

/* Pairs the ends, and swaps each loop and repeat away with a random edge, so every degree is exact.
 */
enum status configuration_regular(const struct graph_recipe *recipe, struct random *random,
                                  struct edges *edges);
