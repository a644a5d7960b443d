/* Private to lib/table: one block of text, parsed on any thread. */
#pragma once

#include "table/reader.h"
#include "table/split.h"

union value {
    double number;
    uint64_t key; /* of a label, or SAME_LABEL */
};

enum { SAME_LABEL = 0 }; /* as in the row above */

/* What a block holds of one column. */
struct block_column {
    bool has_labels; /* keys, not numbers */
    struct spellings spellings;
};

struct block {
    _Alignas(APART) struct buffer text;
    struct split split;

    size_t rows;         /* of data */
    uint32_t *starts;    /* each one's first cell in the split */
    union value *values; /* column by column */
    struct block_column *columns;
    size_t start_capacity, value_capacity;
    struct line_runs lines; /* counted from the start of the block */

    /* The first fault, which is reported when the block's turn comes. */
    char *fault;
    size_t fault_line;
    char *totals; /* a complaint, if the last row is named as totals */
};

static inline struct cell block_cell(const struct block *block, size_t row, size_t field) {
    return split_trim(block->split.bytes, block->split.cells[block->starts[row] + field]);
}

static inline union value *block_values(const struct block *block, const struct column *column) {
    return block->values + column->index * block->rows;
}

/* Splits and converts `text`. The split's last mark says how far it got. */
void block_parse(struct block *block, const struct table *table);

/* The last step of that: fills in `values` and `columns`. A bad number becomes the fault. */
void block_convert(struct block *block, const struct table *table);

void block_free(struct block *block, const struct table *table);

/* How much of a bad text a message shows. */
static inline int block_shown(size_t size) {
    return size < 60 ? (int)size : 60;
}

#define UNCLOSED_QUOTE "a quote is never closed in the row that starts '%.*s'"
