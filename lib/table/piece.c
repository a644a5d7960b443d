#include "table/piece.h"

#include "cli/list.h"
#include "table/number.h"

#include <ctype.h>
#include <stdlib.h>

enum { SHOWN_BYTES = 60 };

static int shown(size_t size) {
    return size < SHOWN_BYTES ? (int)size : SHOWN_BYTES;
}

static void store_number(struct piece *piece, const struct column *column, struct cell *cell,
                         const char *text, size_t size) {
    cell->start = number_parse(text, size, piece->splitter.separator == ';', &cell->number);
    if (cell->start == NUMBER_INVALID && !piece->row_fault)
        piece->row_fault = cli_format("column '%s': '%.*s' is not a number",
                                      piece->table->names[column->field], shown(size), text);
}

static inline void store(struct piece *piece, const struct column *column, const char *text,
                         size_t size) {
    struct cell *cell = &piece->row[column->index];
    if (!column->is_interned && column->type != COLUMN_TEXT) {
        store_number(piece, column, cell, text, size);
        return;
    }
    *cell = (struct cell){.key = column->is_interned ? labels_key(text, size) : 0,
                          .size = (uint32_t)size};
    if (labels_key_is_hash(cell->key))
        cell->start = (uint32_t)buffer_append_string(&piece->strings, text, size);
}

/* A stray quote may be closed by one many lines later, which hides the rows in between. */
__attribute__((cold)) static bool holds_rows(const struct piece *piece, const char *text,
                                             size_t size) {
    size_t separators = 0;
    for (size_t i = 0; i < size; i++)
        separators += text[i] == piece->splitter.separator;
    return separators + 1 >= piece->table->width &&
           (memchr(text, '\n', size) || memchr(text, '\r', size));
}

static void take_cell(void *bytes, size_t size, void *context) {
    struct piece *piece = context;
    if (!bytes && piece->splitter.separator == ' ')
        return;
    const char *text = bytes ? bytes : "";
    split_trim(&text, &size);
    const size_t field = piece->fields++;
    if (size > 0)
        piece->reach = piece->fields;
    if (piece->splitter.line != piece->splitter.row_line && holds_rows(piece, text, size))
        piece->swallowed = true;
    if (field < piece->width)
        for (const struct column *column = piece->column_of_field[field]; column;
             column = column->same_field)
            store(piece, column, text, size);
}

/* The length of the first line, without its line end. */
static size_t bare_length(const char *text, size_t size) {
    size_t length = split_line_length(text, size);
    while (length > 0 && strchr("\r\n", text[length - 1]))
        length--;
    return length;
}

/* Tables joined with cat repeat their header. */
static bool repeats_header(const struct piece *piece, const char *row, size_t size) {
    const struct sample *sample = &piece->table->reader->sample;
    const struct sample_row *header = &sample->rows[piece->table->reader->header_row];
    return size == header->end - header->start &&
           piece->table->reader->first_row > piece->table->reader->header_row &&
           memcmp(row, sample->text.bytes + header->start, size) == 0;
}

/* A spreadsheet's row of totals would pass for data where its first column is not read. */
static bool is_total(const struct piece *piece, const char *row) {
    row += *row == '"';
    if (!piece->starts_numeric || !isalpha((unsigned char)*row))
        return false;
    char word[16] = {0};
    for (size_t i = 0;
         i + 1 < sizeof word &&
         (isalpha((unsigned char)row[i]) || (row[i] == ' ' && isalpha((unsigned char)row[i + 1])));
         i++)
        word[i] = row[i];
    return list_has("Total,Totals,Sum,Grand Total,Mean,Average", word);
}

__attribute__((cold)) static char *describe_fault(const struct piece *piece, const char *row,
                                                  size_t size) {
    const size_t width = piece->table->width;
    const int length = shown(bare_length(row, size));
    if (piece->swallowed)
        return cli_format(UNCLOSED_QUOTE, length, row);
    if (is_total(piece, row))
        return cli_format("column '%s': '%.*s' is a row of totals, not of data; remove it",
                          piece->table->names[0], length, row);
    if (piece->fields < width)
        return cli_format("column '%s' is missing: %zu field%s where the header has %zu, in '%.*s'",
                          piece->table->names[piece->fields], piece->fields, plural(piece->fields),
                          width, length, row);
    if (piece->reach > width)
        return cli_format(
            "%zu fields where the header has %zu and ends with column '%s', in '%.*s'",
            piece->reach, width, piece->table->names[width - 1], length, row);
    return cli_format("%s", piece->row_fault);
}

static inline void reserve_row(struct piece *piece) {
    const size_t count = piece->table->reader->column_count;
    piece->cells = cli_reserve(piece->cells, &piece->cell_capacity, (piece->rows + 1) * count,
                               sizeof *piece->cells);
    piece->row = piece->cells + piece->rows * count;
}

static void take_row(void *context) {
    struct piece *piece = context;
    struct splitter *splitter = &piece->splitter;
    const char *row = piece->text.bytes + splitter->row_start;
    const size_t size = splitter->end - splitter->row_start;
    const size_t width = piece->table->width;
    if (piece->fields == piece->table->reader->may_end_before)
        while (piece->fields < width)
            take_cell(&(char){0}, 0, piece);
    if (piece->reach > 0 && !piece->fault && !repeats_header(piece, row, size)) {
        if (piece->fields < width || piece->reach > width || piece->row_fault || piece->swallowed ||
            is_total(piece, row)) {
            piece->fault = describe_fault(piece, row, size);
            piece->fault_line = splitter->row_line;
            splitter->stop = true;
        } else {
            line_runs_add(&piece->lines, piece->rows++, splitter->row_line);
            reserve_row(piece);
        }
    }
    if (piece->row_fault)
        free(piece->row_fault);
    piece->row_fault = NULL;
    piece->fields = piece->reach = 0;
    piece->swallowed = false;
}

void piece_parse(struct piece *piece, const struct table *table) {
    free(piece->fault);
    free(piece->row_fault);
    piece->fault = piece->row_fault = NULL;
    piece->table = table;
    piece->width = table->width;
    piece->starts_numeric = isdigit((unsigned char)*table_peek(table, 0, 0)) &&
                            !table->reader->sample.edge_list &&
                            !list_has("region,graph,bin,run", table->names[0]);
    piece->column_of_field = table->reader->column_of_field;
    piece->rows = piece->fields = piece->reach = piece->strings.size = piece->lines.count = 0;
    piece->swallowed = false;
    piece->splitter = (struct splitter){table->reader->sample.separator, take_cell, take_row,
                                        .edge_list = table->reader->sample.edge_list};
    buffer_room(&piece->strings, 0);
    reserve_row(piece);
    split_rows(&piece->splitter, piece->text.bytes, piece->text.size);
}

void piece_free(struct piece *piece) {
    free(piece->text.bytes);
    free(piece->cells);
    free(piece->strings.bytes);
    free(piece->lines.items);
    free(piece->fault);
    free(piece->row_fault);
}
