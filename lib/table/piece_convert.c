/* A piece's cells become numbers and keys of labels, a column at a time. */
#include "table/number.h"
#include "table/piece.h"

#include <stdlib.h>

/* Returns the first of `rows` that holds no number, or else `rows`. */
static size_t convert_numbers(const struct piece *piece, const struct column *column, size_t rows) {
    union value *values = piece_values(piece, column);
    const bool decimal_comma = piece->splitter.separator == ';';
    struct spellings spellings = {0};
    for (size_t row = 0; row < rows; row++) {
        const struct cell *cell = piece_cell(piece, column, row);
        const enum number_form form = number_parse(piece->strings.bytes + cell->start, cell->size,
                                                   decimal_comma, &values[row].number);
        if (form == NUMBER_INVALID)
            return row;
        spellings_add(&spellings, form, row);
    }
    piece->spellings[column->index] = spellings;
    return rows;
}

static void convert_labels(const struct piece *piece, const struct column *column) {
    union value *values = piece_values(piece, column);
    const char *strings = piece->strings.bytes;
    struct cell above = {0};
    uint64_t key_above = SAME_LABEL;
    for (size_t row = 0; row < piece->rows; row++) {
        const struct cell cell = *piece_cell(piece, column, row);
        const uint64_t key = label_key(strings + cell.start, cell.size);
        const bool same =
            key == key_above &&
            (!label_key_is(key, KEY_HASH) ||
             label_texts_match(strings + cell.start, cell.size, strings + above.start, above.size));
        values[row].key = same ? SAME_LABEL : key;
        key_above = key;
        above = cell;
    }
}

void piece_convert(struct piece *piece) {
    const size_t count = piece->column_count;
    piece->values = cli_reserve(piece->values, &piece->value_capacity, piece->rows * count,
                                sizeof *piece->values);
    const struct column *culprit = NULL;
    size_t good = piece->rows;
    for (size_t i = 0; i < count; i++) {
        const struct column *column = piece->table->reader->columns[i];
        if (column->is_interned) {
            convert_labels(piece, column);
        } else if (column->type != COLUMN_TEXT) {
            /* Of two faults in one row, the left one is reported. */
            const size_t rows = good + (culprit && column->field < culprit->field);
            const size_t bad = convert_numbers(piece, column, rows);
            culprit = bad < rows ? column : culprit;
            good = bad < rows ? bad : good;
        }
    }
    if (!culprit)
        return;
    const struct cell *cell = piece_cell(piece, culprit, good);
    free(piece->fault);
    piece->fault =
        cli_format("column '%s': '%.*s' is not a number", piece->table->names[culprit->field],
                   piece_shown(cell->size), piece->strings.bytes + cell->start);
    piece->fault_line = line_runs_find(&piece->lines, good);
}
