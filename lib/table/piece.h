/* Private to lib/table: one block of text parsed into cells, on any thread. */
#pragma once

#include "table/reader.h"

struct cell {
    union {
        double number;
        uint64_t key; /* of a label */
    };
    uint32_t start; /* in the piece's `strings`; for a number, its enum number_form */
    uint32_t size;
};

struct piece {
    _Alignas(APART) struct splitter splitter;
    const struct table *table;
    size_t width;                          /* the table's, */
    struct column *const *column_of_field; /* and its reader's, kept at hand */
    bool starts_numeric; /* the first column holds numbers or dates, and is no key */
    struct buffer text;

    struct cell *cells; /* row by row, one for each column that was asked for */
    size_t rows, cell_capacity;
    struct buffer strings;
    struct line_runs lines; /* counted from the start of the piece */

    /* The first fault, which is reported when the piece's turn comes. */
    char *fault;
    size_t fault_line;

    /* The row being read. */
    struct cell *row;
    size_t fields, reach;
    char *row_fault;
    bool swallowed; /* a quoted cell holds what look like whole rows */
};

/* Parses `text`. Afterwards the splitter's `row_start` and `row_line` say how far it got. */
void piece_parse(struct piece *piece, const struct table *table);
void piece_free(struct piece *piece);

#define UNCLOSED_QUOTE "a quote is never closed in the row that starts '%.*s'"
