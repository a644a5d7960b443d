/* The weights of an edge list, such as the durations of contacts. */
#pragma once

#include "graph/weights.h"
#include "schema/edge_table.h"

#define OPTION_WEIGHT(target)                                                                      \
    OPTION_TEXT("weight", target, "COL",                                                           \
                "Column of the edges' weights, or rows for 1 in every row; the rows of a pair "    \
                "add up")

struct weight_table {
    bool given;
    const struct column *column; /* NULL if every row counts 1 */
};

/* Reads the edge list with the weights that --weight names; `name` is NULL for none. A weight that
 * is missing or negative is an error. */
struct weight_table weight_table_read(struct edge_table *edges, const char *name);

/* edge_table_graph, with any weights. The caller frees both. */
struct weighted_graph weight_table_graph(struct weight_table weights, struct edge_table *edges,
                                         size_t group, bool directed);

/* A new array of those for all groups, built on threads. It notes the edges that were merged. */
struct weighted_graph *weight_table_graphs(struct weight_table weights, struct edge_table *edges,
                                           bool directed);
