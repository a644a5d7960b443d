/* Measures of directed graphs (Alexander 2021, chapter 2). */
#pragma once

#include "graph/graph.h"

/* Writes each node's strong component, numbered so that edges never lead to a higher one. */
enum status directed_components(const struct graph *forward, uint32_t *component, uint32_t *count);

/* Counts of nodes. Among equally large strong components, that of the lowest node is the giant. */
struct bow_tie {
    uint32_t strong; /* the largest strong component */
    uint32_t in;     /* those that reach it, its own included */
    uint32_t out;    /* those that it reaches, its own included */
    uint32_t whole;  /* the union of the two */
};

enum status directed_bow_tie(const struct graph *forward, const struct graph *backward,
                             struct bow_tie *bow_tie);

/* Pearson's correlation, over the edges, of the source's in-degree with the target's out-degree.
 * NaN if either is constant. With one undirected graph for both it is Newman's assortativity. */
double graph_assortativity(const struct graph *forward, const struct graph *backward);
