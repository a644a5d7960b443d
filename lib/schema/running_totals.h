/* Tools that need new cases refuse running totals, and name covid-clean. */
#pragma once

#include "cli/options.h"
#include "num/series.h"
#include "table/table.h"

/* Such a tool has this option, which turns both checks off. */
#define OPTION_INCIDENT                                                                            \
    OPTION_FLAG("incident", &(bool){false},                                                        \
                "The counts are new cases, even if they look like running totals")

/* Fails if the header is that of a publisher of running totals. Call it before reading. */
void running_totals_refuse_layout(const struct table *table);

/* In published files at most 6% of the changes of totals are falls. */
enum { TOTALS_FEWEST_ROWS = 60, TOTALS_FEWEST_RISES = 10, TOTALS_MOST_FALLS_PERCENT = 6 };

/* Of new cases at least 38% are, so a column whose name says "cumulative" is allowed more. */
enum { NAMED_MOST_FALLS_PERCENT = 20 };

/* Fails if these series of one variable, from the column `name`, almost never fall. A young
 * outbreak does not fall either, so those under TOTALS_FEWEST_ROWS are judged only if the name says
 * that they are totals. */
void running_totals_refuse(const struct table *table, const char *name, const struct series *items,
                           size_t count);
