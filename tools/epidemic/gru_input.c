#include "gru_input.h"

#include <stdlib.h>
#include <strings.h>

size_t gru_position(const char *const *names, size_t count, const char *name) {
    size_t k = 0;
    while (k < count && strcasecmp(names[k], name) != 0)
        k++;
    return k;
}

bool gru_has_compartments(const char *const *names, size_t count) {
    return gru_position(names, count, "S") < count && gru_position(names, count, "I") < count &&
           gru_position(names, count, "R") < count;
}

static void read_features(const struct series_table *series, const char *path,
                          struct gru_roles *roles, struct sequence *sequences) {
    struct table *table = table_open(path);
    struct groups keys = groups_choose_like(table, &series->groups);
    struct variables columns = {.count = roles->features.count,
                                .columns =
                                    cli_allocate(roles->features.count, sizeof *columns.columns)};
    for (size_t k = 0; k < columns.count; k++)
        columns.columns[k] = table_column(table, roles->features.items[k], COLUMN_NUMBER, NULL);
    if (columns.count == 0) {
        /* Of the columns of graph-stats, these two count stray nodes more than they show structure.
         */
        const bool graph_stats = table_find(table, "eigenvector_variance") != NO_FIELD;
        columns = roles_variables(table, NULL, graph_stats ? "components,giant" : NULL);
        roles->features = (struct list){columns.count, cli_allocate(columns.count, sizeof(char *))};
        for (size_t k = 0; k < columns.count; k++)
            roles->features.items[k] = cli_format("%s", columns.columns[k]->name);
    }
    table_read(table);
    groups_form(&keys, table);
    const uint32_t *matches = groups_match(&series->groups, series->table, &keys, table);
    const size_t own = roles->constants.count;
    size_t missing = 0;
    for (size_t group = 0; group < series->groups.count; group++) {
        if (matches[group] == NO_LABEL)
            cli_fail("%s: no row for the series%s", table->path,
                     groups_describe(&series->groups, group));
        const uint32_t *rows = groups_rows(&keys, matches[group]);
        if (groups_size(&keys, matches[group]) > 1)
            table_fail(table, rows[1], NULL,
                       "a second row for the series%s; the keys must be named as in %s",
                       groups_describe(&series->groups, group), series->table->path);
        double *features =
            cli_resize((double *)sequences[group].features, own + columns.count, sizeof *features);
        bool complete = true;
        for (size_t k = 0; k < columns.count; k++) {
            features[own + k] = columns.columns[k]->numbers[*rows];
            complete = complete && !isnan(features[own + k]);
        }
        missing += !complete;
        sequences[group].features = features;
    }
    if (missing > 0)
        cli_note("took the mean for the missing features of %zu series", missing);
}

struct sequence *gru_sequences(struct series_table *series, const char *path,
                               struct gru_roles *roles) {
    series_table_bridge(series);
    const bool outbreak = gru_has_compartments(series->names, series->width);
    const size_t infected = gru_position(series->names, series->width, "I");
    struct sequence *sequences = cli_allocate(series->groups.count, sizeof *sequences);
    for (size_t group = 0; group < series->groups.count; group++) {
        const size_t length = series->items[group].length;
        double *features = cli_allocate(roles->constants.count, sizeof *features);
        for (size_t k = 0; k < roles->constants.count; k++)
            features[k] = length ? series->bridged[group][roles->inputs.count + k] : NAN;
        const double *rows = series->bridged[group];
        const bool has_ended =
            outbreak && length > 0 && rows[(length - 1) * series->width + infected] == 0;
        sequences[group] =
            (struct sequence){length, series->width, rows, features, length, has_ended};
    }
    if (path)
        read_features(series, path, roles, sequences);
    return sequences;
}

void gru_check_step(const struct series_table *series, double step) {
    for (size_t group = 0; group < series->groups.count; group++) {
        const struct series *item = &series->items[group];
        if (item->length > 1 && fabs(item->step - step) > 1e-6 * step)
            cli_fail("%s: the rows%s are %g apart, but the model's are %g apart",
                     series->table->path, groups_describe(&series->groups, group), item->step,
                     step);
    }
}
