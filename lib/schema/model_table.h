/* What all tables of models share: a `format` cell in each row, and vectors in single cells. */
#pragma once

#include "table/table.h"

/* Asks for the `format` column. It fails at once if the first row is of another format, since that
 * may have other columns. */
const struct column *model_format_column(struct table *table, const char *format);

/* Fails, naming both formats, unless the row has this one. */
void model_check_format(const struct table *table, const struct column *column, size_t row,
                        const char *format);

/* Reads a COLUMN_TEXT cell of exactly `count` numbers, or fails. Any thread may call it. */
void model_read_vector(const struct table *table, const struct column *column, size_t row,
                       double *values, size_t count);

/* A COLUMN_NUMBER cell, which must lie within the limits. */
double model_read_number(const struct table *table, const struct column *column, size_t row,
                         double low, double high);
