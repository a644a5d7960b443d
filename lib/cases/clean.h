/* Turns reported counts into new cases. Every series here has one variable and dates for times. */
#pragma once

#include "num/series.h"
#include "num/status.h"

/* As reported, a count may be NaN for a blank cell, or one of these. */
#define COUNT_ABSENT INFINITY        /* the file has no row for that date */
#define COUNT_SUPPRESSED (-INFINITY) /* a mark such as <5 stands in its place */

struct changes {
    size_t falls, rises;
};

/* Adds the changes between a series' successive values. New cases fall often; totals seldom do. */
void clean_count_changes(const struct series *series, struct changes *changes);

/* The first row that has this value, which may be NaN, or else the length. */
size_t clean_find(const struct series *series, double value);

/* Replaces one value, which may be NaN, by another, and returns how often. */
size_t clean_replace(struct series *series, double from, double to);

/* Whether no value has a fraction. */
bool clean_is_whole(const struct series *series);

/* The negative value that stands for a missing count, or NaN. A long run of nines, such as -9999,
 * is such a code. So are -999, and -99, -9 and -1 if they recur, where no other value is negative.
 */
double clean_find_code(const struct series *items, size_t count);

/* Adds rows of `fill` so that the series reaches as far toward `first` and `last` as its grid
 * allows. It reallocates the values. */
enum status clean_widen(struct series *series, double first, double last, double fill);

/* Whether these series plainly leave out their zeros between `first` and `last`: no count is 0 but
 * some are 1, and most of those beside a run of absent rows are at most SMALL_COUNT. */
enum { SMALL_COUNT = 4 };
bool clean_omits_zeros(const struct series *items, size_t count, double first, double last);

enum negative_rule { NEGATIVE_ZERO, NEGATIVE_SPREAD, NEGATIVE_KEEP };

/* Spreading shrinks the earlier days in proportion, keeping whole numbers whole; what they cannot
 * cover is taken from the next days. */
void clean_negatives(struct series *series, enum negative_rule rule);
