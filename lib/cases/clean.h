/* Turns reported counts into new cases. Every series here has one variable and dates for times. */
#pragma once

#include "num/series.h"
#include "num/status.h"

struct changes {
    size_t falls, rises;
};

/* Adds the changes between a series' successive values. New cases fall often; totals seldom do. */
void clean_count_changes(const struct series *series, struct changes *changes);

/* Whether the first of these totals is over 100, and more than four weeks add at the pace that
 * follows it: so it was not 0 just before. */
bool clean_starts_under_way(const struct series *totals);

/* Replaces running totals by their differences. The series then starts a step after `first_date`,
 * the first of its file: a region that enters later had 0. A missing total is carried forward, and
 * `*carried` grows by the number of those. */
enum status clean_difference(struct series *series, double first_date, size_t *carried);

/* Sets the missing values of a trimmed series to 0, and returns how many there were. */
size_t clean_fill_zeros(struct series *series);

/* Sums series of one grid into a new one. The sum of the parts of a region covers every date that
 * any part has; otherwise it is known only where all are. */
enum status clean_sum(const struct series *items, size_t count, bool parts, struct series *sum);

enum negative_rule { NEGATIVE_ZERO, NEGATIVE_SPREAD, NEGATIVE_KEEP };

/* Applies the rule and returns the number of negative counts. Spreading shrinks the earlier days in
 * proportion, keeping whole numbers whole; what they cannot cover is taken from the next days. */
size_t clean_negatives(struct series *series, enum negative_rule rule);
