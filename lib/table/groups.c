#include "table/groups.h"

#include "num/sort.h"

#include <stdlib.h>
#include <strings.h>

struct groups groups_choose(struct table *table, const char *by, const char *usual) {
    const bool none = by && strcasecmp(by, "none") == 0;
    const struct list names = list_split(none ? NULL : by ? by : usual, ',');
    struct groups groups = {.keys = cli_allocate(names.count, sizeof *groups.keys)};
    for (size_t i = 0; i < names.count; i++) {
        const size_t field = table_find(table, names.items[i]);
        const bool taken = field != NO_FIELD && table_is_taken(table, field);
        if (by && taken)
            cli_misuse("--by: column '%s' has another role", names.items[i]);
        if (by || (field != NO_FIELD && !taken))
            groups.keys[groups.key_count++] =
                table_column(table, names.items[i], COLUMN_LABEL, "--by");
    }
    return groups;
}

struct groups groups_choose_like(struct table *table, const struct groups *other) {
    const char **names = cli_allocate(other->key_count, sizeof *names);
    for (size_t k = 0; k < other->key_count; k++)
        names[k] = other->keys[k]->name;
    const struct groups groups =
        groups_choose(table, NULL, list_join(names, other->key_count, ","));
    free(names);
    return groups;
}

void put_key_names(struct output *output, const struct groups *groups) {
    for (size_t k = 0; k < groups->key_count; k++)
        put_text(output, groups->keys[k]->name);
}

void put_row_keys(struct output *output, const struct groups *groups, size_t row) {
    for (size_t k = 0; k < groups->key_count; k++)
        put_label(output, groups->keys[k]->labels, groups->keys[k]->ids[row]);
}

char *row_keys(const struct groups *groups, size_t row) {
    struct output text = {0};
    put_row_keys(&text, groups, row);
    return output_take_cells(&text);
}

static bool same_keys(const struct groups *groups, size_t row, size_t other) {
    for (size_t k = 0; k < groups->key_count; k++)
        if (groups->keys[k]->ids[row] != groups->keys[k]->ids[other])
            return false;
    return true;
}

/* Where the rows end that follow this one with the same keys. */
static size_t end_of_run(const struct groups *groups, size_t row, size_t rows) {
    if (groups->key_count == 0)
        return rows;
    const uint32_t *ids = groups->keys[0]->ids;
    size_t end = row + 1;
    /* Sixteen at a time: equal to their neighbours, they are equal to the first. */
    while (groups->key_count == 1 && end + 16 <= rows && ids[end] == ids[row] &&
           memcmp(ids + end - 1, ids + end, 16 * sizeof *ids) == 0)
        end += 16;
    while (end < rows && ids[end] == ids[row] &&
           (groups->key_count == 1 || same_keys(groups, row, end)))
        end++;
    return end;
}

struct run {
    uint32_t group, end;
};

/* A new array of the runs of rows with equal keys. Text is formatted only when a run's keys differ
 * from those of the last run with the same last key. */
static struct run *find_runs(struct groups *groups, size_t rows) {
    const struct column *last = groups->key_count ? groups->keys[groups->key_count - 1] : NULL;
    struct run *runs = cli_resize(NULL, rows, sizeof *runs);
    struct run *seen = cli_allocate(last ? last->labels->count : 1, sizeof *seen);
    struct output text = {0};
    buffer_room(&text.buffer, 1);
    for (size_t row = 0, count = 0; row < rows; row = runs[count++].end) {
        struct run *before = &seen[last ? last->ids[row] : 0];
        if (before->end == 0 || !same_keys(groups, row, before->end - 1)) {
            text.buffer.size = 0;
            put_row_keys(&text, groups, row);
            *before = (struct run){labels_add(&groups->cells, text.buffer.bytes, text.buffer.size),
                                   (uint32_t)row + 1};
        }
        runs[count] = (struct run){before->group, (uint32_t)end_of_run(groups, row, rows)};
    }
    free(text.buffer.bytes);
    free(seen);
    return runs;
}

