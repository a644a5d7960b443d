/* The graphs of an edge list as sites of outbreaks, and the options that say how those begin. */
#pragma once

#include "epidemic/outbreak.h"
#include "node_choice.h"

struct outbreak_request {
    struct draw rate, r0, gamma; /* one of the first two is NaN */
    struct node_choice initial, immune;
    bool directed;
};

struct outbreak_site {
    struct graph graph;
    double branching;
    uint32_t *initial, *immune; /* the nodes that were named */
};

/* A new array with one for each graph. A request that any of them cannot meet is an error. */
struct outbreak_site *outbreak_sites(struct edge_table *edges,
                                     const struct outbreak_request *request);

/* Begins a run: draws its rates, which it returns, its first cases and its immune. */
struct disease outbreak_site_begin(const struct outbreak_site *site,
                                   const struct outbreak_request *request, struct random *random,
                                   struct outbreak *outbreak);
