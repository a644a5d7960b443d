#include "schema/edge_names.h"

#include "cli/options.h"
#include "schema/spelling.h"
#include "table/number.h"

#include <stdio.h>
#include <stdlib.h>

#define KEEP_ADVICE "or keep it with --header or --no-header"

/* Nodes are numbered if at least so many names are numbers, and no more than so many are not. */
enum { FEWEST_NUMBERS = 10, MOST_STRAYS = 4 };

/* Larger networks are not typed by hand. */
enum { MOST_TYPED_NAMES = 50000 };

/* A file may declare so many nodes, and so many more for each row. */
enum { MOST_DECLARED = 1000000, DECLARED_PER_ROW = 100 };

struct ends {
    const struct table *table;
    struct column *source, *target;
};

/* How often a name occurs, up to 2, and in `*place` the first row that has it. */
static size_t count_uses(struct ends ends, uint32_t id, size_t *place) {
    size_t uses = 0;
    for (size_t row = 0; row < ends.table->rows && uses < 2; row++)
        if ((ends.source->ids[row] == id || ends.target->ids[row] == id) && uses++ == 0)
            *place = row;
    return uses;
}

static void check_rows(struct ends ends, bool in_doubt, bool told) {
    const struct labels *labels = ends.source->labels;
    const uint32_t *source = ends.source->ids;
    const uint32_t *target = ends.target->ids;
    const size_t last = ends.table->rows - 1;
    bool linked = false;
    for (size_t row = 0; row <= last; row++) {
        linked |= target[row] != NO_TARGET;
        if (source[row] == NO_TARGET)
            table_fail(ends.table, row, ends.source, "the node's name is empty");
    }
    size_t place;
    if (!told && !linked && strcmp(ends.table->names[0], "1") == 0)
        table_fail(ends.table, 0, NULL,
                   "no row has two columns, as an edge needs; if these are isolated nodes, give "
                   "--no-header");
    if (in_doubt && count_uses(ends, source[0], &place) < 2 &&
        (target[0] == NO_TARGET || count_uses(ends, target[0], &place) < 2))
        table_fail(ends.table, 0, NULL,
                   "'%s' and '%s' could be nodes or a heading; give --header or --no-header",
                   labels_text(labels, source[0]), labels_text(labels, target[0]));
    if (!told && target[last] == NO_TARGET &&
        list_has(TOTALS_NAMES, labels_text(labels, source[last])))
        table_fail(ends.table, last, ends.source,
                   "'%s' looks like a row of totals; remove it, " KEEP_ADVICE,
                   labels_text(labels, source[last]));
}

/* Many programs start a file with "NODES EDGES", "NODES NODES EDGES", or the two on a line each.
 * Nodes without edges count too, so numbered nodes need only stay within the count. */
static void refuse_counts(struct ends ends) {
    const struct table *table = ends.table;
    const size_t head = *table_peek(table, 0, 1) || *table_peek(table, 1, 1) ? 1 : 2;
    const char *nodes = table_peek(table, 0, 0);
    const bool square = strcmp(nodes, table_peek(table, 0, 1)) == 0 && *table_peek(table, 0, 2);
    const char *edges = head == 2 ? table_peek(table, 1, 0) : table_peek(table, 0, 1 + square);
    if (table->rows < head + 2 || !number_is_spelt(nodes) ||
        strtod(edges, NULL) != (double)(table->rows - head))
        return;
    const struct labels *labels = ends.source->labels;
    bool *seen = cli_allocate(labels->count, sizeof *seen);
    for (size_t row = head; row < table->rows; row++)
        seen[ends.source->ids[row]] = seen[ends.target->ids[row]] = true;
    double count = 0;
    double highest = 0;
    for (uint32_t id = NO_TARGET + 1; id < labels->count; id++) {
        count += seen[id];
        highest = seen[id] ? fmax(highest, strtod(labels_text(labels, id), NULL)) : highest;
    }
    free(seen);
    if (count == strtod(nodes, NULL) || fmax(count, highest) <= strtod(nodes, NULL))
        table_fail(table, 0, NULL,
                   "%s and %s could be nodes, or the counts of nodes and edges; %s, or give "
                   "--no-header if they are nodes",
                   nodes, edges, head == 1 ? "skip them with --header" : "remove them");
}

/* Whether a name is really several numbers, or a piece of a tuple such as (0, 1). */
static bool is_missplit(const char *name) {
    const size_t length = strspn(name, "0123456789.");
    return (*name == '(' && !strchr(name, ')')) ||
           (length > 0 && name[length] && !name[strspn(name, "0123456789 \t,;.")]);
}

/* Sets each label's `meaning`: itself, the 7 that pandas writes as 7.0 in a column with gaps, or no
 * target for an NA among numbered nodes. Returns whether any is not itself. */
