#include "gru_table.h"

#include "schema/model_table.h"

#include <float.h>
#include <stdlib.h>

#define FORMAT "gru/1"

enum { INPUTS, CONSTANTS, FEATURES, SCALES, LISTS };
static const char *const lists[LISTS] = {"inputs", "constants", "features", "scales"};
static const char *const scale_names[SCALE_KINDS] = {"plain", "log",  "count",
                                                     "share", "root", "flow-root"};

enum { TARGETS, STEP, WINDOW, HORIZON, UNITS, DENSE, NUMBERS };
static const char *const numbers[NUMBERS] = {"targets", "step",  "window",
                                             "horizon", "units", "dense"};

enum { CENTER, SPREAD, LOW, HIGH, HIGH_SHARE, MARGIN, CHANGE, PARAMETERS, VECTORS };
static const char *const vectors[VECTORS] = {"center",     "spread", "low",    "high",
                                             "high_share", "margin", "change", "parameters"};

static double *scale_field(struct scale *scale, size_t vector) {
    return (double *[]){&scale->center, &scale->spread,     &scale->low,
                        &scale->high,   &scale->high_share, &scale->margin}[vector];
}

static void put_list(struct output *output, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strchr(names[i], ','))
            cli_fail("a model cannot hold the name '%s', which has a comma; rename it", names[i]);
    put_text(output, count ? list_join(names, count, ",") : "none");
}

void put_gru_model(struct output *output, const struct gru_model *model,
                   const struct gru_recipe *recipe, size_t seed,
                   const struct gru_outcome *outcome) {
    const struct forecaster *forecaster = &model->forecaster;
    const struct gru_shape *shape = &forecaster->gru.shape;
    put_names(output, list_join(lists, LISTS, ","));
    put_names(output, list_join(numbers, NUMBERS, ","));
    put_names(output, "steps,batch,rate,seed,best_step,validation_ratio");
    put_names(output, list_join(vectors, VECTORS, ","));
    put_text(output, "format");
    end_row(output);

    const struct list *roles[] = {&model->roles.inputs, &model->roles.constants,
                                  &model->roles.features};
    for (size_t i = 0; i < SCALES; i++)
        put_list(output, (const char *const *)roles[i]->items, roles[i]->count);
    const size_t scales = shape->inputs + shape->statics;
    const char **kinds = cli_allocate(scales, sizeof *kinds);
    for (size_t k = 0; k < scales; k++)
        kinds[k] = scale_names[forecaster->inputs[k].kind];
    put_list(output, kinds, scales);
    put_count(output, forecaster->targets);
    put_exact(output, model->step);
    const size_t sizes[] = {shape->window, forecaster->horizon, shape->units,
                            shape->hidden, recipe->steps,       recipe->batch};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        put_count(output, sizes[i]);
    put_exact(output, recipe->rate);
    put_count(output, seed);
    put_count(output, outcome->step);
    put_real(output, outcome->loss);

    double *values = cli_allocate(forecaster->gru.parameter_count, sizeof *values);
    for (size_t vector = CENTER; vector <= MARGIN; vector++) {
        for (size_t k = 0; k < scales; k++)
            values[k] = *scale_field(&forecaster->inputs[k], vector);
        put_vector(output, values, scales);
    }
    put_vector(output, forecaster->changes, forecaster->targets);
    for (size_t i = 0; i < forecaster->gru.parameter_count; i++)
        values[i] = forecaster->parameters[i];
    put_vector(output, values, forecaster->gru.parameter_count);
    put_text(output, FORMAT);
    end_row(output);
    free(values);
    free(kinds);
}

struct source {
    struct table *table;
    const struct column *lists[LISTS], *numbers[NUMBERS], *vectors[VECTORS];
};

static struct source open_source(const char *path) {
    struct source source = {.table = table_open(path)};
    struct table *table = source.table;
    const struct column *format = model_format_column(table, FORMAT);
    for (size_t i = 0; i < LISTS; i++)
        source.lists[i] = table_column(table, lists[i], COLUMN_TEXT, NULL);
    for (size_t i = 0; i < NUMBERS; i++)
        source.numbers[i] = table_column(table, numbers[i], COLUMN_NUMBER, NULL);
    for (size_t i = 0; i < VECTORS; i++)
        if (i < HIGH_SHARE || i > MARGIN || table_find(table, vectors[HIGH_SHARE]) != NO_FIELD)
            source.vectors[i] = table_column(table, vectors[i], COLUMN_TEXT, NULL);
    table_read(table);
    if (table->rows != 1)
        cli_fail("%s: %zu models, where exactly one is needed", table->path, table->rows);
    model_check_format(table, format, 0, FORMAT);
    return source;
}

