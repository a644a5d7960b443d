/* Series that were revised. In a table with a column `as_of`, the vintage of a date is the latest
 * row per group and time up to that date. So a vintage may list all its rows or only those that
 * changed, and NA withdraws a value. */
#pragma once

#include "num/series.h"
#include "schema/roles.h"
#include "table/groups.h"

#define OPTION_AS_OF(target)                                                                       \
    OPTION_TEXT("as-of", target, "DATE",                                                           \
                "Of a series with a column as_of, ignore what was published later")

/* All the rows of such a table. Set the first block, of which the columns must stay readable. */
struct vintage_rows {
    const struct table *table;
    const struct column *as_of, *time;
    struct variables variables;
    double until; /* later vintages are ignored */

    size_t *starts; /* per group, and one more for the end */
    uint32_t *rows; /* by group, then as_of */
};

/* Takes over the rows of the groups, and leaves them one row per time: that of the latest vintage.
 * A time that only ignored vintages have gets missing values. */
void vintage_keep_latest(struct vintage_rows *all, struct groups *groups);

/* The vintages that reach a later time than any before them. */
struct vintages {
    size_t count;
    double *as_of, *last;
    struct series *items; /* by vintage, then group; trimmed, and perhaps empty */
    double ignored;       /* the latest as_of, if that vintage reaches no later time; else NaN */
};

/* `latest` has each group's series of the latest vintage, for its step. */
struct vintages vintages_split(const struct vintage_rows *all, const struct series *latest,
                               size_t group_count);

/* Overwrites each value of `latest` by that of the first vintage that reached its time. */
void vintages_first_reports(const struct vintages *vintages, struct series *latest,
                            size_t group_count);