static bool interpret(struct ends ends, bool told, uint32_t *meaning) {
    const struct labels *labels = ends.source->labels;
    uint32_t strays[MOST_STRAYS + 1];
    size_t stray_count = 0;
    size_t place = 0;
    bool changed = false;
    for (uint32_t id = NO_TARGET + 1; id < labels->count; id++) {
        const char *name = labels_text(labels, id);
        double value;
        const enum number_form form = number_parse(name, labels_size(labels, id), false, &value);
        char plain[NUMBER_ROOM] = "";
        if (form > NUMBER_WHOLE && value == floor(value) && fabs(value) < 1e15)
            *number_format(plain, value, RESULT_DIGITS) = '\0';
        meaning[id] =
            *plain && labels_find(labels, plain) != NO_LABEL ? labels_find(labels, plain) : id;
        if (meaning[id] != id && !changed)
            cli_note("took names such as %s for the whole number", name);
        changed |= meaning[id] != id;
        if (form <= NUMBER_MISSING && stray_count <= MOST_STRAYS)
            strays[stray_count++] = id;
        if (!told && is_missplit(name) && count_uses(ends, id, &place))
            table_fail(
                ends.table, place, NULL,
                "'%.60s' does not look like one node; separate all columns with tabs, " KEEP_ADVICE,
                name);
    }
    for (size_t i = 0; i < stray_count && stray_count <= MOST_STRAYS &&
                       labels->count > FEWEST_NUMBERS + stray_count;
         i++) {
        const char *name = labels_text(labels, strays[i]);
        const size_t uses = count_uses(ends, strays[i], &place);
        if (table_is_missing(ends.table, name))
            meaning[strays[i]] = NO_TARGET;
        else if (uses == 1 && !told)
            table_fail(ends.table, place,
                       ends.source->ids[place] == strays[i] ? ends.source : ends.target,
                       "'%.60s' stands among nodes that are numbers; mend it, " KEEP_ADVICE, name);
    }
    for (uint32_t id = NO_TARGET + 1; id < labels->count; id++) {
        meaning[id] =
            list_has(cli_text("missing"), labels_text(labels, id)) ? NO_TARGET : meaning[id];
        if (meaning[id] == NO_TARGET)
            cli_note("took a target of %s for none", labels_text(labels, id));
        changed |= meaning[id] == NO_TARGET;
    }
    return changed;
}

static uint32_t add_name(struct labels *labels, bool two_sided, size_t side, const char *name) {
    char *full = cli_format("%s%s", !two_sided ? "" : side ? "column-" : "row-", name);
    const uint32_t id = labels_add(labels, full, strlen(full));
    free(full);
    return id;
}

/* Numbers the nodes afresh, in order of first appearance. */
static void rename_nodes(struct ends ends, const uint32_t *meaning, bool two_sided) {
    struct labels *labels = ends.source->labels;
    struct labels names = {0};
    uint32_t *new_ids = cli_allocate(labels->count, 2 * sizeof *new_ids);
    labels_add(&names, "", 0);
    for (size_t row = 0; row < ends.table->rows; row++)
        for (size_t side = 0; side < 2; side++) {
            uint32_t *id = (side ? ends.target : ends.source)->ids + row;
            uint32_t *new_id = &new_ids[2 * (size_t)*id + side];
            if (meaning[*id] == NO_TARGET && side == 0)
                table_fail(ends.table, row, ends.source, "'%s' is no node's name",
                           labels_text(labels, *id));
            if (meaning[*id] != NO_TARGET && !*new_id)
                *new_id = add_name(&names, two_sided, side, labels_text(labels, meaning[*id]));
            *id = *new_id;
        }
    labels_free(labels);
    *labels = names;
    free(new_ids);
}

static void add_declared(const struct edge_layout *layout, struct labels *labels) {
    for (size_t side = 0; side <= layout->two_sided; side++) {
        if (layout->declared[side] > MOST_DECLARED + DECLARED_PER_ROW * layout->table->rows)
            cli_fail("%s: %zu nodes are declared for %zu rows; is the file whole?",
                     layout->table->path, layout->declared[side], layout->table->rows);
        for (size_t node = 1; node <= layout->declared[side]; node++) {
            char name[NUMBER_ROOM];
            *number_format_count(name, node) = '\0';
            add_name(labels, layout->two_sided, side, name);
        }
    }
}

void edge_names_settle(const struct edge_layout *layout, struct column *source,
                       struct column *target, bool told) {
    const struct ends ends = {layout->table, source, target};
    struct labels *labels = source->labels;
    if (ends.table->rows == 0)
        return;
    check_rows(ends, layout->in_doubt, told);
    if (layout->may_count)
        refuse_counts(ends);
    if (!labels_are_numbers(labels) || layout->two_sided || cli_text("missing")) {
        uint32_t *meaning = cli_allocate(labels->count, sizeof *meaning);
        if (interpret(ends, told, meaning) || layout->two_sided)
            rename_nodes(ends, meaning, layout->two_sided);
        free(meaning);
        /* Genes such as a and A are different nodes, so twins are only pointed out. */
        uint32_t twins[2];
        if (!cli_quiet && labels->count < MOST_TYPED_NAMES && spelling_find_twins(labels, twins))
            cli_note("'%s' and '%s' are two nodes, though they differ only in case or spelling",
                     labels_text(labels, twins[0]), labels_text(labels, twins[1]));
    }
    add_declared(layout, labels);
}
