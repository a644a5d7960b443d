/* The layouts in which case counts are published, known by their column names. */
#pragma once

#include "table/table.h"

enum count_kind { COUNTS_UNKNOWN, COUNTS_NEW, COUNTS_CUMULATIVE };

/* The user's word on a file. NULL and COUNTS_UNKNOWN leave things to its layout. */
struct case_columns {
    const char *date, *region, *value;
    enum count_kind kind;
    bool wide; /* a column per region */
};

struct case_layout {
    const char *publisher;       /* NULL if the layout is not a known one */
    struct case_columns columns; /* `region` may be a list, or NULL for one region */
    bool by_date;                /* the counts stand in columns headed by dates */
    const char *totals;          /* regions that are sums of others */
};

/* Fails for a file that does not hold case counts, or whose columns must be named. */
struct case_layout case_layout_find(const struct table *table, const struct case_columns *given);
