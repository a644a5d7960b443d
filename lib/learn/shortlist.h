/* Near neighbours among rows of many columns, where a tree prunes nothing: every pair is compared,
 * as one single-precision matrix product. Rows whose distances agree to about six digits of the
 * data's extent may be swapped. */
#pragma once

#include "learn/rows.h"

/* Reports the share of some work that is done. It may be called from any thread. */
typedef void progress_function(double share);

/* Writes, for each of the centred rows, `wanted` others in no order. `wanted` is below the count.
 * `progress` may be NULL, and gets 0 to `progress_scale`. */
enum status shortlist_neighbors(const struct rows *rows, size_t wanted, uint32_t *neighbors,
                                progress_function *progress, double progress_scale);
