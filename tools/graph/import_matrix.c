#include "import_matrix.h"

#include "cli/list.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* An edge list has as many columns as rows only by chance, and then it is no larger than this. */
enum { LARGEST_CHANCE_SQUARE = 5 };

/* Where the numbers stand in a grid. */
struct matrix {
    const struct grid *grid;
    size_t top, left, rows, columns;
    bool header, labelled;
    bool blank_corner; /* the header has no name above the rows' names */
    size_t first_name; /* the field of the header that names the first column */
};

static double cell(const struct matrix *matrix, size_t row, size_t column) {
    return grid_number(matrix->grid, matrix->top + row, matrix->left + column);
}

static bool is_word(const struct grid *grid, size_t row, size_t field) {
    return isinf(grid_number(grid, row, field));
}

/* Whether three or more cells along a row, or else down the first column, rise as ids or years do.
 */
static bool are_ids(const struct grid *grid, size_t row, bool along) {
    const size_t count = along ? grid->width - 1 : grid->row_count - row;
    double least = 0;
    for (size_t i = 0; i < count; i++) {
        if (!grid_is_count(grid, along ? row : row + i, along ? i + 1 : 0, least, 0x1p53))
            return false;
        least = grid_number(grid, along ? row : row + i, along ? i + 1 : 0) + 1;
    }
    return count >= 3;
}

/* Names that are numbers show by the corner, or by a row too many for a square. */
static bool is_header(const struct grid *grid, size_t row) {
    for (size_t field = 1; field < grid->width; field++)
        if (is_word(grid, row, field))
            return true;
    if (row + 1 == grid->row_count)
        return false;
    if (grid_cell(grid, row, 0) == BLANK_CELL)
        return grid_cell(grid, row + 1, 0) != BLANK_CELL;
    if (is_word(grid, row, 0))
        return !is_word(grid, row + 1, 0) || are_ids(grid, row, true);
    return grid->row_count - row == grid->width + 1 && grid_is_count(grid, row, 0, 0, 1) &&
           grid_number(grid, row, grid->width - 1) ==
               grid_number(grid, row, 0) + (double)grid->width - 1 &&
           are_ids(grid, row, true);
}

static struct matrix find_matrix(const struct grid *grid, struct matrix_options options) {
    size_t first = 0; /* below any titles */
    while (first + 1 < grid->row_count && grid->rows[first].width == 1 && is_word(grid, first, 0))
        first++;
    struct matrix matrix = {grid, .header = options.header ||
                                            (!options.no_header && is_header(grid, first))};
    matrix.top = first + matrix.header;
    matrix.rows = grid->row_count - matrix.top;
    /* R writes no cell at all in the corner. */
    const bool short_header = matrix.header && grid->rows[first].width + 1 == grid->width;
    matrix.blank_corner =
        short_header || (matrix.header && grid_cell(grid, first, 0) == BLANK_CELL);
    matrix.labelled = matrix.blank_corner || (matrix.header && are_ids(grid, matrix.top, false));
    for (size_t row = matrix.top; row < grid->row_count; row++)
        matrix.labelled |= is_word(grid, row, 0);
    matrix.left = matrix.labelled;
    matrix.columns = grid->width - matrix.left;
    matrix.first_name = matrix.left - short_header;
    return matrix;
}

/* The names of the rows or of the columns, in order. A set with fewer has a repeat or a blank. */
static struct labels *find_names(const struct matrix *matrix, bool of_rows) {
    struct labels *names = cli_allocate(1, sizeof *names);
    const size_t count = of_rows ? matrix->rows : matrix->columns;
    for (size_t i = 0; i < count; i++) {
        const char *name = !(of_rows ? matrix->labelled : matrix->header) ? cli_format("%zu", i + 1)
                           : of_rows
                               ? grid_text(matrix->grid, matrix->top + i, 0)
                               : grid_text(matrix->grid, matrix->top - 1, matrix->first_name + i);
        if (!*name || labels_add(names, name, strlen(name)) < i)
            break;
    }
    return names;
}

/* R's read.csv turns the column 7 into X7 and "Ann Lee" into Ann.Lee, and calls unnamed ones V7.
 * Letter case does not count either. */
static bool is_spelt_by_r(const char *column, const char *row) {
    column += (*column == 'X' || *column == 'V') && *column != *row;
    while (*row &&
           (tolower((unsigned char)*row) == tolower((unsigned char)*column) || *column == '.'))
        row++, column++;
    return !*row && !*column;
}

