/* Tables of growth rates, to and from bridged series of counts. Both write to standard output. */
#pragma once

#include "cases/transform.h"
#include "schema/forecast_table.h"

/* A row for each time that has a window of counts before it. */
void put_growth(const struct series_table *counts, const struct transform *transform,
                struct shard shard);

/* Reads an open table of forecast or observed growth rates, and writes it with counts instead. */
void put_inverted_growth(struct table *table, const char *by, const struct series_table *counts,
                         struct shard shard);
