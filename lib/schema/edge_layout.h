/* Finds the header and the nodes of an edge list, which often has no names for its columns. */
#pragma once

#include "schema/edge_columns.h"
#include "table/table.h"

struct edge_layout {
    struct table *table;
    size_t source, target; /* fields */
    bool in_doubt;         /* the first row is data only provided that its labels occur again */
    bool may_count;        /* the first row may hold the counts of nodes and edges */
    bool two_sided;        /* sources and targets are different nodes, though numbered alike */
    size_t declared[2];    /* how many sources and targets a Matrix Market file says that it has */
};

/* Opens the table. A file that is no edge list, or whose nodes are in doubt, is refused. */
struct edge_layout edge_layout_open(const char *path, const struct edge_columns *columns);
