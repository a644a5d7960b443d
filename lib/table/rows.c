/* Reads the rows: blocks are parsed on all threads, and appended to the columns in order. */
#include "table/number.h"
#include "table/piece.h"
#include "table/relay.h"

#include <stdlib.h>

enum { BATCH_BYTES = 4 << 20, LONGEST_QUOTE = 4 << 20, PREFETCH_ROWS = 12, CACHED_LABELS = 8192 };

struct reading {
    struct table *table;
    struct piece *pieces;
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
        if (column->is_interned)
            column->ids = cli_resize(column->ids, reader->row_capacity, sizeof(uint32_t));
        else if (column->type == COLUMN_TEXT)
            column->starts = cli_resize(column->starts, reader->row_capacity, sizeof(size_t));
        else
            column->numbers = cli_resize(column->numbers, reader->row_capacity, sizeof(double));
    }
}

static inline void append_cell(struct column *column, size_t row, const struct cell *cell,
                               const char *strings) {
    if (column->is_interned) {
        column->ids[row] =
            labels_add_keyed(column->labels, cell->key, strings + cell->start, cell->size);
    } else if (column->type == COLUMN_TEXT) {
        column->starts[row] =
            buffer_append_string(&column->text, strings + cell->start, cell->size);
    } else {
        column->numbers[row] = cell->number;
        if (cell->start == NUMBER_GROUPED && !(column->forms & NUMBER_GROUPED))
            column->first_grouped_row = row;
        column->forms |= cell->start;
    }
}

static void append_piece(struct table *table, const struct piece *piece) {
    struct reader *reader = table->reader;
    const size_t count = reader->column_count;
    reserve_rows(table, table->rows + piece->rows);
    for (size_t row = 0; row < piece->rows; row++)
        for (size_t i = 0; i < count; i++) {
            struct column *column = reader->columns[i];
            const struct cell *cell = &piece->cells[row * count + i];
            if (column->labels->count > CACHED_LABELS && row + PREFETCH_ROWS < piece->rows)
                labels_prefetch(column->labels, cell[PREFETCH_ROWS * count].key);
            append_cell(column, table->rows + row, cell, piece->strings.bytes);
        }
    for (size_t i = 0; i < piece->lines.count; i++)
        line_runs_add(&reader->lines, table->rows + piece->lines.items[i].row,
                      reader->next_line + piece->lines.items[i].line);
    table->rows += piece->rows;
    reader->next_line += piece->splitter.row_line;
}

_Noreturn static void fail_open_quote(const struct table *table) {
    const struct buffer *row = &table->reader->open_row;
    const size_t length = split_line_length(row->bytes, row->size) - 1;
    cli_fail("%s:%zu: " UNCLOSED_QUOTE, table->path, table->reader->next_line,
             length < 60 ? (int)length : 60, row->bytes);
}

static bool fetch(void *context, size_t ticket) {
    struct reading *reading = context;
    struct buffer *text = &reading->pieces[ticket % reading->window].text;
    text->size = 0;
    if (reading->bytes_left == 0 || !source_take(&reading->table->reader->source, text))
        return false;
    reading->bytes_left -= text->size < reading->bytes_left ? text->size : reading->bytes_left;
    return true;
}

static void work(void *context, size_t ticket, struct relay *relay) {
    (void)relay;
    const struct reading *reading = context;
    piece_parse(&reading->pieces[ticket % reading->window], reading->table);
}

static void commit(void *context, size_t ticket) {
    const struct reading *reading = context;
    struct table *table = reading->table;
    struct buffer *open_row = &table->reader->open_row;
    struct piece *piece = &reading->pieces[ticket % reading->window];
    if (open_row->size > 0) {
        /* The block began inside a quoted cell, so its first parse was wrong. */
        if (open_row->size > LONGEST_QUOTE)
            fail_open_quote(table);
        buffer_append(open_row, piece->text.bytes, piece->text.size);
        piece->text.size = 0;
        buffer_append(&piece->text, open_row->bytes, open_row->size);
        open_row->size = 0;
        piece_parse(piece, table);
    }
    if (piece->fault)
        cli_fail("%s:%zu: %s", table->path, table->reader->next_line + piece->fault_line,
                 piece->fault);
    append_piece(table, piece);
    buffer_append(open_row, piece->text.bytes + piece->splitter.row_start,
                  piece->text.size - piece->splitter.row_start);
}

/* Returns whether there may be more. */
static bool read_rows(struct table *table, size_t bytes) {
    struct reader *reader = table->reader;
    const size_t window = relay_window();
    struct reading reading = {table, cli_allocate_apart(window, sizeof(struct piece)), window,
                              bytes};
    reserve_rows(table, 1);
    relay_run(&(struct relay_plan){fetch, work, commit, &reading,
                                   .most_threads = reader->source.ended ? 1 : SIZE_MAX});
    for (size_t i = 0; i < window; i++)
        piece_free(&reading.pieces[i]);
    free(reading.pieces);
    if (reading.bytes_left > 0 && reader->open_row.size > 0)
        fail_open_quote(table);
    reader_finish_columns(table);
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
        reader->columns[i]->forms = 0;
    }
    bool more = true;
    while (more && table->rows == 0)
        more = read_rows(table, BATCH_BYTES);
    return table->rows > 0;
}
