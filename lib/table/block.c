/* Which of a block's rows are data. */
#include "table/block.h"

#include "table/table.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

struct row {
    const struct cell *cells;
    size_t count;
    const char *text; /* its first line, for messages */
    int shown;
};

static struct row row_at(const struct block *block, size_t index) {
    const struct split_row *mark = &block->split.rows[index];
    const char *text = block->text.bytes + mark->byte;
    return (struct row){block->split.cells + mark->cell, mark[1].cell - mark->cell, text,
                        block_shown(strcspn(text, "\r\n"))};
}

/* The cells up to the last filled one. */
static size_t reach_of(const struct block *block, struct row row) {
    while (row.count > 0 && split_trim(block->split.bytes, row.cells[row.count - 1]).size == 0)
        row.count--;
    return row.count;
}

/* Tables joined with cat repeat their header. */
static bool repeats_header(const struct block *block, const struct table *table, struct row row) {
    bool same = table->reader->first_row > table->reader->header_row && row.count >= table->width;
    for (size_t field = 0; field < table->width && same; field++) {
        const struct cell cell = split_trim(block->split.bytes, row.cells[field]);
        same = strlen(table->names[field]) == cell.size &&
               memcmp(table->names[field], block->split.bytes + cell.start, cell.size) == 0;
    }
    return same;
}

/* A stray quote may be closed by one many lines later, which hides the rows in between. */
static bool hides_rows(const struct block *block, const struct table *table, struct row row) {
    for (size_t field = 0; field < row.count; field++) {
        const char *text = block->split.bytes + row.cells[field].start;
        const size_t size = row.cells[field].size;
        size_t separators = 0;
        for (size_t i = 0; i < size; i++)
            separators += text[i] == table->sample.separator;
        if (separators + 1 >= table->width &&
            (memchr(text, '\n', size) || memchr(text, '\r', size)))
            return true;
    }
    return false;
}

/* NULL, or a new complaint if the first cell names the row as totals, as that of the first row does
 * not. A key or a node may have any name. */
static char *complain_of_totals(const struct block *block, const struct table *table,
                                struct row row) {
    const struct column *first = table->reader->column_of_field[0];
    const struct cell cell = split_trim(block->split.bytes, row.cells[0]);
    char word[16];
    snprintf(word, sizeof word, "%.*s", (int)cell.size, block->split.bytes + cell.start);
    word[strcspn(word, ":")] = '\0';
    if ((first && first->type == COLUMN_LABEL) || strcasecmp(word, table_peek(table, 0, 0)) == 0 ||
        !list_has(TOTALS_NAMES, word))
        return NULL;
    return cli_format("column '%s': '%.*s' is a row of totals, not of data; remove it",
                      table->names[0], row.shown, row.text);
}

static char *complain_of_width(const struct table *table, struct row row, size_t reach) {
    const bool header = table->reader->first_row > table->reader->header_row;
    const char *others = header ? "the header has" : "other rows have";
    if (row.count < table->width)
        return cli_format("column '%s' is missing: %zu field%s where %s %zu, in '%.*s'%s",
                          table->names[row.count], row.count, plural(row.count), others,
                          table->width, row.shown, row.text, table->width_advice);
    return cli_format("%zu fields where %s %zu, up to column '%s', in '%.*s'%s", reach, others,
                      table->width, table->names[table->width - 1], row.shown, row.text,
                      table->width_advice);
}

/* Returns the first cell of a copy of the row that has empty cells added. */
static uint32_t pad_row(struct block *block, size_t first, size_t count, size_t width,
                        size_t *used) {
    struct split *split = &block->split;
    split->cells =
        cli_reserve(split->cells, &split->cell_capacity, *used + width, sizeof *split->cells);
    for (size_t field = 0; field < width; field++)
        split->cells[*used + field] =
            field < count ? split->cells[first + field] : (struct cell){0};
    *used += width;
    return (uint32_t)(*used - width);
}

/* Whether a row that is not plainly data is data. A bad one becomes the fault. */
__attribute__((noinline)) static bool check_row(struct block *block, const struct table *table,
                                                size_t index, bool starts_numeric) {
    const struct split_row *mark = &block->split.rows[index];
    const struct row row = row_at(block, index);
    const size_t reach = reach_of(block, row);
    if (reach == 0 || repeats_header(block, table, row))
        return false;
    if (mark[1].line > mark->line + 1 && hides_rows(block, table, row))
        block->fault = cli_format(UNCLOSED_QUOTE, row.shown, row.text);
    else if (starts_numeric)
        block->fault = complain_of_totals(block, table, row);
    if (!block->fault &&
        (reach > table->width || (row.count < table->width && row.count != table->may_end_before)))
        block->fault = complain_of_width(table, row, reach);
    block->fault_line = mark->line;
    return !block->fault;
}

static void find_rows(struct block *block, const struct table *table) {
    const struct split *split = &block->split;
    const size_t width = table->width;
    /* A row is plainly data if it is one line of the right width, and starts neither with a space,
     * nor as the header does, nor with a word where a number or date belongs. */
    const bool starts_numeric =
        isdigit((unsigned char)*table_peek(table, 0, 0)) && !table->sample.edge_list;
    const unsigned char last_plain = starts_numeric ? '9' : 0xc1;
    const char *name = table->reader->first_row > table->reader->header_row ? table->names[0] : "";
    const size_t name_size = strlen(name);
    size_t cells_used = split->rows[split->row_count].cell;
    size_t rows = 0;
    size_t last = 0;
    for (size_t index = 0; index < split->row_count; index++) {
        const struct split_row *mark = &split->rows[index];
        const size_t count = mark[1].cell - mark->cell;
        const struct cell cell = count ? split->cells[mark->cell] : (struct cell){0};
        const unsigned char initial = (unsigned char)split->bytes[cell.start];
        const bool plain =
            count == width && mark[1].line == mark->line + 1 && cell.size > 0 && initial > ' ' &&
            initial <= last_plain &&
            (cell.size != name_size || memcmp(split->bytes + cell.start, name, name_size) != 0);
        if (!plain && !check_row(block, table, index, starts_numeric)) {
            if (block->fault)
                break;
            continue;
        }
        if (!plain || index != last + 1 || rows == 0 || mark->line != mark[-1].line + 1)
            line_runs_add(&block->lines, rows, mark->line);
        block->starts[rows++] =
            count < width ? pad_row(block, mark->cell, count, width, &cells_used) : mark->cell;
        last = index;
    }
    block->rows = rows;
    block->totals = rows > 0 ? complain_of_totals(block, table, row_at(block, last)) : NULL;
}

void block_parse(struct block *block, const struct table *table) {
    free(block->fault);
    free(block->totals);
    block->fault = NULL;
    block->lines.count = 0;
    if (table->sample.edge_list)
        split_blank_remarks(&block->text, table->sample.has_weights);
    split_text(&block->split, &block->text, table->sample.separator);
    block->starts = cli_reserve(block->starts, &block->start_capacity, block->split.row_count,
                                sizeof *block->starts);
    find_rows(block, table);
    block_convert(block, table);
}

void block_free(struct block *block, const struct table *table) {
    for (size_t i = 0; i < table->reader->column_count && block->columns; i++)
        free(block->columns[i].spellings.doubtful);
    split_free(&block->split);
    free(block->text.bytes);
    free(block->starts);
    free(block->values);
    free(block->columns);
    free(block->lines.items);
    free(block->fault);
    free(block->totals);
}
