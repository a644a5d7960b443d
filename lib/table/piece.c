#include "table/piece.h"

#include "cli/list.h"

#include <ctype.h>
#include <stdlib.h>

/* Only copies the cell. libcsv has just stored it byte by byte, and a wider load must wait for
 * those stores, so converting it here would stall. */
static inline void keep_cell(struct piece *piece, const char *text, size_t size) {
    const size_t field = piece->fields++;
    if (size > 0)
        piece->reach = field + 1;
    if (field >= piece->width || !piece->column_of_field[field])
        return;
    const size_t start = piece->strings.size;
    char *copy = piece->strings.bytes + start;
    piece->strings.size = start + size;
    piece->row[piece->column_of_field[field]->cell_index] =
        (struct cell){(uint32_t)start, (uint32_t)size};
    if (size > SPLIT_SLACK)
        memcpy(copy, text, size);
    else if (size > 0)
        memcpy(copy, text, SPLIT_SLACK);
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

__attribute__((noinline)) static void take_odd_cell(const char *text, size_t size,
                                                    struct piece *piece) {
    if (!text && piece->splitter.separator == ' ')
        return;
    text = text ? text : "";
    split_trim(&text, &size);
    if (piece->splitter.line != piece->splitter.row_line && holds_rows(piece, text, size))
        piece->swallowed = true;
    keep_cell(piece, text, size);
}

static void take_cell(void *bytes, size_t size, void *context) {
    struct piece *piece = context;
    const char *text = bytes;
    if (size == 0 || split_may_need_trim(text, size) ||
        piece->splitter.line != piece->splitter.row_line)
        take_odd_cell(text, size, piece);
    else
        keep_cell(piece, text, size);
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
    return size == piece->header_size && *row == *piece->header &&
           memcmp(row, piece->header, size) == 0;
}

/* A spreadsheet's row of totals would pass for data where its first column is not read. */
static inline bool is_total(const struct piece *piece, const char *row) {
    row += *row == '"';
    if (!piece->starts_numeric || *row < 'A')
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
    const int length = piece_shown(bare_length(row, size));
    if (piece->swallowed)
        return cli_format(UNCLOSED_QUOTE, length, row);
    if (is_total(piece, row))
        return cli_format("column '%s': '%.*s' is a row of totals, not of data; remove it",
                          piece->table->names[0], length, row);
    if (piece->fields < width)
        return cli_format("column '%s' is missing: %zu field%s where the header has %zu, in '%.*s'",
                          piece->table->names[piece->fields], piece->fields, plural(piece->fields),
                          width, length, row);
    return cli_format("%zu fields where the header has %zu and ends with column '%s', in '%.*s'",
                      piece->reach, width, piece->table->names[width - 1], length, row);
}

static inline void reserve_row(struct piece *piece) {
    const size_t count = piece->column_count;
    piece->cells = cli_reserve(piece->cells, &piece->cell_capacity, (piece->rows + 1) * count,
                               sizeof *piece->cells);
    piece->row = piece->cells + piece->rows * count;
}

static void take_row(void *context) {
    struct piece *piece = context;
    struct splitter *splitter = &piece->splitter;
    const char *row = piece->text.bytes + splitter->row_start;
    const size_t size = splitter->end - splitter->row_start;
    const size_t width = piece->width;
    if (piece->fields == piece->may_end_before)
        while (piece->fields < width)
            keep_cell(piece, "", 0);
    if (piece->reach > 0 && !piece->fault && !repeats_header(piece, row, size)) {
        if (piece->fields < width || piece->reach > width || piece->swallowed ||
            is_total(piece, row)) {
            piece->fault = describe_fault(piece, row, size);
            piece->fault_line = splitter->row_line;
            splitter->stop = true;
        } else {
            line_runs_add(&piece->lines, piece->rows++, splitter->row_line);
            reserve_row(piece);
        }
    }
    piece->fields = piece->reach = 0;
    piece->swallowed = false;
}

static void meet_table(struct piece *piece, const struct table *table) {
    const struct reader *reader = table->reader;
    const struct sample_row *header = &reader->sample.rows[reader->header_row];
    piece->table = table;
    piece->width = table->width;
    piece->column_count = reader->column_count;
    piece->may_end_before = reader->may_end_before;
    piece->column_of_field = reader->column_of_field;
    piece->header = reader->sample.text.bytes + header->start;
    piece->header_size = reader->first_row > reader->header_row ? header->end - header->start : 0;
    piece->starts_numeric = isdigit((unsigned char)*table_peek(table, 0, 0)) &&
                            !reader->sample.edge_list &&
                            !list_has("region,graph,bin,run", table->names[0]);
    piece->splitter = (struct splitter){reader->sample.separator, take_cell, take_row,
                                        .edge_list = reader->sample.edge_list};
    piece->spellings = cli_allocate(reader->column_count, sizeof *piece->spellings);
}

void piece_parse(struct piece *piece, const struct table *table) {
    if (!piece->table)
        meet_table(piece, table);
    free(piece->fault);
    piece->fault = NULL;
    piece->rows = piece->fields = piece->reach = piece->strings.size = piece->lines.count = 0;
    piece->swallowed = false;
    buffer_room(&piece->strings, piece->text.size + SPLIT_SLACK);
    reserve_row(piece);
    split_rows(&piece->splitter, piece->text.bytes, piece->text.size);
    piece_convert(piece);
}

void piece_free(struct piece *piece) {
    free(piece->text.bytes);
    free(piece->cells);
    free(piece->strings.bytes);
    free(piece->lines.items);
    free(piece->fault);
    free(piece->values);
    free(piece->spellings);
}
