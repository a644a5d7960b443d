#include "esn_table.h"

#include "schema/model_table.h"

/* The later format has the last label, and the last two vectors. */
static const char *const formats[] = {"esn/1", "esn/2"};

enum { KEYS, TIME, COLUMNS, INPUTS };
static const char *const labels[ESN_LABELS] = {"keys", "time_column", "columns", "inputs"};

enum { CENTER, SPREAD, READOUT, STATE, LOW, HIGH };
static const char *const vectors[ESN_VECTORS] = {"center", "spread", "readout",
                                                 "state",  "low",    "high"};

static char *join_names(const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strchr(names[i], ','))
            cli_fail("a model cannot hold the name '%s', which has a comma; rename it", names[i]);
    return list_join(names, count, ",");
}

static bool needs_second_format(const struct esn_settings *settings) {
    return settings->bounded || settings->drivers > 0;
}

/* The format comes last, so that a row that was cut short cannot pass for a whole one. */
const char *put_esn_header(struct output *output, const struct series_table *series,
                           const struct esn_settings *settings) {
    const bool second = needs_second_format(settings);
    put_key_names(output, &series->groups);
    put_text(output, "origin");
    for (size_t i = 0; i < (second ? ESN_LABELS : INPUTS); i++)
        put_text(output, labels[i]);
    put_reservoir_names(output);
    put_names(output, "washout,train,forget,ridge");
    for (size_t i = 0; i < (second ? ESN_VECTORS : LOW); i++)
        put_text(output, vectors[i]);
    put_text(output, "format");
    end_row(output);

    const size_t key_count = series->groups.key_count;
    const char **keys = cli_allocate(key_count, sizeof *keys);
    for (size_t k = 0; k < key_count; k++)
        keys[k] = series->groups.keys[k]->name;
    struct output cells = {0};
    put_text(&cells, key_count ? join_names(keys, key_count) : "none");
    put_text(&cells, series->clock.name);
    const size_t outputs = series->width - settings->drivers;
    put_text(&cells, join_names(series->names, outputs));
    if (second)
        put_text(&cells, settings->drivers ? join_names(series->names + outputs, settings->drivers)
                                           : "none");
    return output_take_cells(&cells);
}

void put_esn_model(struct output *output, const struct series_table *series, const char *described,
                   size_t group, size_t row, const struct esn_settings *settings,
                   const struct esn_model *model) {
    put_cells(output, groups_cells(&series->groups, group));
    put_time(output, series_time(&series->items[group], row), series->clock.is_date);
    put_cells(output, described);
    const struct reservoir_design *design = &settings->design;
    put_reservoir(output, series->items[group].step, design);
    put_count(output, model->washout);
    put_count(output, model->train);
    put_exact(output, settings->forget);
    put_exact(output, model->ridge);
    put_vector(output, model->center, design->inputs);
    put_vector(output, model->spread, design->inputs);
    put_vector(output, model->readout, (design->inputs - model->drivers) * design->nodes);
    put_vector(output, model->state, design->nodes);
    if (needs_second_format(settings)) {
        put_vector(output, model->low, design->inputs);
        put_vector(output, model->high, design->inputs);
    }
    put_text(output, formats[needs_second_format(settings)]);
    end_row(output);
}

struct esn_table esn_table_open(const char *path) {
    struct table *table = table_open(path);
    const size_t format = table_find(table, "format");
    const bool second = format == NO_FIELD || !list_has(formats[0], table_peek(table, 0, format));
    const bool has_second = format != NO_FIELD && *table_peek(table, 0, format) && second;
    struct esn_table models = {.table = table,
                               .format = model_format_column(table, formats[second])};
    for (size_t i = 0; i < (has_second ? ESN_LABELS : INPUTS); i++)
        models.labels[i] = table_column(table, labels[i], COLUMN_LABEL, NULL);
    models.reservoir = reservoir_columns_ask(table);
    for (size_t i = 0; i < (has_second ? ESN_VECTORS : LOW); i++)
        models.vectors[i] = table_column(table, vectors[i], COLUMN_TEXT, NULL);
    struct column *origin = table_column(table, "origin", COLUMN_TIME, NULL);
    origin->keeps_clock = true;
    models.origin = origin;

    /* A table without rows says nothing of its series, and gets the names of case counts. */
    const bool empty = !*table_peek(table, 0, models.format->field);
    const char *time = table_peek(table, 0, models.labels[TIME]->field);
    const char *columns = table_peek(table, 0, models.labels[COLUMNS]->field);
    if (!empty && (!*time || !*columns))
        table_fail(table, 0, models.labels[*time ? COLUMNS : TIME],
                   "the model is damaged: no name");
    models.clock = (struct clock){empty ? "date" : time, origin->is_date, true};
    models.variables = list_split(empty ? "cases" : columns, ',');
    const char *drivers = has_second ? table_peek(table, 0, models.labels[INPUTS]->field) : "none";
    models.drivers = list_split(strcmp(drivers, "none") == 0 ? NULL : drivers, ',');
    models.keys = groups_choose(
        table, NULL,
        cli_format("%s," SERIES_KEYS,
                   empty ? "none" : table_peek(table, 0, models.labels[KEYS]->field)));
    return models;
}

bool esn_table_next(struct esn_table *models) {
    const struct table *table = models->table;
    if (!table_read_batch(models->table))
        return false;
    for (size_t row = 0; row < table->rows; row++) {
        model_check_format(table, models->format, row, formats[models->labels[INPUTS] != NULL]);
        reservoir_columns_check(&models->reservoir, table, row);
        for (size_t i = 0; i < ESN_LABELS && models->labels[i]; i++) {
            const struct column *column = models->labels[i];
            if (column->ids[row] != 0)
                table_fail(table, row, column,
                           "this model has '%s' and the first has '%s'; forecast them apart",
                           labels_text(column->labels, column->ids[row]),
                           labels_text(column->labels, 0));
        }
    }
    return true;
}

double esn_table_step(const struct esn_table *models, size_t row) {
    return reservoir_columns_step(&models->reservoir, row);
}

struct reservoir_design esn_table_design(const struct esn_table *models, size_t row) {
    return reservoir_columns_design(&models->reservoir, row,
                                    models->variables.count + models->drivers.count);
}

bool esn_table_alike(const struct esn_table *models, size_t row, size_t other) {
    const struct reservoir_design designs[] = {esn_table_design(models, row),
                                               esn_table_design(models, other)};
    return reservoir_designs_equal(&designs[0], &designs[1]) &&
           esn_table_step(models, row) == esn_table_step(models, other);
}

void esn_table_model(const struct esn_table *models, size_t row, struct esn_model *model) {
    const size_t nodes = esn_table_design(models, row).nodes;
    const size_t inputs = models->variables.count + models->drivers.count;
    model->drivers = models->drivers.count;
    model_read_vector(models->table, models->vectors[CENTER], row, model->center, inputs);
    model_read_vector(models->table, models->vectors[SPREAD], row, model->spread, inputs);
    model_read_vector(models->table, models->vectors[READOUT], row, model->readout,
                      models->variables.count * nodes);
    model_read_vector(models->table, models->vectors[STATE], row, model->state, nodes);
    if (!models->vectors[LOW])
        model->low = model->high = NULL;
    if (model->low) {
        model_read_vector(models->table, models->vectors[LOW], row, model->low, inputs);
        model_read_vector(models->table, models->vectors[HIGH], row, model->high, inputs);
    }
}
