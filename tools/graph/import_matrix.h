/* Matrices whose cell in row i and column j is the weight of the edge from i to j. */
#pragma once

#include "import_grid.h"

/* The user's word on a matrix; all false leaves everything to the file. */
struct matrix_options {
    bool header, no_header, two_mode;
};

/* Takes a grid of the first rows or of all, and says yes only to what no edge list plausibly is. */
bool looks_like_matrix(const struct grid *grid);

/* A table of numbers, with or without names above and beside it. It has one kind of node if it is
 * square and any names of its rows are those of its columns. If it is symmetric too, each edge is
 * listed once. */
struct imported_graph import_matrix(const struct grid *grid, struct matrix_options options);

/* Matrix Market's coordinate and array forms. `banner` is the file's first line. */
struct imported_graph import_matrix_market(const struct grid *grid, const char *banner,
                                           bool two_mode);
