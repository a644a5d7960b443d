/* Private to lib/table: one block of text parsed into cells, on any thread. */
#pragma once

#include "table/label_key.h"
#include "table/reader.h"

/* Where a cell's text stands in the piece's `strings`. */
struct cell {
    uint32_t start, size;
};

union value {
    double number;
    uint64_t key; /* of a label, or SAME_LABEL */
};

enum { SAME_LABEL = 0 }; /* as in the row above */

struct piece {
    _Alignas(APART) struct splitter splitter;
    const struct table *table;
    struct buffer text;

    /* Facts of the table that every cell or row needs, kept at hand. */
    size_t width, column_count, may_end_before;
    struct column *const *column_of_field;
    const char *header;
    size_t header_size;  /* 0 without a header */
    bool starts_numeric; /* the first column holds numbers or dates, and is no key */

    size_t rows;
    struct cell *cells; /* row by row, one for each column that was asked for */
    struct buffer strings;
    union value *values;         /* column by column */
    struct spellings *spellings; /* per column */
    size_t cell_capacity, value_capacity;
    struct line_runs lines; /* counted from the start of the piece */

    /* The first fault, which is reported when the piece's turn comes. */
    char *fault;
    size_t fault_line;

    /* The row being read. */
    struct cell *row;
    size_t fields, reach;
    bool swallowed; /* a quoted cell holds what look like whole rows */
};

static inline const struct cell *piece_cell(const struct piece *piece, const struct column *column,
                                            size_t row) {
    return &piece->cells[row * piece->column_count + column->cell_index];
}

static inline union value *piece_values(const struct piece *piece, const struct column *column) {
    return piece->values + column->index * piece->rows;
}

/* Splits and converts `text`. Afterwards the splitter's `row_start` and `row_line` say how far it
 * got. */
void piece_parse(struct piece *piece, const struct table *table);

/* The last step of that: fills in `values` and `spellings`. A bad number becomes the fault. */
void piece_convert(struct piece *piece);

void piece_free(struct piece *piece);

/* How much of a bad text a message shows. */
static inline int piece_shown(size_t size) {
    return size < 60 ? (int)size : 60;
}

#define UNCLOSED_QUOTE "a quote is never closed in the row that starts '%.*s'"
