/* Tables of series: keys, a time, and one or more variables. */
#pragma once

#include "schema/roles.h"
#include "schema/time_axis.h"
#include "schema/vintage.h"

struct series_columns {
    const char *time, *values, *by, *as_of;
};

#define SERIES_OPTIONS(columns)                                                                    \
    OPTION_TEXT("columns", &(columns)->values, "COLS",                                             \
                "Columns of values (default: growth rates from covid-transform, else cases, else " \
                "the numeric ones): " COLUMNS_SYNTAX),                                             \
        OPTION_TIME(&(columns)->time), OPTION_BY(&(columns)->by, SERIES_KEYS),                     \
        OPTION_AS_OF(&(columns)->as_of)

/* The same for a tool that works on one column. */
#define COUNT_OPTIONS(columns)                                                                     \
    OPTION_TEXT("columns", &(columns)->values, "COL",                                              \
                "Column of values (default: cases, or the only numeric one)"),                     \
        OPTION_TIME(&(columns)->time), OPTION_BY(&(columns)->by, SERIES_KEYS),                     \
        OPTION_AS_OF(&(columns)->as_of)

/* How a table tells time. */
struct clock {
    const char *name;
    bool is_date;
    bool has_hours; /* the time of day counts */
};

struct series_table {
    struct table *table;
    struct groups groups;
    struct clock clock;
    size_t width;
    const char **names;   /* of the variables */
    struct series *items; /* per group: trimmed, with NaN also for absent rows; not to be freed */
    double **bridged;     /* per group, after series_table_bridge: the values without gaps */
    struct vintage_rows *revised; /* NULL without as_of; `items` are then the latest vintage */
    size_t *unfolded; /* after origins_unfold: each former group's first, and one for the end */
    double *as_of;    /* and each group's vintage */
};

/* Reads an open table. Without a time column, rows are numbered from 1. */
struct series_table series_table_read(struct table *table, const struct series_columns *columns);

/* The same for exactly one variable, which is `cases` if the table has that. */
struct series_table series_table_read_one(struct table *table, struct series_columns columns);

/* Fills in `bridged`, and says so if there were gaps. */
void series_table_bridge(struct series_table *series);

/* Writes `keys time value` rows. */
void put_series(struct output *output, const char *keys, const struct series *series, bool is_date);
