/* Knows other shapes of a network just well enough to name them. */
#pragma once

#include "table/number.h"
#include "table/table.h"

#include <string.h>

static inline bool is_word(const char *cell) {
    double value;
    return number_parse_spelt(cell, strlen(cell), 0, &value) == NUMBER_INVALID;
}

/* Fails if the first lines of a file are those of LGL, DIMACS, TGF or a multiline adjacency list,
 * all of which can pass for a table. */
void edge_formats_refuse_lines(const char *path, const struct buffer *head);

/* Fails if the file starts as those or any other format does. */
void edge_formats_refuse_others(const struct table *table);

/* Fails if the sample, from this row on, could be a matrix. */
void edge_formats_refuse_matrix(const struct table *table, size_t row);
