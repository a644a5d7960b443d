/* Rows of any length, as matrices and adjacency lists have them. The table reader wants a header
 * and one width, so these are gathered here. */
#pragma once

#include "imported_graph.h"

enum { BLANK_CELL = 0 };

struct grid_row {
    size_t first, width; /* its `cells`, up to the last that is not blank */
    size_t line;         /* in the file, from 1 */
    size_t place;        /* the same without the comments, from 0; blank lines count */
};

/* Blank lines and comments, which start with # or %, are not rows. */
struct grid {
    const char *name;  /* of the file */
    bool whole;        /* false if more rows follow */
    size_t open_quote; /* the first line whose quote is not closed, which is no row; or 0 */
    size_t row_count, width;
    struct grid_row *rows;
    uint32_t *cells; /* ids of `texts` */
    struct labels texts;
    double *numbers; /* of each text: NaN if it is missing, and infinite if it is a word */
};

/* Splits the first rows, at tabs, semicolons, commas or runs of spaces. */
struct grid grid_split(const struct document *document, size_t most_rows);

/* BLANK_CELL beyond the end of the row. */
static inline uint32_t grid_cell(const struct grid *grid, size_t row, size_t field) {
    return field < grid->rows[row].width ? grid->cells[grid->rows[row].first + field] : BLANK_CELL;
}

static inline const char *grid_text(const struct grid *grid, size_t row, size_t field) {
    return labels_text(&grid->texts, grid_cell(grid, row, field));
}

static inline double grid_number(const struct grid *grid, size_t row, size_t field) {
    return grid->numbers[grid_cell(grid, row, field)];
}

/* Whether a cell is a whole number from `low` to `high`. */
bool grid_is_count(const struct grid *grid, size_t row, size_t field, double low, double high);

/* That number. Anything else ends the tool. */
uint32_t grid_count(const struct grid *grid, size_t row, size_t field, double low, double high);

/* A number, or NaN for a missing one. A word ends the tool. */
double grid_real(const struct grid *grid, size_t row, size_t field);
