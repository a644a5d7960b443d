/* What the options say of an edge list's columns. */
#pragma once

#include <stdbool.h>

/* The user's word on a file; all zero leaves everything to the file. */
struct edge_columns {
    const char *source, *target, *by;
    const char *time; /* a column that holds no nodes */
    bool header, no_header;
};
