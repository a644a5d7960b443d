/* A column gets its role from its name or from an option. */
#pragma once

#include "schema/ids.h"
#include "schema/time_column.h"

#define SERIES_KEYS "region,graph,run"

/* For the help of an option that roles_variables reads. */
#define COLUMNS_SYNTAX                                                                             \
    "names, ranges such as a:f, patterns such as 'x*', and -name to leave one out"

struct variables {
    size_t count;
    struct column **columns;
    bool noted; /* a note has said which they are */
};

/* Asks for numeric columns: those that the comma-separated `names` pick, or else all that have no
 * other role, are no ids and are not among the `keys`. Having none is an error. If it chooses, and
 * leaves columns without a role, a note says what it took. */
struct variables roles_variables(struct table *table, const char *names, const char *keys);

/* The same, but without `names` it takes the column `usual` alone, if the table has it. */
struct variables roles_variables_or(struct table *table, const char *names, const char *usual,
                                    const char *keys);

/* A new string for notes, such as "3 columns: x, y, z". */
char *variables_describe(const struct variables *variables);

/* After reading: fails if the first or the last row is the sum of the others in every variable,
 * whatever it is called. It is for tables without a time. */
void variables_refuse_totals(const struct table *table, const struct variables *variables);
