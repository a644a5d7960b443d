/* FluSight's categories of how far a week's count lies from that of the last observed week. */
#pragma once

#include <stddef.h>

/* Large decrease, decrease, stable, increase, large increase. */
enum { RATE_CATEGORIES = 5 };

/* A change of fewer cases is always stable. */
enum { FEWEST_CHANGED = 10 };

/* Writes the chance of each, from two or more quantiles of counts that do not fall. A change is
 * stable under `stable` cases, and large from `large` on. Between and beyond the quantiles, the log
 * odds are taken to be straight in (count + 1)^(1/8), as those of pooled.h nearly are. */
void rate_change_chances(const double *levels, const double *values, size_t count, double last_week,
                         double stable, double large, double chances[static RATE_CATEGORIES]);
