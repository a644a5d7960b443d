/* Tables of series: keys, a time, and one or more variables. */
#pragma once

#include "num/series.h"
#include "schema/roles.h"
#include "table/groups.h"

struct series_columns {
    const char *time, *values, *by;
};

#define OPTION_TIME(target)                                                                        \
    OPTION_TEXT("time", target, "COL",                                                             \
                "Column of times, or none to number the rows (default: the first of " TIME_NAMES   \
                ")")

#define SERIES_OPTIONS(columns)                                                                    \
    OPTION_TEXT("columns", &(columns)->values, "COLS",                                             \
                "Columns of values (default: growth rates from covid-transform, else cases, else " \
                "the numeric ones)"),                                                              \
        OPTION_TIME(&(columns)->time), OPTION_BY(&(columns)->by, SERIES_KEYS)

/* The same for a tool that works on one column. */
#define COUNT_OPTIONS(columns)                                                                     \
    OPTION_TEXT("columns", &(columns)->values, "COL",                                              \
                "Column of values (default: cases, or the only numeric one)"),                     \
        OPTION_TIME(&(columns)->time), OPTION_BY(&(columns)->by, SERIES_KEYS)

/* How a table tells time. */
struct clock {
    const char *name;
    bool is_date;
};

struct series_table {
    struct table *table;
    struct groups groups;
    struct clock clock;
    size_t width;
    const char **names;   /* of the variables */
    struct series *items; /* per group: trimmed, with NaN also for absent rows */
    double **bridged;     /* per group, after series_table_bridge: the values without gaps */
};

/* Reads an open table. Without a time column, rows are numbered from 1. */
struct series_table series_table_read(struct table *table, const struct series_columns *columns);

/* The same for exactly one variable, which is `cases` if the table has that. */
struct series_table series_table_read_one(struct table *table, struct series_columns columns);

/* Fills in `bridged`, and says so if there were gaps. */
void series_table_bridge(struct series_table *series);

/* Sorts a group's rows by time, and fails if a time is repeated. The message ends with `advice`. */
void series_sort_rows(const struct table *table, const struct groups *groups, size_t group,
                      const struct column *time, const char *advice);

/* A new string for messages. */
char *time_text(double time, bool is_date);

/* Writes `keys time value` rows. */
void put_series(struct output *output, const char *keys, const struct series *series, bool is_date);
