/* A series on a regular grid of times. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

struct series {
    double start, step; /* row i is i steps after start; dates are days since 1970-01-01 */
    size_t length;      /* rows */
    size_t width;       /* variables */
    double *values;     /* row by row, NaN where missing */
};

/* A step of exactly so many times this mean month stands for calendar months. */
#define CALENDAR_MONTH 30.436875

static inline bool step_is_months(double step) {
    return step >= CALENDAR_MONTH && step == CALENDAR_MONTH * round(step / CALENDAR_MONTH);
}

/* For such a step: the time so many steps after `start`, and the steps from `start` to a time's
 * month. Outside the years 1 to 9999 months have their mean length. */
double months_after(double start, double step, double steps);
double months_between(double start, double step, double time);

static inline double steps_after(double start, double step, double steps) {
    return step_is_months(step) ? months_after(start, step, steps) : start + steps * step;
}

static inline double steps_between(double start, double step, double time) {
    return step_is_months(step) ? months_between(start, step, time) : (time - start) / step;
}

static inline double series_time(const struct series *series, size_t row) {
    return steps_after(series->start, series->step, (double)row);
}

/* The row at this time, which may lie outside the series. False if the time is off the grid. */
static inline bool series_row_at(const struct series *series, double time, ptrdiff_t *row) {
    /* Times such as 0.33, 0.67, 1 are rounded in files. */
    const double tolerance = step_is_months(series->step) ? 0 : 0.1;
    const double position = steps_between(series->start, series->step, time);
    if (!(fabs(position) < 1e15))
        return false;
    *row = (ptrdiff_t)(position + copysign(0.5, position));
    return fabs(position - (double)*row) <= tolerance;
}

/* Whether a row has all its values. */
bool series_is_observed(const struct series *series, size_t row);

/* Whether all rows have. */
bool series_is_complete(const struct series *series);

/* The first row at which a variable is below 0, or the length. */
size_t series_first_negative(const struct series *series, size_t variable);

/* When the running total of one variable first passes the limit, or NaN. */
double series_passing_time(const struct series *cases, double limit);

/* Drops the rows before the first and after the last observed one. */
void series_trim(struct series *series);

/* Writes the values of a trimmed series to `bridged`, with straight lines across the gaps, and
 * returns how many it filled in. Up to any observed row, the result uses nothing later. */
size_t series_bridge(const struct series *series, double *bridged);
