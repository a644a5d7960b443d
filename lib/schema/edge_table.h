/* Edge lists: `source target`, keyed by `graph`. A row without a target is an isolated node. */
#pragma once

#include "graph/graph.h"
#include "schema/edge_layout.h"
#include "table/groups.h"

#include <stdatomic.h>

#define EDGE_OPTIONS(columns)                                                                      \
    OPTION_TEXT("source", &(columns)->source, "COL",                                               \
                "Column of the edges' first nodes, by name or, without a header, by number "       \
                "(default: source, from, ..., or the first)"),                                     \
        OPTION_TEXT("target", &(columns)->target, "COL", "Column of their second nodes"),          \
        OPTION_FLAG("header", &(columns)->header, "The first row names the columns"),              \
        OPTION_FLAG("no-header", &(columns)->no_header, "The first row is an edge"),               \
        OPTION_BY(&(columns)->by, "graph")

/* For the `input` of a tool's help. */
#define EDGE_LIST_INPUT                                                                            \
    "an edge list, with or without a header, as SNAP, KONECT, Gephi and networkx write them. A "   \
    "row without a target is an isolated node."

/* One graph of a table. Its nodes are numbered in order of first appearance. */
struct network {
    struct edges edges;  /* in file order, with their loops and repeats */
    uint32_t *label_ids; /* of each node; see network_label */
    uint32_t *rows;      /* of each edge; see network_row */
};

struct edge_table {
    struct table *table;
    struct groups groups;
    struct network *networks; /* one per group */
    struct column *source, *target;
    const char *by;
    struct edge_layout layout;
    bool told; /* the user settled what the first row is */
    atomic_size_t loops, repeats;
};

/* Opens the table. Ask `table` for any other columns, then read. */
struct edge_table *edge_table_open(const char *path, const struct edge_columns *columns);
void edge_table_read(struct edge_table *edges);

/* Builds one group's graph, on any thread, and counts the edges that it drops. */
struct graph edge_table_graph(struct edge_table *edges, size_t group, enum direction direction);

/* Says how many those were, if any. */
void edge_table_note(const struct edge_table *edges);

/* A node's id among `source->labels`, which all groups share. */
static inline uint32_t network_label(const struct network *network, uint32_t node) {
    return network->label_ids ? network->label_ids[node] : node + 1;
}

/* An edge's row of the table, for its other columns. */
static inline size_t network_row(const struct network *network, size_t edge) {
    return network->rows ? network->rows[edge] : edge;
}

/* A new array of each edge's number in another column. */
double *network_numbers(const struct network *network, const struct column *column);

/* The node with this name, or NO_NODE. With several groups it searches the network's nodes. */
uint32_t edge_table_find(const struct edge_table *edges, size_t group, const char *name);

static inline void put_node(struct output *output, const struct edge_table *edges, size_t group,
                            uint32_t node) {
    put_label(output, edges->source->labels, network_label(&edges->networks[group], node));
}

/* Writes `keys source target` rows with the nodes' numbers, and then the isolated nodes. */
void put_edges(struct output *output, const char *keys, const struct edges *edges);
