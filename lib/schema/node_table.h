/* Tables with a row per node, read beside an edge list: bins of nodes, and the times of nodes. */
#pragma once

#include "schema/edge_table.h"

struct node_table {
    struct table *table;
    const struct column *node;
    struct groups groups; /* by the edge list's keys, as far as the table has them */
    uint32_t *group_of;   /* for each graph of the edge list, or NO_LABEL */
};

/* Asks for the column of nodes: `node`, `region`, or else the first that is still free. */
struct node_table node_table_choose(struct table *table, const struct edge_table *edges);
void node_table_read(struct node_table *nodes, const struct edge_table *edges);

/* The rows that belong to one graph. */
struct node_rows {
    size_t count;
    const uint32_t *rows;
    uint32_t *nodes; /* a new array: each row's node, or NO_NODE if the graph lacks it */
};

/* Any thread may call it. */
struct node_rows node_table_rows(const struct node_table *nodes, const struct edge_table *edges,
                                 size_t graph);

/* A new array of the time at which both ends of each edge have appeared, or NaN if one never does.
 */
double *node_table_edge_times(const struct node_table *nodes, const struct column *time,
                              const struct edge_table *edges, size_t graph);
