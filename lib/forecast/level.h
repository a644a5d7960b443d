/* The weekly level of a series of counts, seen through the faults of its reporting. */
#pragma once

#include "num/status.h"

#include <stddef.h>

/* For each of `length` rows, of which `week` (7 or 1) make a week, writes the count after repairs
 * and the level: the cases per week between the report a week ago and the latest one. Both use
 * nothing later than their row.
 *
 *  - A negative count is 0, and a missing one continues the level.
 *  - Zeros after a level of 50 or more are silence for up to two weeks, and the level stands. The
 *    next report covers them, unless it is too small for that: then whole weeks count as missing.
 *  - A count far above those of the last two weeks is a backlog, and counts as their largest. */
enum status level_track(const double *reported, size_t length, size_t week, double *counts,
                        double *levels);

/* Each coming weekday's share of a week, the day after counts[length - 1] first: the median over
 * the last five weeks of its share of count + 1, rescaled to sum to 1. It needs 7 days. */
void level_weekday_shares(const double *counts, size_t length, double shares[static 7]);
