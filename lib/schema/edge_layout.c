#include "schema/edge_layout.h"

#include "cli/list.h"
#include "schema/edge_formats.h"
#include "schema/edge_nodes.h"
#include "table/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static bool row_has(const struct sample *sample, size_t row, const char *text) {
    for (size_t field = 0; row < sample->row_count && field < sample->rows[row].count; field++)
        if (strcasecmp(sample_cell(sample, row, field), text) == 0)
            return true;
    return false;
}

/* Whether one of the row's first two cells is a word that is a node of a later row, not its copy.
 */
static bool recurs(const struct sample *sample, size_t row) {
    const char *cells[] = {sample_cell(sample, row, 0), sample_cell(sample, row, 1)};
    const bool words[] = {is_word(cells[0]), is_word(cells[1])};
    for (size_t other = row + 1; other < sample->row_count && (words[0] || words[1]); other++) {
        bool same[2][2];
        for (size_t i = 0; i < 4; i++)
            same[i / 2][i % 2] =
                words[i / 2] && strcmp(cells[i / 2], sample_cell(sample, other, i % 2)) == 0;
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

/* Whether most cells of a field, below this row, are numbers. */
static bool numbers_below(const struct sample *sample, size_t row, size_t field) {
    size_t numbers = 0;
    size_t words = 0;
    for (size_t other = row + 1; other < sample->row_count && other < SAMPLE_ROWS; other++) {
        numbers += number_is_spelt(sample_cell(sample, other, field));
        words += is_word(sample_cell(sample, other, field));
    }
    return numbers > 0 && numbers >= 2 * words;
}

static bool is_header(const struct sample *sample, size_t row, const struct edge_columns *columns) {
    const char *given = columns->source ? columns->source : columns->target;
    if (columns->header || sample_lacks_index_name(sample, row) ||
        (given && is_word(given) ? row_has(sample, row, given)
                                 : usual_pair(sample, row) < USUAL_COUNT))
        return true;
    if (number_is_spelt(sample_cell(sample, row, 0)) ||
        number_is_spelt(sample_cell(sample, row, 1)))
        return false;
    for (size_t field = 0; field < sample->rows[row].count; field++) {
        const char *cell = sample_cell(sample, row, field);
        if (!isdigit((unsigned char)*cell) && is_word(cell) && numbers_below(sample, row, field))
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

/* The first row that is a header or data. Rows that are too narrow or too wide are titles above a
 * header, and otherwise data. Above numbered nodes every row of words is a title, but the last if
 * it has the full width. */
static size_t skip_titles(const struct sample *sample, const struct edge_columns *columns) {
    size_t first = 0;
    while (first < sample->row_count && *sample_cell(sample, first, 0) == '#' &&
           !has_hashtags(sample) &&
           (columns->no_header || usual_pair(sample, first) == USUAL_COUNT))
        first++;
    size_t row = first;
    while (row < sample->row_count && row < SAMPLE_ROWS && is_word(sample_cell(sample, row, 0)) &&
           numbers_below(sample, row, 0) && !recurs(sample, row))
        if (usual_pair(sample, row++) < USUAL_COUNT)
            break;
    if (row > first)
        return sample->rows[row - 1].reach >= sample->width ||
                       sample_lacks_index_name(sample, row - 1)
                   ? row - 1
                   : row - (row == first + 1 && !*sample_cell(sample, first, 1) &&
                            !strchr(sample_cell(sample, first, 0), ' '));
    while (row + 1 < sample->row_count && sample->rows[row].reach != sample->width &&
           !sample_lacks_index_name(sample, row) && usual_pair(sample, row) == USUAL_COUNT)
        row++;
    return row < sample->row_count && is_header(sample, row, columns) ? row : first;
}

/* The pair of usual names that stand side by side, as they do not in "from A to B". */
static size_t usual_pair_among(const struct list *names) {
    for (size_t pair = 0; pair < USUAL_COUNT; pair++)
        for (size_t i = 1; i < names->count; i++)
            for (size_t flip = 0; flip < 2; flip++)
                if (strcasecmp(names->items[i - 1], usual_names[pair][flip]) == 0 &&
                    strcasecmp(names->items[i], usual_names[pair][!flip]) == 0)
                    return pair;
    return USUAL_COUNT;
}

/* Any sentence splits at spaces, so such a comment must also have a name that means something. */
static void take_comment_names(struct sample *sample, size_t row,
                               const struct edge_columns *columns) {
    if (sample->separator != ' ' && sample_take_names(sample, row, sample->separator))
        return;
    if (!sample_take_names(sample, row, ' '))
        return;
    char **names = sample->names.items;
    bool known = usual_pair_among(&sample->names) < USUAL_COUNT;
    for (size_t field = 0; field < sample->width; field++)
        known |= list_has(columns->source, names[field]) || list_has(columns->time, names[field]) ||
                 (field >= 2 && list_has(NO_NODE_NAMES, names[field]) &&
                  !list_has(NO_NODE_NAMES ",graph", names[0]) &&
                  !list_has(NO_NODE_NAMES ",graph", names[1]));
    if (!known)
        sample_drop_names(sample);
}

static size_t find_field(const struct table *table, const char *name, const char *option) {
    const size_t field = table_find(table, name);
    if (field == NO_FIELD)
        table_fail_header(table, "no column '%s' (%s names another)", name, option);
    return field;
}

/* KONECT and Matrix Market say in their first lines what the columns are. Returns whether so. */
static bool read_declaration(struct edge_layout *layout) {
    const char *preamble = layout->table->sample.preamble.bytes;
    layout->two_sided = strncmp(preamble, "% bip", 5) == 0;
    if (strncmp(preamble, "%%MatrixMarket", 14) != 0)
        return layout->two_sided || strncmp(preamble, "% sym", 5) == 0 ||
               strncmp(preamble, "% asym", 6) == 0;
    const char *line = preamble;
    while (*(line += strspn(line, " \t\r\n")) == '%')
        line += strcspn(line, "\r\n");
    char *end;
    layout->declared[0] = strtoul(line, &end, 10);
    layout->declared[1] = strtoul(end, NULL, 10);
    layout->two_sided = layout->declared[0] != layout->declared[1];
    return true;
}

struct edge_layout edge_layout_open(const char *path, const struct edge_columns *columns) {
    struct table *table = table_open_sample(path, true);
    const struct sample *sample = &table->sample;
    const size_t row = columns->no_header ? 0 : skip_titles(sample, columns);
    const bool header =
        row < sample->row_count && !columns->no_header && is_header(sample, row, columns);
    if (!header && !columns->no_header)
        take_comment_names(&table->sample, row, columns);
    const size_t pair = header ? usual_pair(sample, row) : usual_pair_among(&sample->names);
    if (!columns->header && !columns->no_header && !columns->source && row < sample->row_count) {
        edge_formats_refuse_others(table);
        if (pair == USUAL_COUNT)
            edge_formats_refuse_matrix(table, row);
    }
    table_start(table, row, header);
    if (!header)
        table->width_advice = "; if this is an adjacency list, use graph-import --format adjacency";

    const char *source =
        columns->source || pair == USUAL_COUNT ? columns->source : usual_names[pair][0];
    const char *target =
        columns->target || pair == USUAL_COUNT ? columns->target : usual_names[pair][1];
    struct edge_layout layout = {table, .target = target ? find_field(table, target, "--target")
                                                         : NO_FIELD};
    layout.source = source ? find_field(table, source, "--source")
                           : edge_nodes_next_free(table, columns, 0, layout.target);
    layout.target = target ? layout.target : edge_nodes_next_free(table, columns, 0, layout.source);
    if (layout.source == NO_FIELD || layout.target == NO_FIELD)
        table_fail_header(table, "an edge list needs a source and a target");
    if (!source && !target && table_first_of(table, "source,target"))
        table_fail_header(table, "name the two columns of nodes with --source and --target");
    if (layout.source == layout.target)
        table_fail_header(table, "source and target are one column; give --source and --target");
    const bool declared = read_declaration(&layout);
    if (!declared && !source && !target)
        edge_nodes_refuse_others(table, columns, layout.source);
    if (!source && !target)
        edge_nodes_put_source_first(table, &layout.source, &layout.target);
    if (!columns->source && source && strcmp(source, "source") == 0)
        edge_nodes_refuse_provenance(table, columns, layout.source, layout.target);
    layout.may_count = !header && !declared && !columns->no_header && sample->names.count == 0;
    const char *first = table_peek(table, 0, layout.source);
    layout.in_doubt = !header && pair == USUAL_COUNT && !columns->no_header && is_word(first) &&
                      (sample->rows[row].reach > 1 || strchr(first, ' '));
    table->may_end_before = layout.target > layout.source ? layout.target : NO_FIELD;
    return layout;
}
