/* Random and regular graphs without loops or repeats, in time and memory linear in the edges. */
#pragma once

#include "graph/graph.h"
#include "graph/recipe.h"

enum status graph_generate(const struct graph_recipe *recipe, struct random *random,
                           struct edges *edges);
