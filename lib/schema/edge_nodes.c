#include "schema/edge_nodes.h"

#include "cli/list.h"
#include "schema/edge_formats.h"

#include <stdlib.h>
#include <strings.h>

/* So many columns are compared for the labels that they share. */
enum { MOST_COMPARED = 6 };

size_t edge_nodes_next_free(const struct table *table, const struct edge_columns *columns,
                            size_t field, size_t other) {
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

void edge_nodes_put_source_first(const struct table *table, size_t *source, size_t *target) {
    static const char *const more[][2] = {{"start", "end"}, {"pre", "post"}};
    const size_t first = *source;
    for (size_t k = 0; k < USUAL_COUNT + sizeof more / sizeof *more && *source == first; k++)
        if (replaces(table->names[first], table->names[*target],
                     k < USUAL_COUNT ? usual_names[k] : more[k - USUAL_COUNT])) {
            *source = *target;
            *target = first;
        }
}

void edge_nodes_refuse_provenance(const struct table *table, const struct edge_columns *columns,
                                  size_t source, size_t target) {
    for (size_t rival = edge_nodes_next_free(table, columns, 0, source);
         rival < target && !table_is_numeric(table, source);
         rival = edge_nodes_next_free(table, columns, rival + 1, source)) {
        struct labels sources = peek_labels(table, source);
        struct labels targets = peek_labels(table, target);
        struct labels rivals = peek_labels(table, rival);
        double share;
        if (!list_has("id", table->names[rival]) && count_shared(&sources, &targets, &share) == 0 &&
            (source > target || count_shared(&rivals, &targets, &share) > 0 ||
             (rival > source && rivals.count > sources.count && !table_is_numeric(table, rival))))
            table_fail_header(table,
                              "'%s' could hold nodes or say where each row came from; give "
                              "--source %s or --source %s",
                              table->names[source], table->names[rival], table->names[source]);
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

void edge_nodes_refuse_others(const struct table *table, const struct edge_columns *columns,
                              size_t source) {
    size_t fields[MOST_COMPARED];
    struct labels labels[MOST_COMPARED] = {0};
    size_t count = 0;
    for (size_t field = source; field != NO_FIELD && count < MOST_COMPARED;
         field = edge_nodes_next_free(table, columns, field + 1, NO_FIELD))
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
        edge_nodes_put_source_first(table, &fields[pair[0]], &fields[pair[1]]);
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
