#include "schema/edge_layout.h"

#include "cli/list.h"
#include "schema/edge_formats.h"
#include "schema/roles.h"
#include "table/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define NO_NODE_NAMES TIME_NAMES ",t,timestamp,weight"

/* So many columns are compared for the labels that they share. */
enum { MOST_COMPARED = 6 };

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

/* The first field from `field` on that is no key, time, weight or row index, nor `other`. */
static size_t next_free(const struct table *table, const struct edge_columns *columns, size_t field,
                        size_t other) {
    for (; field < table->width; field++) {
        const char *name = table->names[field];
        if (field != other && !roles_is_row_index(name) &&
            !list_has(columns->by ? columns->by : "graph", name) &&
            !list_has(columns->time, name) && !list_has(NO_NODE_NAMES, name) &&
            (table_is_numeric(table, field) || !table_holds_dates(table, field)))
            return field;
    }
    return NO_FIELD;
}

/* How many labels two columns share, and in `*share` which part of all their labels that is. */
static size_t count_shared(const struct labels *one, const struct labels *other, double *share) {
    size_t shared = 0;
    for (uint32_t id = 0; id < one->count; id++)
        shared += labels_size(one, id) > 0 && labels_find(other, labels_text(one, id)) != NO_LABEL;
    *share = (double)shared / (double)(one->count + other->count - shared);
    return shared;
}

static struct labels peek_labels(const struct table *table, size_t field) {
    struct labels labels = {0};
    for (size_t row = 0; row < table_peek_rows(table); row++)
        labels_add(&labels, table_peek(table, row, field), strlen(table_peek(table, row, field)));
    return labels;
}

/* Whether `other` is `name` with the second word of a pair replaced by the first. */
static bool replaces(const char *name, const char *other, const char *const pair[2]) {
    for (const char *at = name; (at = strcasestr(at, pair[1])); at++) {
        const size_t before = (size_t)(at - name);
        if (strncasecmp(name, other, before) == 0 &&
            strncasecmp(other + before, pair[0], strlen(pair[0])) == 0 &&
            strcasecmp(at + strlen(pair[1]), other + before + strlen(pair[0])) == 0)
            return true;
    }
    return false;
}

/* Swaps two columns of nodes whose names say so, as to_node and from_node do. Such names cannot
 * choose the columns, because from_year and to_year are no nodes. */
static void put_source_first(const struct table *table, size_t *source, size_t *target) {
    static const char *const more[][2] = {{"start", "end"}, {"pre", "post"}};
    const size_t first = *source;
    for (size_t k = 0; k < USUAL_COUNT + sizeof more / sizeof *more && *source == first; k++)
        if (replaces(table->names[first], table->names[*target],
                     k < USUAL_COUNT ? usual_names[k] : more[k - USUAL_COUNT])) {
            *source = *target;
            *target = first;
        }
}

/* A column `source` may say where each row came from. It is in doubt if its words are never
 * targets, and an earlier column than the targets has a claim: by its place, by sharing their
 * labels, or by having more names. */
static void refuse_provenance(const struct edge_layout *layout,
                              const struct edge_columns *columns) {
    const struct table *table = layout->table;
    for (size_t rival = next_free(table, columns, 0, layout->source);
         rival < layout->target && !table_is_numeric(table, layout->source);
         rival = next_free(table, columns, rival + 1, layout->source)) {
        struct labels sources = peek_labels(table, layout->source);
        struct labels targets = peek_labels(table, layout->target);
        struct labels rivals = peek_labels(table, rival);
        double share;
        if (!list_has("id", table->names[rival]) && count_shared(&sources, &targets, &share) == 0 &&
            (layout->source > layout->target || count_shared(&rivals, &targets, &share) > 0 ||
             (rival > layout->source && rivals.count > sources.count &&
              !table_is_numeric(table, rival))))
            table_fail_header(table,
                              "'%s' could hold nodes or say where each row came from; give "
                              "--source %s or --source %s",
                              table->names[layout->source], table->names[rival],
                              table->names[layout->source]);
        labels_free(&sources);
        labels_free(&targets);
        labels_free(&rivals);
    }
}

/* Whether the column counts the rows, or is a rising time in seconds since 1970. */
static bool is_counter_or_clock(const struct table *table, size_t field, size_t beside) {
    bool counter = table_peek_rows(table) >= 10 || list_has("id", table->names[field]);
    bool clock = strtod(table_peek(table, 0, beside), NULL) < 1e8;
    for (size_t row = 1; row < table_peek_rows(table); row++) {
        const double before = strtod(table_peek(table, row - 1, field), NULL);
        const double value = strtod(table_peek(table, row, field), NULL);
        counter &= value == before + 1;
        clock &= value >= before && before > 5e8;
    }
    return counter || clock;
}

/* Names with spaces, split at them, give a third column of words, and pairs that repeat. */
static bool has_split_names(const struct table *table, const struct labels *labels, size_t third) {
    return table->sample.separator == ' ' && !table_is_numeric(table, third) &&
           !table_holds_dates(table, third) &&
           (table->sample.has_attributes ||
            (labels[0].count < table_peek_rows(table) && labels[0].count == labels[1].count));
}

