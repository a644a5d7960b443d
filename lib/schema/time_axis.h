/* The one time axis: rows in order of time, and the place of each on a grid of equal steps. */
#pragma once

#include "num/series.h"
#include "table/groups.h"

#define REPEAT_ADVICE "name the columns that tell such rows apart with --by, or another --time"

/* The smallest and the largest distance between neighbours. Of a single row: infinity and 0. */
struct gaps {
    double smallest, largest;
};

/* Sorts each group's rows by time, and returns a new array of their gaps. Times of day count only
 * if some group has two rows on one date; they are then added to the times. A time that is still
 * repeated is an error that ends with `advice`, unless that is NULL. */
struct gaps *time_axis_sort(const struct table *table, const struct groups *groups,
                            struct column *time, const char *advice);

/* The same for one group, whose times are taken as they are. */
struct gaps series_sort_rows(const struct table *table, const struct groups *groups, size_t group,
                             const struct column *time, const char *advice);

/* The step of a sorted group: its smallest gap, or calendar months. Infinity for a single row. */
double time_axis_step(const struct groups *groups, size_t group, const struct column *time,
                      struct gaps gaps);

/* A series without values that has a row for each step from the group's first time to its last.
 * Fails unless the group's times lie on that grid and fill a fair part of it. Afterwards
 * series_row_at finds each row's place. */
struct series time_axis_grid(const struct table *table, const struct groups *groups, size_t group,
                             const struct column *time, double step);

/* For times that may be uneven: sets `places`, by the table's rows, to each row's place from 0 in
 * its sorted group. A gap of over 1.5 usual steps leaves places free. It does so for `count` of the
 * groups, which share the usual step, and returns that. */
double time_axis_place_uneven(const struct table *table, const struct groups *groups,
                              const uint32_t *members, size_t count, const struct column *time,
                              uint32_t *places);

/* Writes a time of a series with this step, so that all are spelt alike. */
static inline void put_time_of(struct output *output, double time, bool is_date, double step) {
    if (is_date && step < 1 && fabs(time) < 1e8)
        put_date_and_clock(output, time);
    else
        put_time(output, time, is_date);
}

/* A new string for messages. */
char *time_text(double time, bool is_date);
