/* Reads the rows: blocks are parsed on all threads, and appended to the columns in order. */
#include "table/block.h"
#include "table/label_key.h"
#include "table/relay.h"
#include "table/table.h"

#include <stdlib.h>

enum { BATCH_BYTES = 4 << 20, LONGEST_QUOTE = 4 << 20 };

/* How many rows ahead the memory of labels is asked for. */
enum { NEAR = 5, MIDDLE = 10, FAR = 20 };

struct reading {
    struct table *table;
    struct block *blocks;
    size_t window;
    size_t bytes_left;
};

static void reserve_rows(struct table *table, size_t rows) {
    struct reader *reader = table->reader;
    if (rows <= reader->row_capacity)
        return;
    reader->row_capacity = rows > 2 * reader->row_capacity ? rows : 2 * reader->row_capacity;
    for (size_t i = 0; i < reader->column_count; i++) {
        struct column *column = reader->columns[i];
        if (column->type == COLUMN_LABEL)
            column->ids = cli_resize(column->ids, reader->row_capacity, sizeof(uint32_t));
        else if (column->type == COLUMN_TEXT)
            column->starts = cli_resize(column->starts, reader->row_capacity, sizeof(size_t));
        else
            column->numbers = cli_resize(column->numbers, reader->row_capacity, sizeof(double));
    }
}

__attribute__((noinline)) static uint32_t look_up(const struct block *block,
                                                  const struct column *column, uint64_t key,
                                                  size_t row, uint32_t above) {
    struct labels *labels = column->labels;
    const struct cell cell = block_cell(block, row, column->field);
    const char *text = block->split.bytes + cell.start;
    /* A table that is sorted by another column goes through its labels in the same order each time.
     */
    if (label_key_is(key, KEY_HASH) && above + 1 < labels->count &&
        labels->count <= CACHED_LABELS &&
        label_texts_match(text, cell.size, labels_text(labels, above + 1),
                          labels_size(labels, above + 1)))
        return above + 1;
    return labels_add_keyed(labels, key, text, cell.size);
}

static inline __attribute__((always_inline)) uint32_t label_of(const struct block *block,
                                                               const struct column *column,
                                                               const union value *values,
                                                               size_t row, uint32_t above) {
    const struct labels *labels = column->labels;
    const uint64_t key = values[row].key;
    if (key == SAME_LABEL)
        return above;
    if (labels->count > CACHED_LABELS && row + FAR < block->rows)
        labels_prefetch(labels, values[row + NEAR].key, values[row + MIDDLE].key,
                        values[row + FAR].key);
    const uint32_t known =
        label_key_is(key, KEY_NUMBER) ? labels_find_number(labels, key >> KEY_SHIFT) : NO_LABEL;
    return known != NO_LABEL ? known : look_up(block, column, key, row, above);
}

/* Two columns may share their labels, whose ids go by first appearance, row by row. */
static void append_labels(const struct block *block, const struct column *column,
                          const struct column *partner, size_t first) {
    const union value *values = block_values(block, column);
    uint32_t *ids = column->ids + first;
    uint32_t id = 0;
    uint32_t partner_id = 0;
    for (size_t row = 0, rows = block->rows; row < rows; row++) {
        ids[row] = id = label_of(block, column, values, row, id);
        if (partner)
            partner->ids[first + row] = partner_id =
                label_of(block, partner, block_values(block, partner), row, partner_id);
    }
}

static void append_numbers(const struct block *block, struct column *column, size_t first) {
    const struct spellings *from = &block->columns[column->index].spellings;
    struct spellings *to = &column->spellings;
    memcpy(column->numbers + first, block_values(block, column), block->rows * sizeof(double));
    if (!(to->forms & ANY_GROUPED))
        to->first_grouped = first + from->first_grouped;
    to->forms |= from->forms;
    to->plain |= from->plain;
    to->infinite += from->infinite;
    to->lowest = fmin(to->lowest, from->lowest);
    to->highest = fmax(to->highest, from->highest);
    for (size_t i = 0; i < from->doubtful_count; i++)
        spellings_add_doubtful(to, first + from->doubtful[i]);
}

static void append_column(const struct block *block, struct column *column, size_t first) {
    if (column->type == COLUMN_TEXT) {
        for (size_t row = 0; row < block->rows; row++) {
            const struct cell cell = block_cell(block, row, column->field);
            column->starts[first + row] =
                buffer_append_string(&column->text, block->split.bytes + cell.start, cell.size);
        }
    } else if (block->columns[column->index].has_labels) {
        uint32_t id = 0;
        for (size_t row = 0; row < block->rows; row++) {
            id = label_of(block, column, block_values(block, column), row, id);
            column->numbers[first + row] = DATE_LABELS + id;
        }
    } else if (!column->parts) {
        append_numbers(block, column, first);
    }
}

