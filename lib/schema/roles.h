/* Column names that have a fixed role in every table. */
#pragma once

#include "table/table.h"

#define TIME_NAMES "time,day,date,week,month,year"
#define SERIES_KEYS "region,graph,run"

/* Asks for the time column: `name`, or else the first present of TIME_NAMES. NULL if it has none.
 */
struct column *roles_time(struct table *table, const char *name);

struct variables {
    size_t count;
    struct column **columns;
};

/* Asks for numeric columns: the comma-separated `names`, or else all that have no other role and
 * are not among the `keys`. Having none is an error. */
struct variables roles_variables(struct table *table, const char *names, const char *keys);
