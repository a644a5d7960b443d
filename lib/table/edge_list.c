#include "table/edge_list.h"

#include "cli/list.h"
#include "table/date.h"
#include "table/number.h"
#include "table/reader.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_TITLES = 12 };

static const char *const usual_names[][2] = {{"source", "target"},
                                             {"from", "to"},
                                             {"origin", "dest"},
                                             {"origin", "destination"},
                                             {"src", "dst"},
                                             {"src", "dest"},
                                             {"source", "destination"},
                                             {"node1", "node2"},
                                             {"node_1", "node_2"},
                                             {"node_a", "node_b"},
                                             {"id1", "id2"},
                                             {"id_1", "id_2"},
                                             {"gene1", "gene2"},
                                             {"tf", "target"},
                                             {"regulator", "target"},
                                             {"protein1", "protein2"},
                                             {"sender", "receiver"},
                                             {"home", "work"},
                                             {"FromNodeId", "ToNodeId"},
                                             {"u", "v"},
                                             {"i", "j"}};
enum { USUAL_COUNT = sizeof usual_names / sizeof *usual_names };

static bool row_has(const struct sample *sample, size_t row, const char *text) {
    for (size_t field = 0; field < sample->rows[row].count; field++)
        if (strcasecmp(sample_cell(sample, row, field), text) == 0)
            return true;
    return false;
}

/* Whether one of the row's first two cells is a node of a later row that is not its copy. */
static bool recurs(const struct sample *sample, size_t row) {
    for (size_t other = row + 1; other < sample->row_count; other++) {
        bool same[2][2];
        for (size_t i = 0; i < 4; i++) {
            const char *cell = sample_cell(sample, row, i / 2);
            same[i / 2][i % 2] = *cell && !number_is(cell, false) &&
                                 strcmp(cell, sample_cell(sample, other, i % 2)) == 0;
        }
        if (same[0][1] || same[1][0] || same[0][0] != same[1][1])
            return true;
    }
    return false;
}

/* The pair of usual names that the row has, or USUAL_COUNT. Single letters may be nodes. */
static size_t usual_pair(const struct sample *sample, size_t row) {
    size_t pair = 0;
    while (pair < USUAL_COUNT && !(row_has(sample, row, usual_names[pair][0]) &&
                                   row_has(sample, row, usual_names[pair][1])))
        pair++;
    return pair < USUAL_COUNT && !usual_names[pair][0][1] && recurs(sample, row) ? USUAL_COUNT
                                                                                 : pair;
}

static bool names_columns(const struct sample *sample, size_t row,
                          const struct edge_columns *columns) {
    const char *given = columns->source ? columns->source : columns->target;
    if (given && !number_is(given, false))
        return row_has(sample, row, given);
    return usual_pair(sample, row) < USUAL_COUNT;
}

/* Whether nearly all cells of a field, below this row, are numbers. */
static bool numbers_below(const struct sample *sample, size_t row, size_t field) {
    size_t numbers = 0;
    size_t words = 0;
    for (size_t other = row + 1; other < sample->row_count; other++) {
        const char *cell = sample_cell(sample, other, field);
        numbers += number_is(cell, true);
        words += *cell && !number_is(cell, true);
    }
    return numbers > 0 && numbers >= 2 * words;
}

static bool has_word_above_numbers(const struct sample *sample, size_t row) {
    if (number_is(sample_cell(sample, row, 0), false) ||
        number_is(sample_cell(sample, row, 1), false))
        return false;
    for (size_t field = 0; field < sample->rows[row].count; field++) {
        const char *cell = sample_cell(sample, row, field);
        double value;
        if (!isdigit((unsigned char)*cell) &&
            number_parse(cell, strlen(cell), true, &value) == NUMBER_INVALID &&
            numbers_below(sample, row, field))
            return !recurs(sample, row);
    }
    return false;
}

/* Whether names that start with #, as hashtags do, occur where no comment could. */
static bool has_hashtags(const struct sample *sample) {
    bool in_data = false;
    for (size_t row = 0; row < sample->row_count; row++) {
        const bool marked = *sample_cell(sample, row, 0) == '#';
        if (*sample_cell(sample, row, 1) == '#' || (marked && in_data))
            return true;
        in_data |= !marked;
    }
    return !in_data;
}

/* The first row that is a header or data. Where nodes are numbers, that is the last row of words if
 * it is as wide as the data, and else the one after it. */
