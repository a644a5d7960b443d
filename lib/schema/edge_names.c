#include "schema/edge_names.h"

#include "schema/spelling.h"
#include "table/number.h"

#include <stdlib.h>

/* Names count as numbers if at least so many are, and no more than so many are not. */
enum { FEWEST_NUMBERS = 10, MOST_STRAYS = 4 };

/* Larger networks are not typed by hand. */
enum { MOST_TYPED_NAMES = 50000 };

static void check_first_row(const struct edge_table *edges) {
    const uint32_t *source = edges->source->ids;
    const uint32_t *target = edges->target->ids;
    const uint32_t other = target[0] == NO_TARGET ? source[0] : target[0];
    for (size_t row = 1; row < edges->table->rows; row++)
        if (source[row] == source[0] || target[row] == source[0] || source[row] == other ||
            target[row] == other)
            return;
    const struct labels *labels = edges->source->labels;
    table_fail(edges->table, 0, NULL,
               "'%s' and '%s' could be nodes or a heading; give --header or --no-header",
               labels_text(labels, source[0]), labels_text(labels, target[0]));
}

/* pandas writes 7.0 for node 7 in a column that has gaps. Where both spellings occur, this gives
 * the rows the plain one, and returns true. */
static bool unify_whole_numbers(const struct edge_table *edges) {
    const struct labels *labels = edges->source->labels;
    if (!memchr(labels->text.bytes, '.', labels->text.size))
        return false;
    uint32_t *plain = cli_allocate(labels->count, sizeof *plain);
    size_t changed = 0;
    for (uint32_t id = 0; id < labels->count; id++) {
        const char *text = labels_text(labels, id);
        double value;
        char spelling[NUMBER_ROOM];
        uint32_t twin = NO_LABEL;
        if (number_parse(text, labels_size(labels, id), false, &value) > NUMBER_WHOLE &&
            value == floor(value) && fabs(value) < 1e15) {
            *number_format(spelling, value, RESULT_DIGITS) = '\0';
            twin = labels_find(labels, spelling);
        }
        plain[id] = twin == NO_LABEL ? id : twin;
        changed += plain[id] != id;
    }
    for (size_t row = 0; row < edges->table->rows && changed > 0; row++) {
        edges->source->ids[row] = plain[edges->source->ids[row]];
        edges->target->ids[row] = plain[edges->target->ids[row]];
    }
    if (changed > 0)
        cli_note("took %zu name%s such as 7.0 for the whole number", changed, plural(changed));
    free(plain);
    return changed > 0;
}

static void check_rows(const struct edge_table *edges) {
    const struct table *table = edges->table;
    for (size_t row = 0; row < table->rows; row++)
        if (edges->source->ids[row] == NO_TARGET)
            table_fail(table, row, edges->source, "the node's name is empty");
    size_t lone = 0;
    while (lone < table->rows && edges->target->ids[lone] == NO_TARGET)
        lone++;
    if (lone == table->rows && !edges->told && strcmp(table->names[0], "1") == 0)
        table_fail(table, 0, NULL,
                   "no row has two columns, as an edge needs; if these are isolated nodes, give "
                   "--no-header");
    const size_t last = table->rows - 1;
    const char *name = labels_text(edges->source->labels, edges->source->ids[last]);
    if (!edges->told && edges->target->ids[last] == NO_TARGET &&
        list_has("Total,Totals,Sum,Grand Total", name))
        table_fail(
            table, last, edges->source,
            "'%s' looks like a row of totals; remove it, or keep it with --header or --no-header",
            name);
}

/* Among numbers, a target of NA is an absent one, and a word that occurs once is a slip. */
static bool settle_stray(const struct edge_table *edges, uint32_t id) {
    const char *name = labels_text(edges->source->labels, id);
    double value;
    const bool missing = number_parse(name, strlen(name), false, &value) == NUMBER_MISSING;
    size_t uses = 0;
    size_t place = 0;
    for (size_t row = 0; row < edges->table->rows; row++) {
        if (missing && edges->target->ids[row] == id)
            edges->target->ids[row] = NO_TARGET;
        if (edges->source->ids[row] == id || edges->target->ids[row] == id) {
            uses++;
            place = row;
        }
    }
    if ((uses == 1 || (missing && uses > 0)) && !edges->told)
        table_fail(edges->table, place,
                   edges->source->ids[place] == id ? edges->source : edges->target,
                   "'%.60s' stands among nodes that are numbers; mend it, or keep it with --header "
                   "or --no-header",
                   name);
    if (missing)
        cli_note("took a target of %s for none", name);
    return missing;
}

static bool settle_strays(const struct edge_table *edges) {
    const struct labels *labels = edges->source->labels;
    uint32_t strays[MOST_STRAYS + 1];
    size_t count = 0;
    for (uint32_t id = NO_TARGET + 1; id < labels->count && count <= MOST_STRAYS; id++) {
        double value;
        strays[count] = id;
        count += number_parse(labels_text(labels, id), labels_size(labels, id), false, &value) <=
                 NUMBER_MISSING;
    }
    bool changed = false;
    for (size_t i = 0; i < count && count <= MOST_STRAYS && labels->count > FEWEST_NUMBERS + count;
         i++)
        changed |= settle_stray(edges, strays[i]);
    return changed;
}

/* Whether a name is really several cells, or a piece of a tuple such as (0, 1). */
static bool is_missplit(const char *name) {
    if (*name == '(' && !strchr(name, ')'))
        return true;
    const size_t length = strcspn(name, " \t,;");
    const char *rest = name + length + strspn(name + length, " \t,;");
    if (!*rest || length == 0)
        return false;
    char *first = cli_format("%.*s", (int)length, name);
    const bool missplit = number_is(first, false) && !rest[strspn(rest, "0123456789 \t,;.")];
    free(first);
    return missplit;
}

static void check_separators(const struct edge_table *edges) {
    const struct labels *labels = edges->source->labels;
    for (uint32_t id = NO_TARGET + 1; id < labels->count; id++) {
        if (!is_missplit(labels_text(labels, id)))
            continue;
        size_t row = 0;
        while (edges->source->ids[row] != id && edges->target->ids[row] != id)
            row++;
        table_fail(
            edges->table, row, NULL,
            "'%.60s' does not look like one node; separate all columns with tabs, or keep it "
            "with --header or --no-header",
            labels_text(labels, id));
    }
}

bool edge_names_settle(const struct edge_table *edges) {
    if (edges->table->rows == 0)
        return false;
    check_rows(edges);
    if (labels_are_numbers(edges->source->labels) && !edges->in_doubt)
        return false;
    if (!edges->told)
        check_separators(edges);
    if (edges->in_doubt)
        check_first_row(edges);
    /* Genes such as a and A are different nodes, so twins are only pointed out. */
    const struct labels *labels = edges->source->labels;
    uint32_t twins[2];
    if (!cli_quiet && labels->count < MOST_TYPED_NAMES && spelling_find_twins(labels, twins))
        cli_note("'%s' and '%s' are two nodes, though they differ only in case or spelling",
                 labels_text(labels, twins[0]), labels_text(labels, twins[1]));
    const bool changed = settle_strays(edges);
    return unify_whole_numbers(edges) || changed;
}