/* Gives each column the row that has its name, or else NO_LABEL, and counts those that have one. */
static size_t match_columns(const struct labels *rows, const struct labels *columns,
                            uint32_t *row_of) {
    size_t matched = 0;
    for (uint32_t k = 0; k < columns->count; k++) {
        const char *name = labels_text(columns, k);
        row_of[k] = labels_find(rows, name);
        if (row_of[k] == NO_LABEL && k < rows->count && is_spelt_by_r(name, labels_text(rows, k)))
            row_of[k] = k;
        matched += row_of[k] != NO_LABEL;
    }
    return matched;
}

bool looks_like_matrix(const struct grid *grid) {
    if (grid->row_count < 3 || grid->width < 3)
        return false;
    const struct matrix matrix = find_matrix(grid, (struct matrix_options){0});
    bool binary = matrix.rows > 2 && matrix.columns > 2;
    bool zero_diagonal = true;
    size_t words = 0;
    size_t word_starts = 0;
    size_t zero_starts = 0; /* rows that, as edges, would all lead from node 0 to itself */
    for (size_t row = 0; row < matrix.rows; row++) {
        if (!matrix.header && grid->rows[matrix.top + row].width < grid->width)
            return false;
        for (size_t column = 0; column < matrix.columns; column++) {
            const double value = cell(&matrix, row, column);
            words += isinf(value) != 0;
            binary &= !isfinite(value) || value == 0 || value == 1;
            zero_diagonal &= row != column || isnan(value) || value == 0;
        }
        word_starts += isinf(cell(&matrix, row, 0)) != 0;
        zero_starts += cell(&matrix, row, 0) == 0 && cell(&matrix, row, 1) == 0;
    }
    /* A few words are damage, which the import then names. */
    if (2 * word_starts >= matrix.rows || 4 * words >= matrix.rows * matrix.columns)
        return false;
    const struct labels *rows = find_names(&matrix, true);
    const struct labels *columns = find_names(&matrix, false);
    if (matrix.rows < 2 || (rows->count < matrix.rows && !matrix.blank_corner))
        return false;
    const bool square = grid->whole ? matrix.rows == matrix.columns : matrix.rows < matrix.columns;
    uint32_t *row_of = cli_allocate(matrix.columns, sizeof *row_of);
    const bool same_names =
        matrix.header && matrix.labelled && match_columns(rows, columns, row_of) == matrix.rows;
    free(row_of);
    return binary || same_names || (matrix.blank_corner && is_word(grid, matrix.top, 0)) ||
           (zero_starts > 1 && 10 * zero_starts > matrix.rows) ||
           (square && (zero_diagonal || matrix.rows > LARGEST_CHANCE_SQUARE));
}

/* The weight of a cell, where a missing one is no edge. */
static double weight_at(const struct matrix *matrix, size_t row, size_t column) {
    const double value = grid_real(matrix->grid, matrix->top + row, matrix->left + column);
    return isnan(value) ? 0 : value;
}

static bool is_symmetric(const struct matrix *matrix, const uint32_t *row_of) {
    for (size_t i = 0; i < matrix->columns; i++)
        for (size_t j = 0; j < i; j++)
            if (weight_at(matrix, row_of[i], j) != weight_at(matrix, row_of[j], i))
                return false;
    return true;
}

/* Pivot tables end in a row and a column of sums. */
static void refuse_totals(const struct matrix *matrix, const char *name, bool is_row) {
    const size_t last = (is_row ? matrix->rows : matrix->columns) - 1;
    bool sums = list_has("Total,Totals,Grand Total,Sum,All", name);
    for (size_t k = 0; k < (is_row ? matrix->columns : matrix->rows) && sums; k++) {
        double rest = is_row ? weight_at(matrix, last, k) : weight_at(matrix, k, last);
        const double tolerance = 1e-3 * fabs(rest);
        for (size_t i = 0; i < last; i++)
            rest -= is_row ? weight_at(matrix, i, k) : weight_at(matrix, k, i);
        sums = fabs(rest) <= tolerance;
    }
    if (sums)
        cli_fail("%s: the %s '%s' holds the totals of the others; remove it", matrix->grid->name,
                 is_row ? "row" : "column", name);
}

