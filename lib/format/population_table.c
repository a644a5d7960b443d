#include "format/population_table.h"

#include <stdlib.h>

static size_t shared_names(const struct labels *wanted, const struct labels *offered) {
    size_t shared = 0;
    for (uint32_t id = 0; id < wanted->count; id++)
        shared += labels_find(offered, labels_text(wanted, id)) != NO_LABEL;
    return shared;
}

/* A new array: the row, from 1, of each of the wanted names. */
static size_t *find_rows(const struct table *table, const struct column *names,
                         const struct labels *wanted) {
    size_t *row_of = cli_allocate(wanted->count, sizeof *row_of);
    for (size_t row = 0; row < table->rows; row++) {
        const char *name = labels_text(names->labels, names->ids[row]);
        const uint32_t id = labels_find(wanted, name);
        if (id != NO_LABEL && row_of[id])
            table_fail(table, row, names, "'%s' is also on line %zu", name,
                       table_line(table, row_of[id] - 1));
        if (id != NO_LABEL)
            row_of[id] = row + 1;
    }
    return row_of;
}

double *population_table_match(const char *path, const struct series_table *series) {
    struct table *table = table_open(path);
    const struct column *population = table_column(table, "population", COLUMN_COUNT, NULL);
    const struct column **others = cli_allocate(table->width, sizeof *others);
    size_t count = 0;
    for (size_t field = 0; field < table->width; field++)
        if (field != population->field)
            others[count++] = table_column_at(table, field, COLUMN_LABEL);
    table_read(table);

    const struct column *regions = series->groups.keys[0];
    const struct column *names = NULL;
    for (size_t i = 0, most = 0; i < count; i++) {
        const size_t shared = shared_names(regions->labels, others[i]->labels);
        names = shared > most ? others[i] : names;
        most = shared > most ? shared : most;
    }
    free(others);
    double *populations = cli_allocate(series->groups.count, sizeof *populations);
    if (series->groups.count == 0)
        return populations;
    if (!names)
        table_fail_header(table, "no column has the regions of %s, such as '%s'",
                          series->table->path, labels_text(regions->labels, 0));
    size_t *row_of = find_rows(table, names, regions->labels);
    size_t missing = 0;
    uint32_t example = 0;
    for (size_t group = 0; group < series->groups.count; group++) {
        const uint32_t id = regions->ids[*groups_rows(&series->groups, group)];
        populations[group] = row_of[id] ? population->numbers[row_of[id] - 1] : NAN;
        if (populations[group] < 0)
            table_fail(table, row_of[id] - 1, population, "%g is negative", populations[group]);
        if (isnan(populations[group]) && missing++ == 0)
            example = id;
    }
    if (missing > 0)
        cli_note("%s has no population for %zu region%s, such as '%s'; their results are NA",
                 table->path, missing, plural(missing), labels_text(regions->labels, example));
    free(row_of);
    table_close(table);
    return populations;
}
