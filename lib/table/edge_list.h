/* Opens edge lists, which often have no header. tools/README.md gives the rules. */
#pragma once

#include "table/table.h"

/* The user's word on a file; all zero leaves everything to the file. */
struct edge_columns {
    const char *source, *target, *by;
    const char *time; /* a column that holds no nodes */
    bool header, no_header;
};

/* Without a header the columns are called 1, 2, ... A row may end just before its target.
 * `*in_doubt` is set if the first row is data only provided that its labels occur again. */
struct table *table_open_edge_list(const char *path, const struct edge_columns *columns,
                                   size_t *source_field, size_t *target_field, bool *in_doubt);
