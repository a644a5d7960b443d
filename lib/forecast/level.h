/* The weekly level of a series of counts, seen through the faults of its reporting. */
#pragma once

#include "num/series.h"
#include "num/status.h"

/* For each of `length` rows, of which `week` (7 or 1) make a week, writes the count after repairs
 * and the level: the cases per week between the report a week ago and the latest one. Both use
 * nothing later than their row.
 *
 *  - A negative count is 0, and a missing one continues the level.
 *  - Zeros after a level of 50 or more are silence for up to two weeks, and the level stands. The
 *    next report covers them, unless it is too small for that: then whole weeks count as missing.
 *  - A count far above those of the last two weeks is a backlog, and counts as their largest.
 *
 * Unless the values are `whole`, the smallest positive one so far stands for one case. */
enum status level_track(const double *reported, size_t length, size_t week, bool whole,
                        double *counts, double *levels);

/* Each coming weekday's share of a week, the day after counts[length - 1] first: the median over
 * the last five weeks of its share of count + 1, rescaled to sum to 1. It needs 7 days. */
void level_weekday_shares(const double *counts, size_t length, bool whole, double shares[static 7]);

/* How far each of those shares was off in the last eight weeks: halfway between the mean miss of
 * its weekday and that of all days. */
void level_weekday_noise(const double *counts, size_t length, bool whole,
                         const double shares[static 7], double noise[static 7]);

/* The time of the first value that is not a whole number, or infinity. Until then it is counts. */
double level_first_fraction(const struct series *series);

struct steady_growth {
    double rate;       /* the logarithm of a week's growth */
    double steadiness; /* the mean growth over its standard deviation; 0 if unknown */
};

/* Compares each of the levels of the last 4 weeks or 14 days with that a week before. */
struct steady_growth level_steady_growth(const double *levels, size_t length, size_t week);
