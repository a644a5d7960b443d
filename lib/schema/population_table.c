#include "schema/population_table.h"

#include <stdlib.h>

static size_t shared_labels(const struct column *wanted, const struct column *offered) {
    size_t shared = 0;
    for (uint32_t id = 0; id < wanted->labels->count; id++)
        shared += labels_find(offered->labels, labels_text(wanted->labels, id)) != NO_LABEL;
    return shared;
}

/* The column that stands for a key, or NULL. `columns` is by field, and has NULL for the
 * population. */
static struct column *find_partner(const struct table *table, struct column *const *columns,
                                   const struct column *key, bool any_name) {
    const size_t named = table_find(table, key->name);
    struct column *partner = named == NO_FIELD ? NULL : columns[named];
    size_t most = partner ? shared_labels(key, partner) : 0;
    for (size_t field = 0; field < table->width && any_name && most < key->labels->count; field++) {
        const size_t shared = columns[field] ? shared_labels(key, columns[field]) : 0;
        partner = shared > most ? columns[field] : partner;
        most = shared > most ? shared : most;
    }
    return partner;
}

/* Of the rows of a group of the file. */
static double population_of(const struct table *table, const struct column *population,
                            const struct groups *keys, size_t group) {
    const uint32_t *rows = groups_rows(keys, group);
    const double first = population->numbers[*rows];
    if (first < 0)
        table_fail(table, *rows, population, "%g is negative", first);
    for (size_t i = 1; i < groups_size(keys, group); i++)
        if (population->numbers[rows[i]] != first)
            table_fail(table, rows[i], population,
                       "a second population%s, after that on line %zu%s",
                       groups_describe(keys, group), table_line(table, *rows),
                       keys->key_count ? "" : ", and no column tells whose it is");
    return first;
}

double *population_table_match(const char *path, const struct groups *groups, bool are_regions) {
    const bool any_name = are_regions && groups->key_count == 1;
    struct table *table = table_open(path);
    const struct column *population = table_column(table, "population", COLUMN_COUNT, NULL);
    struct column **columns = cli_allocate(table->width, sizeof *columns);
    for (size_t field = 0; field < table->width; field++)
        if (field != population->field)
            columns[field] = table_column_at(table, field, COLUMN_LABEL);
    table_read(table);

    struct groups own = {.keys = cli_allocate(groups->key_count, sizeof *own.keys)};
    struct groups offered = {.keys = cli_allocate(groups->key_count, sizeof *offered.keys)};
    for (size_t k = 0; k < groups->key_count; k++) {
        struct column *partner = find_partner(table, columns, groups->keys[k], any_name);
        if (partner) {
            own.keys[own.key_count++] = groups->keys[k];
            offered.keys[offered.key_count++] = partner;
        }
    }
    /* A lone row that names something else is not meant for these regions. */
    if (groups->count > 0 && any_name && own.key_count == 0 && table->width > 1)
        table_fail_header(table, "no column has the labels of '%s', such as '%s'",
                          groups->keys[0]->name, labels_text(groups->keys[0]->labels, 0));
    groups_form(&offered, table);
    double *populations = cli_allocate(groups->count, sizeof *populations);
    for (size_t group = 0; group < groups->count; group++) {
        char *keys = row_keys(&own, *groups_rows(groups, group));
        const uint32_t match = labels_find(&offered.cells, keys);
        populations[group] =
            match == NO_LABEL ? NAN : population_of(table, population, &offered, match);
        free(keys);
    }
    free(own.keys);
    free(columns);
    return populations;
}
