/* Turns tables of forecasts into tables of quantiles: `keys origin horizon time days quantile
 * value`. */
#pragma once

#include "schema/forecast_table.h"

enum quantile_method {
    QUANTILE_POOLED, /* forecast/interval.h */
    QUANTILE_OWN,    /* plus or minus the group's own past errors, all of them */
};

struct quantile_request {
    enum quantile_method method;
    struct sweep levels; /* rising */
    const char *origins;
    bool weekly;     /* sum daily rows into weeks first */
    bool or_nothing; /* too few errors are no fault */
};

/* Writes quantiles of `forecasts` from the errors that `backtest`, which may be the same table, had
 * shown by each origin. Fails if no forecast has enough of them. */
void put_quantiles(const struct forecast_table *forecasts, const struct forecast_table *backtest,
                   const struct series_table *truth, const struct quantile_request *request);
