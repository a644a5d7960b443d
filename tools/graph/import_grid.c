#include "import_grid.h"

#include "table/number.h"
#include "table/split.h"

#include <math.h>
#include <stdlib.h>

/* In "#,a,b" the mark is a cell. Pasted text may have a fence of backquotes. */
static bool is_comment(const char *line, size_t length) {
    return *line == '%' || *line == '`' ||
           (*line == '#' && (length < 2 || !strchr("\t,;", line[1])));
}

/* The one that most of the first lines have; the table reader's rule needs a steady width. Spaces
 * also stand in names, so they need a lead. */
static char find_separator(const struct document *document) {
    static const char separators[] = "\t;, ";
    size_t votes[sizeof separators] = {0};
    for (size_t at = 0, seen = 0, length; at < document->size && seen < 100; at += length) {
        const char *line = document->bytes + at;
        length = split_line_length(line, document->size - at);
        for (size_t k = 0; separators[k] && !is_comment(line, length); k++)
            if (memchr(line, separators[k], length))
                votes[k] += separators[k] == ' ' ? 1 : 2;
        seen += !is_comment(line, length);
    }
    size_t best = 0;
    for (size_t k = 1; separators[k]; k++)
        best = votes[k] > votes[best] ? k : best;
    return separators[best];
}

/* Writes the ids of a split line's cells, and returns how many there are up to the last filled one.
 * Most cells of a matrix are the same as the one before. */
static size_t intern_cells(const struct split *split, struct labels *texts, uint32_t *ids) {
    size_t width = 0;
    struct cell before = {0};
    for (size_t k = 0; k < split->rows[1].cell; k++) {
        const struct cell cell = split_trim(split->bytes, split->cells[k]);
        const char *text = split->bytes + cell.start;
        const bool same = cell.size == 1 && before.size == 1 && *text == split->bytes[before.start];
        ids[k] = same ? ids[k - 1] : labels_add(texts, text, cell.size);
        width = cell.size > 0 ? k + 1 : width;
        before = cell;
    }
    return width;
}

struct grid grid_split(const struct document *document, size_t most_rows) {
    const char separator = find_separator(document);
    struct grid grid = {.name = document->name};
    labels_add(&grid.texts, "", 0);
    struct split split = {0};
    struct buffer line = {0};
    struct grid_row row = {0};
    size_t cell_capacity = 0;
    size_t row_capacity = 0;
    size_t at = 0;
    for (size_t length; at < document->size && grid.row_count < most_rows; at += length) {
        length = split_line_length(document->bytes + at, document->size - at);
        row.line++;
        if (is_comment(document->bytes + at, length))
            continue;
        line.size = 0;
        buffer_append(&line, document->bytes + at, length);
        buffer_append(&line, "\n", 1);
        split_text(&split, &line, separator);
        if (split.row_count == 0) {
            grid.open_quote = grid.open_quote ? grid.open_quote : row.line;
            continue;
        }
        grid.cells = cli_reserve(grid.cells, &cell_capacity, row.first + split.rows[1].cell + 1,
                                 sizeof *grid.cells);
        row.width = intern_cells(&split, &grid.texts, grid.cells + row.first);
        grid.rows = cli_reserve(grid.rows, &row_capacity, grid.row_count + 1, sizeof *grid.rows);
        grid.rows[grid.row_count] = row;
        grid.row_count += row.width > 0;
        grid.width = row.width > grid.width ? row.width : grid.width;
        row.first += row.width;
        row.place++;
    }
    split_free(&split);
    free(line.bytes);
    grid.whole = at == document->size;
    grid.numbers = cli_allocate(grid.texts.count, sizeof *grid.numbers);
    for (uint32_t id = 0; id < grid.texts.count; id++)
        if (!number_parse(labels_text(&grid.texts, id), labels_size(&grid.texts, id),
                          separator == ';', &grid.numbers[id]))
            grid.numbers[id] = INFINITY;
    return grid;
}

bool grid_is_count(const struct grid *grid, size_t row, size_t field, double low, double high) {
    const double number = grid_number(grid, row, field);
    return number >= low && number <= high && number == floor(number);
}

uint32_t grid_count(const struct grid *grid, size_t row, size_t field, double low, double high) {
    if (!grid_is_count(grid, row, field, low, high))
        cli_fail("%s:%zu: '%.60s' is not a whole number from %.0f to %.0f", grid->name,
                 grid->rows[row].line, grid_text(grid, row, field), low, high);
    return (uint32_t)grid_number(grid, row, field);
}

double grid_real(const struct grid *grid, size_t row, size_t field) {
    if (isinf(grid_number(grid, row, field)))
        cli_fail("%s:%zu: '%.60s' is not a number", grid->name, grid->rows[row].line,
                 grid_text(grid, row, field));
    return grid_number(grid, row, field);
}
