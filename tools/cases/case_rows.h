/* Which rows of a file of counts are used, and which columns tell them apart. */
#pragma once

#include "table/groups.h"

struct case_rows {
    struct table *table;
    struct column *date;        /* all alike if the dates head the columns */
    const struct column *as_of; /* or NULL */
    /* The keys are the region's columns and then the strata. Each group's rows are in order of
     * date, and then of vintage. */
    struct groups groups;
    size_t region_keys;

    size_t condition_count, candidate_count;
    struct condition {
        const struct column *column;
        const char *value;
    } * conditions;
    struct column **candidates; /* for strata */
    bool strata_given;
    bool *used; /* per row, or NULL for all */
};

/* Asks for the columns of the region, of --where and of possible strata. Ask for the others first.
 */
void case_rows_ask(struct case_rows *rows, const char *region, const char *where,
                   const char *strata, bool may_have_strata);

/* After reading: leaves out the rows that --where does not pick or that have no date, with notes.
 */
void case_rows_select(struct case_rows *rows);

/* Groups the selected rows by region. With `rows_may_repeat`, as in a line list, a region may have
 * any number of rows for a date. */
void case_rows_group(struct case_rows *rows, bool rows_may_repeat);

/* Where a region has several rows for a date, splits it by the fewest columns that tell them apart.
 * Fails if one of those names different measures or, with `must_differ`, if none does. */
void case_rows_split(struct case_rows *rows, bool must_differ);
