/* Forecasts cut into parts: their rows, or whole weeks of daily rows. */
#pragma once

#include "schema/forecast_table.h"

struct forecast_parts {
    const struct forecast_table *table;
    const struct series_table *truth;
    bool weekly;
    size_t *starts; /* each forecast's first part, and one more for the end */
};

/* With `weekly`, days after a forecast's last whole week are dropped, and having none is an error.
 */
struct forecast_parts parts_split(const struct forecast_table *table,
                                  const struct series_table *truth, bool weekly);

static inline size_t parts_count(const struct forecast_parts *parts, size_t forecast) {
    return parts->starts[forecast + 1] - parts->starts[forecast];
}

/* The time step of the forecast's series. */
double parts_step(const struct forecast_parts *parts, size_t forecast);

struct part {
    double time, days, value;
    const uint32_t *rows;
    size_t count;
};

/* `ahead` counts from 0. */
struct part parts_at(const struct forecast_parts *parts, size_t forecast, size_t ahead);

/* NaN if it is not known. */
double parts_truth(const struct forecast_parts *parts, size_t forecast, const struct part *part);
