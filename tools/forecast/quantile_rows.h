/* What the tools that write or read quantiles share. */
#pragma once

#include "schema/forecast_table.h"

#define HUB_LEVELS "0.01,0.025,0.05:0.95:0.05,0.975,0.99"

#define OPTION_LEVELS(target)                                                                      \
    OPTION_SWEEP("levels", target, 1e-6, 1 - 1e-6, "Levels of the quantiles")

/* Quantiles of counts have fractions too. So those of rates and proportions get a last column of
 * this name, which is 1 where the values must not be rounded. */
#define FRACTIONS_COLUMN "fractions"

/* The rows of one forecast and horizon, which differ only in a level, or a sample, and its value.
 */
struct quantile_rows {
    size_t count;
    char **cells;   /* per row, the level */
    bool is_marked; /* the table has FRACTIONS_COLUMN */
};

/* Exits as bad usage unless the levels rise. */
struct quantile_rows quantile_rows_create(const double *levels, size_t count);

/* Each row starts with the cells in `start`, which is then emptied. */
void put_quantile_rows(struct output *output, const struct quantile_rows *rows,
                       struct output *start, const double *values, bool whole);

/* One row ahead of a forecast with quantiles, on arrays. All zero is empty; free `levels`. */
struct quantile_set {
    size_t count, capacity;
    double *levels, *values; /* `values` has room for simd_padded(count + 2) */
};

void quantile_set_fill(struct quantile_set *set, const struct forecast_table *table,
                       const struct forecast *forecast, size_t ahead);

/* The column of values: that of the truth, where cases and value stand for each other. Without a
 * truth, cases or else the last one. */
const char *forecast_value_name(const struct table *table, const char *truth_name);
