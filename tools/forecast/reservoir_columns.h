/* The columns in which a stored model gives its time step and its reservoir. */
#pragma once

#include "forecast/reservoir.h"
#include "table/output.h"
#include "table/table.h"

enum { ESN_MOST_NODES = 20000, RESERVOIR_COLUMNS = 9 };

void put_reservoir_names(struct output *output);
void put_reservoir(struct output *output, double step, const struct reservoir_design *design);

struct reservoir_columns {
    const struct column *items[RESERVOIR_COLUMNS];
};

struct reservoir_columns reservoir_columns_ask(struct table *table);

/* Fails unless the row's numbers are within their limits, and a long seed fits the scale. Call it
 * before the other two. */
void reservoir_columns_check(const struct reservoir_columns *columns, const struct table *table,
                             size_t row);
double reservoir_columns_step(const struct reservoir_columns *columns, size_t row);
struct reservoir_design reservoir_columns_design(const struct reservoir_columns *columns,
                                                 size_t row, size_t inputs);