void groups_form(struct groups *groups, const struct table *table) {
    if (table->rows > UINT32_MAX)
        cli_fail("%s: more rows than the limit of %u", table->path, UINT32_MAX);
    struct run *runs = find_runs(groups, table->rows);
    groups->count = groups->cells.count;
    groups->starts = cli_allocate(groups->count + 2, sizeof *groups->starts);
    groups->rows = cli_resize(NULL, table->rows, sizeof *groups->rows);
    for (size_t row = 0, i = 0; row < table->rows; row = runs[i++].end)
        groups->starts[(size_t)runs[i].group + 2] += runs[i].end - row;
    for (size_t group = 0; group < groups->count; group++)
        groups->starts[group + 2] += groups->starts[group + 1];
    for (uint32_t row = 0, i = 0; row < table->rows; i++) {
        const struct run run = runs[i];
        uint32_t *place = groups->rows + groups->starts[run.group + 1];
        groups->starts[run.group + 1] += run.end - row;
        while (row < run.end)
            *place++ = row++;
    }
    free(runs);
}

void groups_form_whole(struct groups *groups, const struct table *table) {
    labels_add(&groups->cells, "", 0);
    groups->count = table->rows > 0;
    groups->starts = cli_allocate(2, sizeof *groups->starts);
    groups->starts[1] = table->rows;
    groups->rows = cli_allocate(1, sizeof *groups->rows);
}

uint32_t *groups_match(const struct groups *groups, const struct table *table,
                       const struct groups *other, const struct table *other_table) {
    struct groups shared = {.keys = cli_allocate(other->key_count, sizeof *shared.keys)};
    for (size_t k = 0; k < other->key_count; k++) {
        for (size_t own = 0; own < groups->key_count; own++)
            if (strcmp(groups->keys[own]->name, other->keys[k]->name) == 0)
                shared.keys[shared.key_count++] = groups->keys[own];
        if (shared.key_count <= k && other->count > 1)
            table_fail_header(table, "no column '%s' to match %s by", other->keys[k]->name,
                              other_table->path);
    }
    const bool only_one = shared.key_count < other->key_count && other->count == 1;
    uint32_t *matches = cli_allocate(groups->count, sizeof *matches);
    for (size_t group = 0; group < groups->count && !only_one; group++) {
        char *keys = row_keys(&shared, *groups_rows(groups, group));
        matches[group] = labels_find(&other->cells, keys);
        free(keys);
    }
    free(shared.keys);
    return matches;
}

struct local_ids groups_renumber(const struct groups *groups, const struct column *column,
                                 const char *missing) {
    const struct local_ids local = {cli_allocate(groups->starts[groups->count], sizeof(uint32_t)),
                                    cli_allocate(groups->count, sizeof(uint32_t))};
    struct sighting {
        size_t group; /* from 1 */
        uint32_t id;
    } *last = cli_allocate(column->labels->count, sizeof *last);
    for (size_t group = 0; group < groups->count; group++)
        for (size_t i = groups->starts[group]; i < groups->starts[group + 1]; i++) {
            const uint32_t id = column->ids[groups->rows[i]];
            if (last[id].group <= group) {
                const char *text = labels_text(column->labels, id);
                const bool absent = missing && (!*text || list_has(missing, text) ||
                                                list_has(cli_text("missing"), text));
                last[id] = (struct sighting){group + 1, absent ? NO_LABEL : local.counts[group]++};
            }
            local.ids[i] = last[id].id;
        }
    free(last);
    return local;
}

char *groups_describe(const struct groups *groups, size_t group) {
    char *text = cli_format("%s", "");
    for (size_t k = 0; k < groups->key_count; k++) {
        const struct column *key = groups->keys[k];
        char *longer = cli_format("%s%s %s '%s'", text, k ? "," : " of", key->name,
                                  labels_text(key->labels, key->ids[*groups_rows(groups, group)]));
        free(text);
        text = longer;
    }
    return text;
}

void rows_sort(uint32_t *rows, size_t count, const double *values) {
    cli_check(sort_by_value(rows, count, values));
}
