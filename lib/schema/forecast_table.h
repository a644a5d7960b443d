/* Tables of forecasts: `keys origin horizon time days values`. `origin` is the last observed time,
 * and a value covers the `days` units of time that end at its own. */
#pragma once

#include "schema/series_table.h"

void put_forecast_header(struct output *output, const struct groups *groups,
                         const struct clock *clock, const char *const *names, size_t width);

/* Writes one forecast. Its `start` is the origin, and its first values lie one step later. */
void put_forecast(struct output *output, const char *keys, const struct series *forecast,
                  bool is_date);

/* The cells of a row before its values. */
void put_forecast_start(struct output *output, const char *keys, double origin, size_t horizon,
                        double time, double days, bool is_date);

/* The rows of one group and origin. */
struct forecast {
    size_t group;
    double origin;
    const uint32_t *rows; /* of the table, by time; of quantiles, the medians */
    size_t length;
    size_t levels;                 /* of quantiles at each time, or 0 */
    const uint32_t *quantile_rows; /* by time, then level */
};

/* Forecasts of one variable, read beside the series that they continue. */
struct forecast_table {
    struct table *table;
    struct groups groups;
    const struct column *time, *value;
    const struct column *days;     /* NULL if absent: each row then covers one step of the series */
    const struct column *quantile; /* NULL if absent */
    size_t count;
    struct forecast *items; /* by group, then origin */
    size_t *starts;         /* each group's first item, and one more for the end */
    uint32_t *series_of;    /* each group's series, or NO_LABEL */
    uint32_t *medians;      /* holds the `rows` of quantile forecasts */
};

/* Reads the column `value` of an open table. One without `origin` is an error, unless `or_series`
 * lets each group count as one forecast from the step before its first row. Without `series`, the
 * times are dates.  */
struct forecast_table forecast_table_read(struct table *table, const char *value, const char *by,
                                          const struct series_table *series, bool or_series);

/* Reads the series that goes with a table of forecasts, which may have more keys than it has. */
struct series_table forecast_companion_read(const char *path, struct series_columns columns);

/* The truth over the days that a row covers. False if they lie outside the series. */
bool forecast_truth(const struct forecast_table *forecasts, uint32_t row,
                    const struct series *truth, double *sum);
