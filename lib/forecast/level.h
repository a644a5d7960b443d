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

/* Those shares hold the trend of their weeks too. This is its size: the median logarithm of a
 * week's growth, or with only one week the trusted part of level_own_trend. */
double level_past_growth(const double *counts, size_t length, bool whole);

/* The shares of a week that grows by so much more. */
void level_tilt_shares(const double shares[static 7], double growth, double tilted[static 7]);

/* How far each weekday's share was off in the last eight weeks: halfway between the mean miss of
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

struct own_trend {
    double rate;  /* the logarithm of a week's growth, at most STEEPEST_TREND either way */
    double trust; /* 1 - (its standard error / rate)^2, at least 0 */
};

enum { TREND_DAYS = 14, TREND_WEEKS = 4, STEEPEST_TREND = 3 };
#define USUAL_SCATTER 0.2

/* Fits an exponential to the counts of the last TREND_DAYS or TREND_WEEKS, by quasi-Poisson
 * regression. Beside their own relative scatter, USUAL_SCATTER counts as one more row. */
struct own_trend level_own_trend(const double *counts, size_t length, size_t week, bool whole);
