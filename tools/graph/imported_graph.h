/* A graph on its way through graph-import: what each format's reader makes, and how it is written.
 */
#pragma once

#include "graph/graph.h"
#include "table/output.h"

/* A whole file. `bytes` need not end in a NUL. */
struct document {
    const char *name, *bytes;
    size_t size;
};

/* A column with a cell for each edge: numbers or dates, or else texts. */
struct edge_attribute {
    const char *name;
    double *numbers;
    bool is_date;
    const char **texts;
};

enum { MOST_ATTRIBUTES = 64 };

/* All zero is a graph without nodes. Nothing in it is freed. */
struct imported_graph {
    struct edges edges;
    size_t capacity;    /* of `edges`, for imported_add */
    const char **names; /* of the nodes; NULL numbers them from 1 */
    /* Not 0 for two kinds of node whose names may coincide. Sources are then written as row-NAME
     * and targets as column-NAME. So many nodes are rows, and the columns' numbers start anew. */
    uint32_t row_nodes;
    size_t attribute_count;
    struct edge_attribute attributes[MOST_ATTRIBUTES];
};

/* Appends an edge, and its weight as the only attribute. Set `attribute_count` to 1 to keep that.
 */
void imported_add(struct imported_graph *graph, uint32_t source, uint32_t target, double weight);

/* The header's cells after any keys. */
void put_imported_header(const struct imported_graph *graph);

/* A row for each edge, and then one for each isolated node. `keys` is as for put_cells. */
void put_imported(struct output *output, const char *keys, const struct imported_graph *graph);
