/* A block's cells become numbers, dates and keys of labels, a column at a time. */
#include "num/simd.h"
#include "table/block.h"
#include "table/date.h"
#include "table/label_key.h"

#include <stdlib.h>

/* Eight bytes, the first lowest. */
static inline uint64_t word_at(const char *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return le64toh(word);
}

static void note_spelling(const struct table *table, struct spellings *spellings, unsigned form,
                          double value, char last, size_t row) {
    if ((form & ANY_GROUPED) && !(spellings->forms & ANY_GROUPED))
        spellings->first_grouped = row;
    if (form & doubtful_form(table)) {
        spellings_add_doubtful(spellings, row);
        form |= last == '0' ? NUMBER_ROUND : 0;
    }
    spellings->infinite += form == NUMBER_INFINITE;
    spellings->forms |= form;
    spellings->plain |= !(form & NUMBER_PERCENT) && value != 0 && !isnan(value) ? form : 0;
}

/* Returns the first of `rows` that holds no number, or else `rows`. */
VECTORIZED static size_t convert_numbers(const struct block *block, const struct table *table,
                                         const struct column *column, size_t rows) {
    union value *values = block_values(block, column);
    struct spellings *spellings = &block->columns[column->index].spellings;
    const struct cell *cells = block->split.cells + column->field;
    const char *bytes = block->split.bytes;
    const uint32_t longest_whole = table->reader->codes.count ? 0 : 8;
    const uint32_t *starts = block->starts;
    int64_t largest_whole = -1;
    double lowest = 0;
    double highest = 0;
    for (size_t row = 0; row < rows; row++) {
        struct cell cell = cells[starts[row]];
        uint64_t whole;
        if (cell.size - 1 < longest_whole &&
            join_digits((word_at(bytes + cell.start) ^ '0' * EVERY_BYTE) << (64 - 8 * cell.size),
                        &whole)) {
            values[row].number = (double)(int64_t)whole;
            largest_whole = (int64_t)whole > largest_whole ? (int64_t)whole : largest_whole;
            continue;
        }
        cell = split_trim(bytes, cell);
        double value;
        const unsigned form = reader_number(table->reader, bytes + cell.start, cell.size, &value);
        if (form == NUMBER_INVALID &&
            !(column->is_mark && column->is_mark(bytes + cell.start, cell.size)))
            return row;
        values[row].number = form == NUMBER_INVALID ? -INFINITY : value;
        lowest = value < lowest ? value : lowest;
        highest = value > highest ? value : highest;
        if (form & ~(spellings->plain & (NUMBER_WHOLE | NUMBER_FRACTION)))
            note_spelling(table, spellings, form, value,
                          bytes[cell.start + cell.size - (cell.size > 0)], row);
    }
    spellings->forms |= largest_whole >= 0 ? NUMBER_WHOLE : 0;
    spellings->plain |= largest_whole > 0 ? NUMBER_WHOLE : 0;
    spellings->lowest = column->refuses_codes ? lowest : 0;
    spellings->highest = column->refuses_codes ? fmax(highest, (double)largest_whole) : 0;
    return rows;
}

/* False unless all are spelt 2020-03-01. Neighbours mostly share their first eight bytes. */
VECTORIZED static bool convert_dates(const struct block *block, const struct column *column) {
    union value *values = block_values(block, column);
    const struct cell *cells = block->split.cells + column->field;
    uint64_t known = 0;
    int32_t start = 0;
    uint32_t length = 0;
    const uint32_t *starts = block->starts;
    const char *bytes = block->split.bytes;
    for (size_t row = 0, rows = block->rows; row < rows; row++) {
        const struct cell cell = cells[starts[row]];
        const char *text = bytes + cell.start;
        const uint64_t head = word_at(text);
        if (head != known) {
            uint64_t number; /* the dashes count as zeros: yyyy0mm0 */
            if (text[4] != '-' || text[7] != '-' ||
                !join_digits(head ^ 0x2d30302d30303030U, &number))
                return false;
            const uint32_t year = (uint32_t)number / 10000;
            const uint32_t month = (uint32_t)number / 10 % 100 - 1;
            if (year == 0 || month > 11)
                return false;
            known = head;
            start = calendar_month_start(12 * year + month);
            length = (uint32_t)(calendar_month_start(12 * year + month + 1) - start);
        }
        const uint32_t tens = (uint32_t)(text[8] - '0');
        const uint32_t ones = (uint32_t)(text[9] - '0');
        const uint32_t day = 10 * tens + ones - 1;
        if (cell.size != DATE_SIZE || tens > 3 || ones > 9 || day >= length)
            return false;
        values[row].number = start + (int32_t)day;
    }
    return true;
}

