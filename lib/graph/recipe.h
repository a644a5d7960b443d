/* What defines a random or regular graph. */
#pragma once

#include "num/random.h"

#include <stdbool.h>

enum graph_model {
    MODEL_LATTICE,
    MODEL_ERDOS_RENYI,
    MODEL_REGULAR,
    MODEL_POISSON,
    MODEL_POWERLAW,
    MODEL_POLYLOG,
    MODEL_WATTS_STROGATZ,
    MODEL_BARABASI_ALBERT,
};

/* Each model reads only its own fields. */
struct graph_recipe {
    enum graph_model model;
    uint32_t nodes;
    uint32_t side; /* of a lattice */
    bool periodic, directed;
    double degree;                   /* mean, or that of every node; out-degree if directed */
    double exponent, cutoff;         /* P(k) is proportional to k^-exponent exp(-k / cutoff) ... */
    uint32_t min_degree, max_degree; /* ... between these */
    double rewire;
    uint32_t links; /* of each new node */
};

/* Why the recipe makes no graph, or NULL if it does. */
const char *graph_recipe_fault(const struct graph_recipe *recipe);

/* P(degree) of the powerlaw and polylog models, relative to that of the least degree, which keeps
 * steep laws from underflowing. */
double graph_recipe_degree_weight(const struct graph_recipe *recipe, double degree);

/* The mean number of edges, or a little more. */
double graph_recipe_edges(const struct graph_recipe *recipe);

/* A recipe whose numbers are ranges. A `max_degree` of NaN is the root of the nodes. */
struct graph_family {
    enum graph_model model;
    bool periodic, directed;
    struct draw nodes, side, degree, exponent, cutoff, min_degree, max_degree, rewire, links;
};

struct graph_recipe graph_recipe_draw(const struct graph_family *family, struct random *random);
