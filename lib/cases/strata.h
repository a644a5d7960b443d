/* Sums of the parts of a whole, such as ages, counties or countries, that count no case twice. */
#pragma once

#include "cases/clean.h"

/* Widens series of one grid to a common span, with COUNT_ABSENT. The others here need that. */
enum status strata_align(struct series *parts, size_t count);

/* The sum of the counts that a part has. */
double strata_cases(const struct series *part);

/* The part that is the sum of the others wherever it has a count, or `count` if there is none. At
 * least two others must have cases, and together FEWEST_CASES. A published total may hold some
 * cases that no part has, so it may be off by the share `tolerance`, if three others or
 * FEWEST_DATES show that. It must be five times nearer to their sum than to any one of them, since
 * one of two equal halves is no total. */
enum { FEWEST_CASES = 10, FEWEST_DATES = 3 };
#define TOTAL_SURELY 0.01
#define TOTAL_PERHAPS 0.05
size_t strata_find_total(const struct series *parts, size_t count, double tolerance);

/* Among running totals, finds the dates on which cases move between parts as the rows of one stop
 * or start. There the plain sum of the rows does not fall, and rises by nearer to the usual than
 * under STRATA_TOTALS. The part then gets a total of 0 for the time without rows, so that the sum
 * counts its cases once. Returns the number of such dates, and the first in `first_row`. */
size_t strata_settle_moves(struct series *parts, size_t count, size_t *first_row);

enum strata_rule {
    /* The sum is missing where a part is. A part without a row adds nothing if it leaves out its
     * zeros, or if it begins or ends over LONGEST_DELAY rows from the others. */
    STRATA_NEW,
    /* Each part's total is carried forward. One that enters under way adds only its later rises. */
    STRATA_TOTALS,
    /* The sum is missing unless all have a count. */
    STRATA_STRICT,
};
enum { LONGEST_DELAY = 7 };

/* Sums one or more parts into a new series. It is NaN on a date for which none has a row. */
enum status strata_sum(const struct series *parts, size_t count, enum strata_rule rule,
                       struct series *sum);
