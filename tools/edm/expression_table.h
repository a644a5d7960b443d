/* Expression tables have a row for each gene and a column for each cell, which is the other way
 * round from every table of ours. */
#pragma once

#include "table/table.h"

enum expression_layout { EXPRESSION_NO, EXPRESSION_UNSURE, EXPRESSION_YES };

/* A table of named rows with this many columns or more may lie either way round. */
enum { EXPRESSION_WIDE = 50 };

/* Whether the first column can name genes: it holds text, or its own name says so. */
bool expression_has_names(const struct table *table);

/* Whether the rows are genes, from the header and the first rows. The rows must have names. Then a
 * `target`, if there is one, settles it by being the name of a column or not. Failing that, the
 * name of the first column does, or columns that are named like cells. */
enum expression_layout expression_layout(const struct table *table, const char *target);