/* Names the nodes, and writes the node of each column. */
static struct imported_graph name_nodes(const struct matrix *matrix, bool two_mode,
                                        uint32_t *node_of) {
    const struct labels *rows = find_names(matrix, true);
    const struct labels *columns = find_names(matrix, false);
    const struct grid *grid = matrix->grid;
    if (rows->count < matrix->rows)
        cli_fail("%s:%zu: the name of this row of the matrix is blank, or is that of another",
                 grid->name, grid->rows[matrix->top + rows->count].line);
    if (columns->count < matrix->columns)
        cli_fail("%s:%zu: the name of column %u of the matrix is blank, or is that of another",
                 grid->name, grid->rows[matrix->top - 1].line, columns->count + 1);
    if (rows->count == 0 || columns->count == 0)
        cli_fail("%s: the matrix has names but no numbers", grid->name);
    refuse_totals(matrix, labels_text(rows, rows->count - 1), true);
    refuse_totals(matrix, labels_text(columns, columns->count - 1), false);
    const size_t matched = match_columns(rows, columns, node_of);
    const bool both_named = matrix->header && matrix->labelled;
    const bool one_mode =
        !two_mode && rows->count == columns->count && (!both_named || matched == rows->count);
    if (!one_mode && !two_mode && both_named && 2 * matched > columns->count &&
        2 * matched > rows->count)
        cli_fail("%s: %zu names are both a row and a column, of %u rows and %u columns; make the "
                 "names agree, or give --two-mode if these are two kinds of node",
                 grid->name, matched, rows->count, columns->count);
    struct imported_graph graph = {.edges.nodes = rows->count + (one_mode ? 0 : columns->count),
                                   .row_nodes = one_mode || matched == 0 ? 0 : rows->count};
    graph.names = cli_resize(labels_texts(one_mode && !matrix->labelled ? columns : rows),
                             graph.edges.nodes, sizeof *graph.names);
    for (uint32_t k = 0; k < columns->count && !(one_mode && both_named); k++) {
        node_of[k] = one_mode ? k : rows->count + k;
        if (!one_mode)
            graph.names[node_of[k]] = labels_text(columns, k);
    }
    return graph;
}

struct imported_graph import_matrix(const struct grid *grid, struct matrix_options options) {
    const struct matrix matrix = find_matrix(grid, options);
    uint32_t *node_of = cli_allocate(matrix.columns, sizeof *node_of);
    struct imported_graph graph = name_nodes(&matrix, options.two_mode, node_of);
    const bool one_mode = graph.edges.nodes == matrix.rows;
    const bool symmetric = one_mode && is_symmetric(&matrix, node_of);
    for (uint32_t row = 0; row < matrix.rows; row++)
        for (size_t column = 0; column < matrix.columns; column++) {
            const double weight = weight_at(&matrix, row, column);
            if (weight != 0 && (!symmetric || row <= node_of[column]))
                imported_add(&graph, row, node_of[column], weight);
            graph.attribute_count |= weight != 0 && weight != 1;
        }
    cli_note("read a %s matrix of %zu rows and %zu columns",
             symmetric  ? "symmetric"
             : one_mode ? "directed"
                        : "two-mode",
             matrix.rows, matrix.columns);
    free(node_of);
    return graph;
}

/* An array lists its cells column by column, and a symmetric one only from the diagonal down. */
static void add_array(const struct grid *grid, const char *banner, uint32_t rows, uint32_t columns,
                      struct imported_graph *graph) {
    const bool triangle = strcasestr(banner, "symmetric");
    const uint32_t below = strcasestr(banner, "skew") != NULL;
    size_t next = 1;
    for (uint32_t column = 0; column < columns; column++)
        for (uint32_t row = triangle ? column + below : 0; row < rows; row++, next++) {
            if (next == grid->row_count)
                cli_fail("%s: the file ends before the array is full", grid->name);
            const double weight = grid_real(grid, next, 0);
            if (weight != 0)
                imported_add(graph, row, graph->row_nodes + column, weight);
        }
    if (next < grid->row_count)
        cli_fail("%s:%zu: the array is full already", grid->name, grid->rows[next].line);
}

struct imported_graph import_matrix_market(const struct grid *grid, const char *banner,
                                           bool two_mode) {
    if (strcasestr(banner, "complex"))
        cli_fail("%s: complex numbers cannot be the weights of edges", grid->name);
    const uint32_t rows = grid_count(grid, 0, 0, 0, MOST_EDGES / 2.0);
    const uint32_t columns = grid_count(grid, 0, 1, 0, MOST_EDGES / 2.0);
    struct imported_graph graph = {.row_nodes = two_mode || rows != columns ? rows : 0};
    graph.edges.nodes = graph.row_nodes + columns;
    bool weighted = true;
    if (strcasestr(banner, "array")) {
        add_array(grid, banner, rows, columns, &graph);
    } else {
        if (grid_count(grid, 0, 2, 0, MOST_EDGES) != grid->row_count - 1)
            cli_fail("%s:%zu: this line promises %s entries, but %zu follow", grid->name,
                     grid->rows[0].line, grid_text(grid, 0, 2), grid->row_count - 1);
        for (size_t row = 1; row < grid->row_count; row++)
            imported_add(&graph, grid_count(grid, row, 0, 1, rows) - 1,
                         graph.row_nodes + grid_count(grid, row, 1, 1, columns) - 1,
                         grid_real(grid, row, 2));
        weighted = !strcasestr(banner, "pattern");
    }
    graph.attribute_count = weighted && graph.edges.count > 0;
    return graph;
}