VECTORIZED static void convert_labels(const struct block *block, const struct column *column) {
    union value *values = block_values(block, column);
    const char *bytes = block->split.bytes;
    const struct cell *cells = block->split.cells + column->field;
    /* The size and the first 16 bytes of the cell above; longer cells are compared in full. */
    struct cell above = {0, UINT32_MAX};
    uint64_t words_above[2] = {0};
    const uint32_t *starts = block->starts;
    for (size_t row = 0, rows = block->rows; row < rows; row++) {
        const struct cell raw = cells[starts[row]];
        const char *text = bytes + raw.start;
        /* A number costs less to look up than a wrong guess whether it repeats. */
        if (label_number_key(word_at(text), raw.size, &values[row].key)) {
            above.size = UINT32_MAX;
            continue;
        }
        const uint64_t words[] = {raw.size >= 8 ? word_at(text)
                                                : word_at(text) & ((1ULL << 8 * raw.size) - 1),
                                  raw.size > 8 ? word_at(text + raw.size - 8) : 0};
        if (raw.size == above.size && words[0] == words_above[0] && words[1] == words_above[1] &&
            (raw.size <= 16 || memcmp(text, bytes + above.start, raw.size) == 0)) {
            values[row].key = SAME_LABEL;
            continue;
        }
        const struct cell cell = split_trim(bytes, raw);
        values[row].key = label_key(bytes + cell.start, cell.size);
        above = raw;
        words_above[0] = words[0];
        words_above[1] = words[1];
    }
}

void block_convert(struct block *block, const struct table *table) {
    const struct reader *reader = table->reader;
    block->values = cli_reserve(block->values, &block->value_capacity,
                                block->rows * reader->column_count, sizeof *block->values);
    if (!block->columns)
        block->columns = cli_allocate(reader->column_count, sizeof *block->columns);
    const struct column *culprit = NULL;
    size_t good = block->rows;
    for (size_t i = 0; i < reader->column_count; i++) {
        const struct column *column = reader->columns[i];
        struct block_column *own = &block->columns[i];
        if (column->type == COLUMN_TEXT || column->parts)
            continue;
        own->spellings = (struct spellings){.doubtful = own->spellings.doubtful,
                                            .doubtful_capacity = own->spellings.doubtful_capacity};
        own->has_labels =
            column->type == COLUMN_LABEL ||
            (column->is_date && (reader->codes.count > 0 || !convert_dates(block, column)));
        if (own->has_labels) {
            convert_labels(block, column);
        } else if (!column->is_date) {
            /* Of two faults in one row, the left one is reported. */
            const size_t rows = good + (culprit && column->field < culprit->field);
            const size_t bad = convert_numbers(block, table, column, rows);
            culprit = bad < rows ? column : culprit;
            good = bad < rows ? bad : good;
        }
    }
    if (!culprit)
        return;
    const struct cell cell = block_cell(block, good, culprit->field);
    free(block->fault);
    block->fault = cli_format("column '%s': '%.*s' is not a number; if it stands for a missing "
                              "one, name it with --missing",
                              table->names[culprit->field], block_shown(cell.size),
                              block->split.bytes + cell.start);
    block->fault_line = line_runs_find(&block->lines, good);
}