static void append_block(struct table *table, struct block *block) {
    struct reader *reader = table->reader;
    reserve_rows(table, table->rows + block->rows);
    for (size_t i = 0; i < reader->column_count; i++) {
        struct column *column = reader->columns[i];
        const bool shared =
            i + 1 < reader->column_count && reader->columns[i + 1]->labels == column->labels;
        if (column->type == COLUMN_LABEL)
            append_labels(block, column, shared ? reader->columns[++i] : NULL, table->rows);
        else
            append_column(block, column, table->rows);
    }
    for (size_t i = 0; i < block->lines.count; i++)
        line_runs_add(&reader->lines, table->rows + block->lines.items[i].row,
                      reader->next_line + block->lines.items[i].line);
    if (block->rows > 0) {
        free(reader->totals);
        reader->totals = block->totals;
        block->totals = NULL;
    }
    table->rows += block->rows;
    reader->next_line += block->split.rows[block->split.row_count].line;
}

_Noreturn static void fail_open_quote(const struct table *table) {
    const struct buffer *row = &table->reader->open_row;
    const size_t length = split_line_length(row->bytes, row->size) - 1;
    cli_fail("%s:%zu: " UNCLOSED_QUOTE, table->path, table->reader->next_line, block_shown(length),
             row->bytes);
}

static bool fetch(void *context, size_t ticket) {
    struct reading *reading = context;
    struct buffer *text = &reading->blocks[ticket % reading->window].text;
    text->size = 0;
    if (reading->bytes_left == 0 || !source_take(&reading->table->reader->source, text))
        return false;
    reading->bytes_left -= text->size < reading->bytes_left ? text->size : reading->bytes_left;
    return true;
}

static void work(void *context, size_t ticket, struct relay *relay) {
    (void)relay;
    const struct reading *reading = context;
    block_parse(&reading->blocks[ticket % reading->window], reading->table);
}

static void commit(void *context, size_t ticket) {
    const struct reading *reading = context;
    struct table *table = reading->table;
    struct buffer *open_row = &table->reader->open_row;
    struct block *block = &reading->blocks[ticket % reading->window];
    if (open_row->size > 0) {
        /* The block began inside a quoted cell, so its first parse was wrong. */
        if (open_row->size > LONGEST_QUOTE)
            fail_open_quote(table);
        buffer_append(open_row, block->text.bytes, block->text.size);
        block->text.size = 0;
        buffer_append(&block->text, open_row->bytes, open_row->size);
        open_row->size = 0;
        block_parse(block, table);
    }
    if (block->fault)
        cli_fail("%s:%zu: %s", table->path, table->reader->next_line + block->fault_line,
                 block->fault);
    append_block(table, block);
    const size_t parsed = block->split.rows[block->split.row_count].byte;
    buffer_append(open_row, block->text.bytes + parsed, block->text.size - parsed);
}

static void check_last_row(const struct table *table) {
    if (table->reader->totals)
        table_fail(table, table->rows - 1, NULL, "%s", table->reader->totals);
    if (table->reader->source.lacks_last_end)
        cli_note("%s: the last line has no end; if the file was cut short, its last value is wrong",
                 table->path);
}

/* Returns whether there may be more. */
static bool read_rows(struct table *table, size_t bytes) {
    struct reader *reader = table->reader;
    const size_t window = relay_window();
    struct reading reading = {table, cli_allocate_apart(window, sizeof(struct block)), window,
                              bytes};
    /* Memory that is asked for at once comes in huge pages, and costs nothing until it is used. */
    const struct sample *sample = &table->sample;
    const size_t sampled = sample->rows[sample->row_count - 1].end;
    const size_t expected = bytes < reader->source.size ? bytes : reader->source.size;
    reserve_rows(table, 1 + expected / (1 + sampled / sample->row_count));
    relay_run(&(struct relay_plan){fetch, work, commit, &reading,
                                   .most_threads = reader->source.ended ? 1 : SIZE_MAX});
    for (size_t i = 0; i < window; i++)
        block_free(&reading.blocks[i], table);
    free(reading.blocks);
    if (reading.bytes_left > 0 && reader->open_row.size > 0)
        fail_open_quote(table);
    if (reading.bytes_left > 0 && table->rows > 0)
        check_last_row(table);
    for (size_t i = 0; i < reader->column_count; i++)
        if (reader->columns[i]->is_date)
            reader_settle_dates(table, reader->columns[i]);
        else if (reader->columns[i]->numbers)
            reader_settle_numbers(table, reader->columns[i]);
    return reading.bytes_left == 0;
}

void table_read(struct table *table) {
    read_rows(table, SIZE_MAX);
}

bool table_read_batch(struct table *table) {
    struct reader *reader = table->reader;
    table->rows = reader->lines.count = 0;
    for (size_t i = 0; i < reader->column_count; i++) {
        reader->columns[i]->text.size = 0;
        free(reader->columns[i]->spellings.doubtful);
        reader->columns[i]->spellings = (struct spellings){0};
    }
    bool more = true;
    while (more && table->rows == 0)
        more = read_rows(table, BATCH_BYTES);
    return table->rows > 0;
}
