/* The layouts in which case counts are published, known by their column names. */
#pragma once

#include "schema/words.h"
#include "table/table.h"

enum count_kind { COUNTS_UNKNOWN, COUNTS_NEW, COUNTS_CUMULATIVE };
enum period { PER_UNSET = -1, PER_DAY, PER_WEEK, PER_MONTH };

/* The user's word on a file. NULL and COUNTS_UNKNOWN leave things to its layout. */
struct case_columns {
    const char *date, *region, *value, *strata, *where;
    enum count_kind kind;
    bool wide;       /* a column per region */
    bool line_list;  /* a row per case */
    bool week_start; /* a week is dated by its first day */
    enum period per; /* of a line list */
};

struct case_layout {
    const char *publisher;       /* NULL if the layout is not a known one */
    struct case_columns columns; /* `date` and `region` may be lists, or NULL */
    bool by_date;                /* the counts stand in columns headed by dates */
    bool mmwr;                   /* weeks run from Sunday to Saturday */
    bool first_days;             /* by its name, the column of dates has the start of each period */
    const char *as_of;           /* the column of vintages, or NULL */
    const char *totals;          /* patterns of the regions that are sums of others */
};

/* Fails for a file that does not hold case counts, or whose columns must be named. */
struct case_layout case_layout_find(const struct table *table, const struct case_columns *given);
