#include "import_grid.h"

#include "table/number.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>

struct splitting {
    struct grid grid;
    char separator;
    struct grid_row row;
    size_t cell_count, cell_capacity, row_capacity;
};

static size_t line_length(const char *line, const char *end) {
    size_t length = 0;
    while (line + length < end && line[length] != '\n' && line[length] != '\r')
        length++;
    return length;
}

static const char *next_line(const char *line, const char *end) {
    line += line_length(line, end);
    return line + (line < end) + (end - line > 1 && line[0] == '\r' && line[1] == '\n');
}

/* In "#,a,b" the mark is a cell. Pasted text may have a fence of backquotes. */
static bool is_comment(const char *line, const char *end) {
    return *line == '%' || *line == '`' ||
           (*line == '#' && (end - line < 2 || !strchr("\t,;", line[1])));
}

/* The one that most of the first lines have. Spaces also stand in names, so they need a lead. */
static char find_separator(const char *line, const char *end) {
    static const char separators[] = "\t;, ";
    size_t votes[sizeof separators] = {0};
    for (size_t seen = 0; line < end && seen < 100; line = next_line(line, end)) {
        for (size_t k = 0; separators[k] && !is_comment(line, end); k++)
            if (memchr(line, separators[k], line_length(line, end)))
                votes[k] += separators[k] == ' ' ? 1 : 2;
        seen += !is_comment(line, end);
    }
    size_t best = 0;
    for (size_t k = 1; separators[k]; k++)
        best = votes[k] > votes[best] ? k : best;
    return separators[best];
}

static void add_cell(void *text, size_t size, void *context) {
    struct splitting *splitting = context;
    struct grid *grid = &splitting->grid;
    if (!text && splitting->separator == ' ')
        return;
    grid->cells = cli_reserve(grid->cells, &splitting->cell_capacity, splitting->cell_count + 1,
                              sizeof *grid->cells);
    grid->cells[splitting->cell_count++] = labels_add(&grid->texts, text ? text : "", size);
    if (size > 0)
        splitting->row.width = splitting->cell_count - splitting->row.first;
}

static void add_row(struct splitting *splitting) {
    struct grid *grid = &splitting->grid;
    grid->rows =
        cli_reserve(grid->rows, &splitting->row_capacity, grid->row_count + 1, sizeof *grid->rows);
    grid->rows[grid->row_count++] = splitting->row;
    grid->width = splitting->row.width > grid->width ? splitting->row.width : grid->width;
}

struct grid grid_split(const struct document *document, size_t most_rows) {
    const char *line = document->bytes;
    const char *end = line + document->size;
    struct splitting splitting = {.grid.name = document->name,
                                  .separator = find_separator(line, end)};
    struct grid *grid = &splitting.grid;
    labels_add(&grid->texts, "", 0);
    struct csv_parser parser;
    csv_init(&parser, CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)splitting.separator);
    for (size_t number = 1, place = 0; line < end && grid->row_count < most_rows;
         number++, line = next_line(line, end)) {
        if (is_comment(line, end))
            continue;
        splitting.row = (struct grid_row){splitting.cell_count, 0, number, place++};
        const size_t length = line_length(line, end);
        if (csv_parse(&parser, line, length, add_cell, NULL, &splitting) != length)
            cli_check(STATUS_NO_MEMORY);
        csv_fini(&parser, add_cell, NULL, &splitting);
        if (splitting.row.width > 0)
            add_row(&splitting);
    }
    csv_free(&parser);
    grid->whole = line == end;
    grid->numbers = cli_allocate(grid->texts.count, sizeof *grid->numbers);
    for (uint32_t id = 0; id < grid->texts.count; id++)
        if (!number_parse(labels_text(&grid->texts, id), labels_size(&grid->texts, id),
                          splitting.separator == ';', &grid->numbers[id]))
            grid->numbers[id] = INFINITY;
    return *grid;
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
