/* Ranks, and the tests and adjustments that rest on them. */
#pragma once

#include "num/status.h"

#include <stddef.h>
#include <stdint.h>

/* Benjamini and Hochberg's adjustment, over the p that are not NaN. */
enum status ranks_benjamini_hochberg(const double *p, size_t count, double *q);

/* The two-sided p of Wilcoxon's signed-rank test, by the normal approximation with ties and a
 * continuity correction. Zeros are left out. */
enum status ranks_wilcoxon(const double *differences, size_t count, double *p);

/* Writes the places of the values, from the lowest to the highest. */
enum status ranks_order(const double *values, size_t count, uint32_t *order);

/* Replaces values by their ranks from 1. Ties share their mean. */
enum status ranks_assign(double *values, size_t count);