/* Whether two names differ only as the two of a pair do, such as ccode1 and ccode2. */
static bool are_twins(const char *first, const char *second) {
    static const char *const marks[][2] = {{"0", "1"}, {"1", "2"}, {"_a", "_b"}, {" a", " b"}};
    bool twins = false;
    for (size_t k = 0; k < sizeof marks / sizeof *marks; k++)
        twins |= replaces(second, first, marks[k]);
    for (size_t k = 0; k < USUAL_COUNT; k++)
        twins |= replaces(second, first, usual_names[k]);
    return twins;
}

/* The second column is no partner of the first if it has a twin, with which it shares labels. */
static void refuse_twins(const struct table *table, const size_t *fields,
                         const struct labels *labels, size_t count) {
    const char *name = table->names[fields[1]];
    for (size_t k = 2; k < count && name[0] && name[1]; k++) {
        const char *other = table->names[fields[k]];
        double share;
        if (are_twins(name, other) && count_shared(&labels[1], &labels[k], &share) > 0 &&
            !are_twins(table->names[fields[0]], name))
            table_fail_header(table,
                              "columns '%s' and '%s' are named as a pair, and the first two are "
                              "not; say which are the nodes, as with --source %s --target %s",
                              name, other, name, other);
    }
}

/* The first two columns are the nodes, unless two others plainly share their labels and these do
 * not. Then the file has two readings. */
static void refuse_other_nodes(const struct table *table, const struct edge_columns *columns,
                               size_t source) {
    size_t fields[MOST_COMPARED];
    struct labels labels[MOST_COMPARED] = {0};
    size_t count = 0;
    for (size_t field = source; field != NO_FIELD && count < MOST_COMPARED;
         field = next_free(table, columns, field + 1, NO_FIELD))
        fields[count++] = field;
    if (count < 3)
        return;
    for (size_t k = 0; k < count; k++)
        labels[k] = peek_labels(table, fields[k]);
    refuse_twins(table, fields, labels, count);
    double best;
    const bool apart = count_shared(&labels[0], &labels[1], &best) == 0;
    const bool suspect = is_counter_or_clock(table, fields[0], fields[1]);
    const double own = best;
    size_t pair[2] = {0, 1};
    for (size_t second = 2; second < count; second++)
        for (size_t first = suspect; first < second; first++) {
            double share;
            const size_t shared = count_shared(&labels[first], &labels[second], &share);
            const bool words = !table_is_numeric(table, fields[first]);
            const bool rich =
                2 * labels[first].count >= labels[1].count || labels[first].count >= 10;
            if (share > best && rich &&
                shared >= (suspect && apart   ? 1U
                           : words || suspect ? 2U
                                              : 3U) &&
                (suspect || (apart && words) || (share >= 0.2 && share > 4 * own))) {
                best = share;
                pair[0] = first;
                pair[1] = second;
            }
        }
    if (pair[1] > 1) {
        put_source_first(table, &fields[pair[0]], &fields[pair[1]]);
        table_fail_header(
            table,
            "columns '%s' and '%s' share their labels, as nodes do, and the first two "
            "hardly do; say which are the nodes, as with --source %s --target %s",
            table->names[fields[pair[0]]], table->names[fields[pair[1]]],
            table->names[fields[pair[0]]], table->names[fields[pair[1]]]);
    }
    if (apart && has_split_names(table, labels, fields[2]))
        table_fail_header(table, "the nodes' names seem to hold spaces; separate the columns with "
                                 "tabs, or say which are the nodes with --source and --target");
    for (size_t k = 0; k < count; k++)
        labels_free(&labels[k]);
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
                           : next_free(table, columns, 0, layout.target);
    layout.target = target ? layout.target : next_free(table, columns, 0, layout.source);
    if (layout.source == NO_FIELD || layout.target == NO_FIELD)
        table_fail_header(table, "an edge list needs a source and a target");
    if (!source && !target && table_first_of(table, "source,target"))
        table_fail_header(table, "name the two columns of nodes with --source and --target");
    if (layout.source == layout.target)
        table_fail_header(table, "source and target are one column; give --source and --target");
    const bool declared = read_declaration(&layout);
    if (!declared && !source && !target)
        refuse_other_nodes(table, columns, layout.source);
    if (!source && !target)
        put_source_first(table, &layout.source, &layout.target);
    if (!columns->source && source && strcmp(source, "source") == 0)
        refuse_provenance(&layout, columns);
    layout.may_count = !header && !declared && !columns->no_header && sample->names.count == 0;
    const char *first = table_peek(table, 0, layout.source);
    layout.in_doubt = !header && pair == USUAL_COUNT && !columns->no_header && is_word(first) &&
                      (sample->rows[row].reach > 1 || strchr(first, ' '));
    table->may_end_before = layout.target > layout.source ? layout.target : NO_FIELD;
    return layout;
}
