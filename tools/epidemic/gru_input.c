#include "gru_input.h"

#include <stdlib.h>
#include <strings.h>

static size_t position(const char *const *names, size_t count, const char *name) {
    size_t k = 0;
    while (k < count && strcasecmp(names[k], name) != 0)
        k++;
    return k;
}

static bool has_compartments(const char *const *names, size_t count) {
    return position(names, count, "S") < count && position(names, count, "I") < count &&
           position(names, count, "R") < count;
}

static bool varies(const struct series_table *series, size_t k) {
    for (size_t group = 0; group < series->groups.count; group++) {
        const struct series *item = &series->items[group];
        for (size_t row = 1; row < item->length; row++)
            if (fabs(item->values[row * item->width + k] - item->values[k]) > 0)
                return true;
    }
    return false;
}

static void reorder(struct series_table *series, const size_t *order) {
    const size_t width = series->width;
    const char **names = cli_allocate(width, sizeof *names);
    double *row = cli_allocate(width, sizeof *row);
    for (size_t k = 0; k < width; k++)
        names[k] = series->names[order[k]];
    series->names = names;
    for (size_t group = 0; group < series->groups.count; group++) {
        for (size_t i = 0; i < series->items[group].length; i++) {
            double *values = series->items[group].values + i * width;
            memcpy(row, values, width * sizeof *row);
            for (size_t k = 0; k < width; k++)
                values[k] = row[order[k]];
        }
    }
    free(row);
}

struct gru_roles gru_roles_choose(struct series_table *series, const char *targets) {
    enum part { TARGET, INPUT, CONSTANT, PARTS };
    const size_t width = series->width;
    const bool outbreak = has_compartments(series->names, width);
    targets = targets ? targets : outbreak ? "I" : NULL;
    const struct list wanted = list_split(targets, ',');
    for (size_t i = 0; i < wanted.count; i++)
        if (position(series->names, width, wanted.items[i]) == width)
            cli_misuse("--target: '%s' is not one of the columns %s", wanted.items[i],
                       list_join(series->names, width, ", "));
    size_t *order = cli_allocate(width, sizeof *order);
    size_t ends[PARTS];
    for (size_t part = TARGET, count = 0; part < PARTS; ends[part++] = count) {
        for (size_t k = 0; k < width; k++) {
            const char *name = series->names[k];
            const bool moves =
                width == 1 || varies(series, k) || (outbreak && list_has("S,I,R,new", name));
            if (part == ((targets ? list_has(targets, name) : moves) ? TARGET
                         : moves                                     ? INPUT
                                                                     : CONSTANT))
                order[count++] = k;
        }
    }
    if (ends[TARGET] == 0)
        cli_fail("%s: no column changes over time", series->table->path);
    reorder(series, order);
    free(order);
    char **names = (char **)series->names;
    return (struct gru_roles){.inputs = {ends[INPUT], names},
                              .targets = ends[TARGET],
                              .constants = {width - ends[INPUT], names + ends[INPUT]}};
}

char *gru_roles_columns(const struct gru_roles *roles, const struct table *table) {
    const size_t inputs = roles->inputs.count;
    const size_t count = inputs + roles->constants.count;
    const char **names = cli_allocate(count, sizeof *names);
    for (size_t k = 0; k < count; k++) {
        names[k] = k < inputs ? roles->inputs.items[k] : roles->constants.items[k - inputs];
        if (table_find(table, names[k]) == NO_FIELD)
            table_fail_header(table, "no column '%s', which the model was trained on", names[k]);
    }
    char *joined = list_join(names, count, ",");
    free(names);
    return joined;
}

enum scale_kind gru_roles_scale(const struct gru_roles *roles, size_t input) {
    const char *name = roles->inputs.items[input];
    if (!has_compartments((const char *const *)roles->inputs.items, roles->inputs.count))
        return list_has("cases", name) ? SCALE_COUNT : SCALE_PLAIN;
    return list_has("S", name)     ? SCALE_SHARE
           : list_has("I,R", name) ? SCALE_ROOT
           : list_has("new", name) ? SCALE_FLOW_ROOT
                                   : SCALE_PLAIN;
}

static void read_features(const struct series_table *series, const char *path,
                          struct gru_roles *roles, struct sequence *sequences) {
    struct table *table = table_open(path);
    struct groups keys = groups_choose_like(table, &series->groups);
    struct variables columns = {roles->features.count,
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
    const bool outbreak = has_compartments(series->names, series->width);
    const size_t infected = position(series->names, series->width, "I");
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

void gru_hold_out(const struct series_table *series, double share, struct random *random,
                  struct sequence *sequences) {
    const struct groups *groups = &series->groups;
    const struct column *graph = NULL;
    for (size_t k = 0; k < groups->key_count; k++)
        if (list_has("graph", groups->keys[k]->name) && groups->keys[k]->labels->count > 1)
            graph = groups->keys[k];
    const size_t units = graph ? graph->labels->count : groups->count;
    if (units == 1)
        sequences->held_out -= (size_t)(share * (double)sequences->length);
    if (units <= 1 || share == 0)
        return;
    bool *held = cli_allocate(units, sizeof *held);
    for (size_t left = (size_t)fmax(share * (double)units, 1); left > 0;) {
        const size_t unit = random_below(random, units);
        left -= !held[unit];
        held[unit] = true;
    }
    for (size_t group = 0; group < groups->count; group++)
        if (held[graph ? graph->ids[*groups_rows(groups, group)] : group])
            sequences[group].held_out = 0;
    free(held);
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