static size_t skip_titles(const struct sample *sample) {
    const bool hashtags = has_hashtags(sample);
    size_t row = 0;
    while (row < sample->row_count && *sample_cell(sample, row, 0) == '#' && !hashtags)
        row++;
    const size_t first = row;
    while (row < sample->row_count && row < first + MOST_TITLES && numbers_below(sample, row, 0) &&
           *sample_cell(sample, row, 0) && !number_is(sample_cell(sample, row, 0), false) &&
           !recurs(sample, row))
        row++;
    if (row > first)
        return sample->rows[row - 1].filled == sample->width ? row - 1 : row;
    /* Rows of one cell are titles above a header, and otherwise nodes. */
    while (row + 1 < sample->row_count && sample->rows[row].reach == 1)
        row++;
    return row < sample->row_count && has_word_above_numbers(sample, row) ? row : first;
}

static size_t find_field(const struct table *table, const char *name, const char *option) {
    const size_t field = table_find(table, name);
    if (field == NO_FIELD)
        table_fail_header(table, "no column '%s' (%s names another)", name, option);
    return field;
}

/* The first field but `other` that is no key, time, weight or row index without a name. */
static size_t first_free_field(const struct table *table, const struct edge_columns *columns,
                               size_t other) {
    for (size_t field = 0; field < table->width; field++)
        if (field != other && *table->names[field] &&
            !list_has(columns->by ? columns->by : "graph", table->names[field]) &&
            !list_has(columns->time, table->names[field]) &&
            !list_has("time,timestamp,day,date,week,month,year,weight", table->names[field]) &&
            (table_is_numeric(table, field) || !date_is(table_peek(table, 0, field))))
            return field;
    table_fail_header(table, "an edge list needs a source and a target");
}

/* A square of numbers with a diagonal of zeros, or one too large for the sample to show whole. */
static bool is_matrix(const struct sample *sample) {
    const size_t skipped =
        sample->row_count > 0 && sample_numbers(sample, 0) < sample->rows[0].filled;
    const size_t rows = sample->row_count - skipped;
    bool square = rows >= 3 && (rows == sample->width || (rows > 8 && sample->width > rows));
    for (size_t i = 0; i < rows && square; i++) {
        const char *cell = sample_cell(sample, skipped + i, i);
        double value;
        square = number_parse(cell, strlen(cell), true, &value) && value == 0;
    }
    return square;
}

static void refuse_other_formats(const struct reader *reader, const struct edge_columns *columns) {
    const char *first = sample_cell(&reader->sample, 0, 0);
    const char *format =
        strncasecmp(first, "*Vertices", 9) == 0 || strncasecmp(first, "*Network", 8) == 0
            ? "a Pajek file"
        : strncmp(first, "<?xml", 5) == 0 ? "XML"
        : is_matrix(&reader->sample)      ? "an adjacency matrix"
                                          : NULL;
    if (format && !columns->header && !columns->no_header)
        cli_fail("%s: this looks like %s; save the network as an edge list, a row per edge",
                 reader->source.name, format);
}

struct table *table_open_edge_list(const char *path, const struct edge_columns *columns,
                                   size_t *source_field, size_t *target_field, bool *in_doubt) {
    struct reader *reader = reader_open(path, true);
    const struct sample *sample = &reader->sample;
    refuse_other_formats(reader, columns);
    size_t row = 0;
    while (row < sample->row_count && row < MOST_TITLES && !names_columns(sample, row, columns) &&
           !sample_lacks_index_name(sample, row))
        row++;
    bool header = row < sample->row_count && row < MOST_TITLES && !columns->no_header;
    if (!header) {
        row = columns->no_header ? 0 : skip_titles(sample);
        header = row < sample->row_count && !columns->no_header &&
                 (columns->header || has_word_above_numbers(sample, row));
    }
    struct table *table = reader_start(reader, row, header);
    *in_doubt = !header && !columns->no_header && !number_is(sample_cell(sample, row, 0), false) &&
                (sample->rows[row].reach > 1 || strchr(sample_cell(sample, row, 0), ' '));

    const size_t pair = header ? usual_pair(sample, row) : USUAL_COUNT;
    const char *source =
        columns->source || pair == USUAL_COUNT ? columns->source : usual_names[pair][0];
    const char *target =
        columns->target || pair == USUAL_COUNT ? columns->target : usual_names[pair][1];
    *target_field = target ? find_field(table, target, "--target") : NO_FIELD;
    *source_field = source ? find_field(table, source, "--source")
                           : first_free_field(table, columns, *target_field);
    if (!target)
        *target_field = first_free_field(table, columns, *source_field);
    if (!source && !target && table_first_of(table, "source,target"))
        table_fail_header(table, "name the two columns of nodes with --source and --target");
    if (*source_field == *target_field)
        table_fail_header(table, "source and target are one column; give --source and --target");
    reader->may_end_before = *target_field > *source_field ? *target_field : NO_FIELD;
    return table;
}
