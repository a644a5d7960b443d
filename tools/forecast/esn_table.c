#include "esn_table.h"

#include "schema/model_table.h"

#define FORMAT "esn/1"

enum { KEYS, TIME, COLUMNS };
static const char *const labels[ESN_LABELS] = {"keys", "time_column", "columns"};

enum { CENTER, SPREAD, READOUT, STATE };
static const char *const vectors[ESN_VECTORS] = {"center", "spread", "readout", "state"};

static char *join_names(const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strchr(names[i], ','))
            cli_fail("a model cannot hold the name '%s', which has a comma; rename it", names[i]);
    return list_join(names, count, ",");
}

/* The format comes last, so that a row that was cut short cannot pass for a whole one. */
const char *put_esn_header(struct output *output, const struct series_table *series) {
    put_key_names(output, &series->groups);
    put_text(output, "origin");
    for (size_t i = 0; i < ESN_LABELS; i++)
        put_text(output, labels[i]);
    put_reservoir_names(output);
    put_names(output, "washout,train,forget,ridge");
    for (size_t i = 0; i < ESN_VECTORS; i++)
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
    put_text(&cells, join_names(series->names, series->width));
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
    put_vector(output, model->readout, design->inputs * design->nodes);
    put_vector(output, model->state, design->nodes);
    put_text(output, FORMAT);
    end_row(output);
}

struct esn_table esn_table_open(const char *path) {
    struct table *table = table_open(path);
    struct esn_table models = {.table = table, .format = model_format_column(table, FORMAT)};
    for (size_t i = 0; i < ESN_LABELS; i++)
        models.labels[i] = table_column(table, labels[i], COLUMN_LABEL, NULL);
    models.reservoir = reservoir_columns_ask(table);
    for (size_t i = 0; i < ESN_VECTORS; i++)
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
        model_check_format(table, models->format, row, FORMAT);
        reservoir_columns_check(&models->reservoir, table, row);
        for (size_t i = 0; i < ESN_LABELS; i++) {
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
    return reservoir_columns_design(&models->reservoir, row, models->variables.count);
}

bool esn_table_alike(const struct esn_table *models, size_t row, size_t other) {
    const struct reservoir_design designs[] = {esn_table_design(models, row),
                                               esn_table_design(models, other)};
    return reservoir_designs_equal(&designs[0], &designs[1]) &&
           esn_table_step(models, row) == esn_table_step(models, other);
}

void esn_table_model(const struct esn_table *models, size_t row, struct esn_model *model) {
    const size_t nodes = esn_table_design(models, row).nodes;
    const size_t inputs = models->variables.count;
    model_read_vector(models->table, models->vectors[CENTER], row, model->center, inputs);
    model_read_vector(models->table, models->vectors[SPREAD], row, model->spread, inputs);
    model_read_vector(models->table, models->vectors[READOUT], row, model->readout, inputs * nodes);
    model_read_vector(models->table, models->vectors[STATE], row, model->state, nodes);
}
