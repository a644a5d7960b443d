/* A table of daily or weekly series, as the pools of forecast/pool.h. */
#pragma once

#include "forecast/pool.h"
#include "schema/series_table.h"

/* The rows in a week. Numbered rows are days, unless their column is called week. */
size_t rows_per_week(const struct clock *clock, double step);

/* Reads one column of counts, rates or proportions. Fails unless its series are daily or weekly. */
struct series_table pool_table_read(struct table *input, struct series_columns columns);

/* A prepared pool of those of `items`, one per group, that have this step. The others are empty. */
struct pool pool_table_take(const struct series_table *table, const struct series *items,
                            double step);
void pool_table_release(struct pool *pool);

/* A new array of all the vintages, as reports for weeks_correct. */
struct earlier_report *pool_table_reports(const struct vintages *vintages, size_t group_count);
