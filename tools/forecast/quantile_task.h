/* Private to the quantile_ files: what the two methods share. */
#pragma once

#include "forecast_parts.h"
#include "quantile_table.h"

enum { FEWEST_ERRORS = 3 };

struct quantile_task {
    const struct series_table *truth;
    const struct quantile_request *request;
    const struct forecast_parts *forecasts, *backtest; /* may be the same */
    uint32_t *teacher; /* per group of the forecasts, that of the backtest or NO_LABEL */
    size_t horizons;
    bool *ready; /* per forecast: it is asked for, and has enough errors before it */
    char **level_cells;
};

/* Writes a value for each level. */
void put_quantile_part(struct output *output, const struct quantile_task *task, size_t index,
                       size_t ahead, const struct part *part, const double *values);

/* Each method first takes `ready` from the forecasts that have too few errors. Its job then writes
 * the others: one forecast's with that calibration as the context, or one group's with the task. */
struct calibration *quantile_pooled_calibrate(const struct quantile_task *task);
void quantile_pooled_put(void *context, size_t index, struct output *output);

void quantile_own_check(const struct quantile_task *task);
void quantile_own_put(void *context, size_t group, struct output *output);
