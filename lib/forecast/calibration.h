/* Takes the rules of interval.h through a backtest in order of time, so that each forecast's
 * quantiles rest on the errors that were known at its origin. */
#pragma once

#include "num/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FEWEST_ERRORS = 3 };

#define NO_REGION UINT32_MAX

/* One row of a forecast. Its truth is NaN if unknown, and is known from its `time` on. */
struct issued_row {
    double time, value, truth;
};

struct issued {
    double origin;
    double week;     /* the length of a week, in the units of the times */
    double spacing;  /* the time since the region's origin before */
    double unit;     /* what stands for one case: 1 for counts */
    uint32_t region; /* of the backtest, whose errors are this forecast's own; or NO_REGION */
    uint32_t length;
    struct issued_row *rows; /* inside the set's `rows` */
};

struct issued_set {
    size_t count;
    struct issued *items; /* by region, then origin */
    size_t row_count;
    struct issued_row *rows;
};

/* Intervals from the errors of all regions. Set the first block, and leave the rest zero. */
struct calibration {
    const struct issued_set *forecasts, *backtest; /* may be the same */
    size_t regions, horizons;                      /* the most that either has */
    size_t level_count;
    const double *levels;

    double ready_from; /* the first origin with FEWEST_ERRORS before it, or infinity */
    float *scales;     /* per row of the forecasts */
    uint32_t *dates;   /* per forecast, the number of its origin among all origins */
    double *reaches;   /* per such origin, horizon and level, from interval_reach */
};

/* Fills in the second block, which calibration_free releases also after a failure. */
enum status calibration_run(struct calibration *calibration);
void calibration_free(struct calibration *calibration);

/* Writes a value per level for one row, from 0, of one of the forecasts. */
void calibration_quantiles(const struct calibration *calibration, size_t forecast, size_t ahead,
                           double *values);

/* The sizes of one region's errors at one horizon. Start with room in `sizes`, which the caller
 * owns, and with the region's forecasts from `next` to before `end`. */
struct own_errors {
    double *sizes;
    size_t room;
    const struct issued *next, *end;
    size_t count, sorted;
};

/* Takes in the errors that were known by `now`, until the room is full. */
void own_errors_learn(struct own_errors *errors, size_t ahead, double now);

/* Writes the forecast plus or minus those errors, at each level. It needs at least one error. */
enum status own_errors_quantiles(struct own_errors *errors, double forecast, const double *levels,
                                 size_t count, double *values);