static struct list read_list(const struct source *source, size_t list) {
    const char *text = column_text(source->lists[list], 0);
    return list_split(strcmp(text, "none") == 0 && list != INPUTS ? NULL : text, ',');
}

static size_t read_size(const struct source *source, size_t number, size_t most) {
    return (size_t)model_read_number(source->table, source->numbers[number], 0, 1, (double)most);
}

static void read_scales(const struct source *source, struct forecaster *forecaster,
                        double *values) {
    const size_t count = forecaster->gru.shape.inputs + forecaster->gru.shape.statics;
    const struct list kinds = read_list(source, SCALES);
    for (size_t vector = CENTER; vector <= MARGIN && source->vectors[vector]; vector++) {
        model_read_vector(source->table, source->vectors[vector], 0, values, count);
        for (size_t k = 0; k < count; k++)
            *scale_field(&forecaster->inputs[k], vector) = values[k];
    }
    for (size_t k = 0; k < count; k++) {
        struct scale *scale = &forecaster->inputs[k];
        while (kinds.count == count && scale->kind < SCALE_KINDS &&
               strcmp(kinds.items[k], scale_names[scale->kind]) != 0)
            scale->kind++;
        if (kinds.count != count || scale->kind == SCALE_KINDS || !(scale->spread > 0))
            table_fail(source->table, 0, source->lists[SCALES],
                       "the model is damaged: scale %zu is not valid", k + 1);
    }
}

/* For a model without the columns high_share and margin. Its highest S is about its largest
 * population, and smaller ones reach somewhat higher shares. Its features are taken to have had 160
 * values. */
static void estimate_limits(struct forecaster *forecaster) {
    struct scale *scales = forecaster->inputs;
    for (size_t k = 0; k < forecaster->gru.shape.inputs + forecaster->gru.shape.statics; k++)
        scales[k].margin = k < forecaster->gru.shape.inputs ? 1 : FORECASTER_FEW_VALUES / 160;
    for (size_t s = 0; s < forecaster->gru.shape.inputs; s++)
        for (size_t k = 0; scales[s].kind == SCALE_SHARE && k < forecaster->gru.shape.inputs; k++)
            scales[k].high_share = fmin(1.5 * scales[k].high / scales[s].high, 1);
}

struct gru_model gru_model_read(const char *path) {
    const struct source source = open_source(path);
    struct gru_model model = {
        .roles = {.inputs = read_list(&source, INPUTS),
                  .constants = read_list(&source, CONSTANTS),
                  .features = read_list(&source, FEATURES)},
        .step = model_read_number(source.table, source.numbers[STEP], 0, DBL_MIN, DBL_MAX)};
    struct gru_roles *roles = &model.roles;
    struct forecaster *forecaster = &model.forecaster;
    roles->targets = read_size(&source, TARGETS, roles->inputs.count);
    const struct gru_shape shape = {.window = read_size(&source, WINDOW, GRU_LONGEST),
                                    .inputs = roles->inputs.count,
                                    .statics = roles->constants.count + roles->features.count,
                                    .units = read_size(&source, UNITS, GRU_MOST_UNITS),
                                    .hidden = read_size(&source, DENSE, GRU_MOST_UNITS)};
    cli_check(forecaster_create(shape, roles->targets, read_size(&source, HORIZON, GRU_LONGEST),
                                forecaster));
    const size_t count = forecaster->gru.parameter_count;
    double *values = cli_allocate(count, sizeof *values);
    read_scales(&source, forecaster, values);
    if (!source.vectors[HIGH_SHARE])
        estimate_limits(forecaster);
    model_read_vector(source.table, source.vectors[CHANGE], 0, forecaster->changes, roles->targets);
    model_read_vector(source.table, source.vectors[PARAMETERS], 0, values, count);
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) > 1e9)
            table_fail(source.table, 0, source.vectors[PARAMETERS],
                       "the model is damaged: %g is too large", values[i]);
        forecaster->parameters[i] = (float)values[i];
    }
    free(values);
    return model;
}
