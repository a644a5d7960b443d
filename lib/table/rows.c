/* Reads the rows: blocks are parsed on all threads, and appended to the columns in order. */
#include "table/piece.h"
#include "table/relay.h"

#include <stdlib.h>

enum { BATCH_BYTES = 4 << 20, LONGEST_QUOTE = 4 << 20 };

/* How many rows ahead the memory of labels is asked for. */
enum { NEAR = 5, MIDDLE = 10, FAR = 20 };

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

/* Row by row, because columns may share their labels, whose ids go by first appearance. */
static void append_labels(const struct table *table, const struct piece *piece,
                          struct column *const *columns, size_t count) {
    for (size_t row = 0; row < piece->rows; row++)
        for (size_t i = 0; i < count; i++) {
            const struct column *column = columns[i];
            const union value *value = piece_values(piece, column) + row;
            const struct cell *cell = piece_cell(piece, column, row);
            uint32_t *id = column->ids + table->rows + row;
            if (column->labels->count > CACHED_LABELS && row + FAR < piece->rows)
                labels_prefetch(column->labels, value[NEAR].key, value[MIDDLE].key, value[FAR].key);
            *id = value->key == SAME_LABEL
                      ? id[-1]
                      : labels_add_keyed(column->labels, value->key,
                                         piece->strings.bytes + cell->start, cell->size);
        }
}

static void append_column(struct column *column, size_t first, const struct piece *piece) {
    if (column->type != COLUMN_TEXT) {
        const struct spellings *spellings = &piece->spellings[column->index];
        memcpy(column->numbers + first, piece_values(piece, column), piece->rows * sizeof(double));
        spellings_add(&column->spellings, spellings->forms, first + spellings->first_grouped_row);
        return;
    }
    for (size_t row = 0; row < piece->rows; row++) {
        const struct cell *cell = piece_cell(piece, column, row);
        column->starts[first + row] =
            buffer_append_string(&column->text, piece->strings.bytes + cell->start, cell->size);
    }
}

static void append_piece(struct table *table, const struct piece *piece) {
    struct reader *reader = table->reader;
    reserve_rows(table, table->rows + piece->rows);
    struct column **interned = cli_resize(NULL, reader->column_count, sizeof *interned);
    size_t count = 0;
    for (size_t i = 0; i < reader->column_count; i++)
        if (reader->columns[i]->is_interned)
            interned[count++] = reader->columns[i];
        else
            append_column(reader->columns[i], table->rows, piece);
    append_labels(table, piece, interned, count);
    free(interned);
    for (size_t i = 0; i < piece->lines.count; i++)
        line_runs_add(&reader->lines, table->rows + piece->lines.items[i].row,
                      reader->next_line + piece->lines.items[i].line);
    table->rows += piece->rows;
    reader->next_line += piece->splitter.row_line;
}

_Noreturn static void fail_open_quote(const struct table *table) {
    const struct buffer *row = &table->reader->open_row;
    const size_t length = split_line_length(row->bytes, row->size) - 1;
    cli_fail("%s:%zu: " UNCLOSED_QUOTE, table->path, table->reader->next_line, piece_shown(length),
             row->bytes);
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
        reader->columns[i]->spellings.forms = 0;
    }
    bool more = true;
    while (more && table->rows == 0)
        more = read_rows(table, BATCH_BYTES);
    return table->rows > 0;
}
