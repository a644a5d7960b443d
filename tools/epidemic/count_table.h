/* Tables of an outbreak's counts: keys, a time that may be uneven, and any of S, I, R and new. */
#pragma once

#include "epidemic/sir_problem.h"
#include "schema/running_totals.h"
#include "schema/series_table.h"

struct count_request {
    const char *names[SIR_COLUMNS];
    const char *time, *by, *population, *from, *to, *start_time;
    struct sweep weights;
    bool
        averages_population; /* over the rows, where it is S + I + R; else the first row gives it */
};

#define SIR_COUNT_OPTIONS(request)                                                                 \
    OPTION_TEXT("susceptible", &(request)->names[SIR_SUSCEPTIBLE], "COL", "Column of S"),          \
        OPTION_TEXT("infected", &(request)->names[SIR_INFECTED], "COL", "Column of I"),            \
        OPTION_TEXT("recovered", &(request)->names[SIR_RECOVERED], "COL", "Column of R"),          \
        OPTION_TEXT("new", &(request)->names[SIR_NEW], "COL", "Column of new cases"),              \
        OPTION_SWEEP("weights", &(request)->weights, 0, 1e12,                                      \
                     "Of the squared errors of S, I, R and new cases, or of just the columns in "  \
                     "use (default 1,2,1,1; 1 for a single column). The filter heeds only a 0"),   \
        OPTION_TEXT("population", &(request)->population, "N|FILE",                                \
                    "A number, or a table of keys and population (default: the column "            \
                    "population, or S + I + R)"),                                                  \
        OPTION_TEXT("from", &(request)->from, "TIME", "First time to fit"),                        \
        OPTION_TEXT("to", &(request)->to, "TIME", "Last time to fit"),                             \
        OPTION_TEXT("start-time", &(request)->start_time, "TIME",                                  \
                    "When the model starts (default: the first row with cases)"),                  \
        OPTION_INCIDENT, OPTION_TIME(&(request)->time), OPTION_BY(&(request)->by, SERIES_KEYS)

struct count_table {
    struct table *table;
    struct groups groups;
    struct clock clock;
    struct column *time;                       /* NULL if the rows are numbered */
    struct gaps *gaps;                         /* of each group's times */
    const struct column *columns[SIR_COLUMNS]; /* NULL where absent */
    double weights[SIR_COLUMNS];
    double *populations; /* per group */
    bool *sums_vary;     /* per group: its population is the mean of unequal sums */
    double from, to, start_time;
};

/* Reads the named columns, or else those with the usual names. */
struct count_table count_table_read(const char *path, const struct count_request *request);

/* A group's rows up to --to, as a new array, without the `blank` ones that hold no count. Each
 * row's new cases are those since the row before, blank or not. Any thread may call it. */
struct sir_row *count_table_rows(const struct count_table *counts, size_t group, size_t *length,
                                 size_t *blank);
