/* Classical tests and adjustments. */
#pragma once

#include "num/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Benjamini and Hochberg's adjustment, over the p that are not NaN. */
enum status significance_adjust(const double *p, size_t count, double *q);

/* The two-sided p of Wilcoxon's signed-rank test, by the normal approximation with ties and a
 * continuity correction. Zeros are left out. */
enum status significance_wilcoxon(const double *differences, size_t count, double *p);

/* Writes the places of the values, from the lowest to the highest. */
enum status significance_order(const double *values, size_t count, uint32_t *order);

/* Replaces values by their ranks from 1. Ties share their mean. */
enum status significance_rank(double *values, size_t count);

/* Whether two columns of ranks out of `highest` look related, at about the 2% level: by their
 * correlation, or by a chi-squared test on a grid, which also sees curved relations. `worth` is
 * what a row counts for, 1 if rows are independent. */
bool significance_related(const double *one, const double *other, size_t count, size_t highest,
                          double worth);
