/* What a forecaster does around each origin: it makes room for the values, and writes them. */
#pragma once

#include "schema/forecast_table.h"
#include "schema/origins.h"

/* `horizon` rows of `width` values that follow the origin. */
void put_origin_forecast(struct output *output, const struct series_table *series,
                         struct origin origin, size_t horizon, size_t width, double *values);

/* Fills in such rows, on any thread. */
typedef void forecast_function(const void *context, struct origin origin, size_t horizon,
                               double *values);

struct forecast_plan {
    const struct series_table *series;
    struct origins origins;
    size_t horizon;      /* the value of --horizon */
    size_t first, width; /* the variables that are forecast */
    forecast_function *forecast;
    const void *context;
};

/* Writes the whole table, with its header, to standard output. */
void put_forecasts(struct forecast_plan plan, struct shard shard);
