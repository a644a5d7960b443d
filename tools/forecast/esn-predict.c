#include "cli/progress.h"
#include "esn_table.h"
#include "schema/forecast_table.h"
#include "schema/origins.h"
#include "table/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct about about = {
    .purpose = "Forecast with echo state networks, by feeding each its own output.\n\n"
               "A model of the preset 'general' that runs away is held within half the range of "
               "its training rows beyond that range, with a note.",
    .input = "models from esn-train. They may be filtered or joined, and come from different "
             "reservoirs.",
    .output = "the keys, origin, horizon, the time, days, and the columns that were trained on. A "
              "value that is not finite is NA.",
    .example = "gen-cases | covid-clean | covid-transform | esn-train | esn-predict --horizon 14",
    .source = "Alexander (2021), PhD thesis, University of Maryland, section 4.2.2.",
};

/* Rows first .. end - 1 of the present batch share the reservoir and the step. */
struct task {
    struct esn_table models;
    size_t horizon;
    struct reservoir reservoir;
    size_t first, end;
    struct series_table future; /* of the drivers, if `table` is not NULL */
    bool future_is_timed;
    atomic_size_t failed, held, outrun;
};

/* A file without keys serves all models. */
static void read_future(struct task *task, const char *path) {
    const struct esn_table *models = &task->models;
    if (models->drivers.count == 0)
        cli_fail("%s: --future is for models that were trained with --inputs", models->table->path);
    struct table *table = table_open(path);
    const char **keys = cli_allocate(models->keys.key_count, sizeof *keys);
    bool keyed = false;
    for (size_t k = 0; k < models->keys.key_count; k++) {
        keys[k] = models->keys.keys[k]->name;
        keyed |= table_find(table, keys[k]) != NO_FIELD;
    }
    const bool named_time = table_find(table, models->clock.name) != NO_FIELD;
    const struct series_columns columns = {
        .time = named_time              ? models->clock.name
                : models->clock.is_date ? NULL
                                        : "none",
        .values = list_join((const char *const *)models->drivers.items, models->drivers.count, ","),
        .by = keyed ? list_join(keys, models->keys.key_count, ",") : "none"};
    task->future = series_table_read(table, &columns);
    task->future_is_timed = named_time || task->future.clock.is_date;
    if (task->future_is_timed && task->future.clock.is_date != models->clock.is_date)
        table_fail_header(table, "the times must be %s, as the models' are",
                          models->clock.is_date ? "dates" : "numbers");
    series_table_bridge(&task->future);
}

/* A new array of the drivers at each time of a forecast. Where the file has none, they stay. */
static double *find_future(struct task *task, const char *keys, const struct series *forecast,
                           const struct esn_model *model) {
    const struct series_table *future = &task->future;
    const uint32_t group = labels_find(&future->groups.cells, future->groups.key_count ? keys : "");
    if (group == NO_LABEL)
        cli_fail("%s: there are no rows%s%.*s", future->table->path, *keys ? " for " : "",
                 (int)strlen(keys) - (*keys != 0), keys);
    const struct series *series = &future->items[group];
    const size_t size = series->width * sizeof(double);
    const double *drivers = model->low + forecast->width;
    /* Rows without times follow the origin, unless they are the series that was trained on. */
    ptrdiff_t row;
    const bool by_time =
        task->future_is_timed ||
        (series_row_at(series, forecast->start, &row) && (size_t)row < series->length &&
         memcmp(future->bridged[group] + (size_t)row * series->width, drivers, size) == 0);
    double *values = cli_allocate(forecast->length, size);
    bool outrun = false;
    for (size_t step = 0; step + 1 < forecast->length; step++) {
        const double time = by_time ? series_time(forecast, step + 1) : (double)step + 1;
        if (series_row_at(series, time, &row) && (size_t)row < series->length)
            drivers = future->bridged[group] + (size_t)row * series->width;
        else
            outrun = true;
        memcpy(values + step * series->width, drivers, size);
    }
    task->outrun += outrun;
    return values;
}

static bool is_held(const struct series *forecast, const struct esn_model *model) {
    for (size_t i = 0; i < forecast->length * forecast->width && model->low; i++) {
        const size_t k = i % forecast->width;
        if (model->low[k] < model->high[k] &&
            (forecast->values[i] == model->low[k] || forecast->values[i] == model->high[k]))
            return true;
    }
    return false;
}

static void predict(void *context, size_t job, struct output *output) {
    struct task *task = context;
    const struct esn_table *table = &task->models;
    const size_t first = task->first + job * RESERVOIR_LANES;
    const size_t count = task->end - first < RESERVOIR_LANES ? task->end - first : RESERVOIR_LANES;
    const double step = esn_table_step(table, first);
    const size_t horizon = horizon_or_default(task->horizon, &table->clock, step);
    const size_t width = table->variables.count;
    double *values = cli_resize(NULL, count * horizon, width * sizeof *values);
    struct esn_model models[RESERVOIR_LANES];
    struct series forecasts[RESERVOIR_LANES];
    char *keys[RESERVOIR_LANES];
    double *futures[RESERVOIR_LANES];
    for (size_t i = 0; i < count; i++) {
        cli_check(esn_model_create(&task->reservoir.design, &models[i]));
        esn_table_model(table, first + i, &models[i]);
        forecasts[i] = (struct series){table->origin->numbers[first + i], step, horizon, width,
                                       values + i * horizon * width};
        keys[i] = row_keys(&table->keys, first + i);
        models[i].future = futures[i] =
            task->future.table ? find_future(task, keys[i], &forecasts[i], &models[i]) : NULL;
    }
    cli_check(esn_predict(&task->reservoir, models, count, horizon, values));
    for (size_t i = 0; i < count; i++) {
        put_forecast(output, keys[i], &forecasts[i], table->clock.is_date);
        task->failed += !series_is_observed(&forecasts[i], horizon - 1);
        task->held += is_held(&forecasts[i], &models[i]);
        free(keys[i]);
        free(futures[i]);
        esn_model_free(&models[i]);
    }
    free(values);
}

static void predict_batch(struct task *task) {
    const size_t rows = task->models.table->rows;
    for (task->first = task->end = 0; task->first < rows; task->first = task->end) {
        while (task->end < rows && esn_table_alike(&task->models, task->first, task->end))
            task->end++;
        const struct reservoir_design design = esn_table_design(&task->models, task->first);
        cli_check(reservoir_create(&design, &task->reservoir));
        jobs_run((task->end - task->first - 1) / RESERVOIR_LANES + 1, predict, task);
        reservoir_free(&task->reservoir);
    }
}

int main(int argc, char **argv) {
    struct task task = {.horizon = UNSET};
    const char *future = NULL;
    const struct option_spec options[] = {
        OPTION_HORIZON(&task.horizon),
        OPTION_TEXT("future", &future, "FILE",
                    "A series with the later values of the drivers of esn-train --inputs (default: "
                    "they stay at their last)"),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    task.models = esn_table_open(path);
    if (future)
        read_future(&task, future);
    put_forecast_header(output_standard(), &task.models.keys, &task.models.clock,
                        (const char *const *)task.models.variables.items,
                        task.models.variables.count);
    progress_hide(); /* the end of a stream is not known */
    while (esn_table_next(&task.models))
        predict_batch(&task);
    if (task.failed > 0)
        cli_note("%zu forecast%s not finite, and NA from there on", task.failed,
                 task.failed == 1 ? " is" : "s are");
    if (task.held > 0)
        cli_note("%zu forecast%s ran far beyond the training rows, and %s held at a bound; do not "
                 "trust the rows from there on",
                 task.held, plural(task.held), task.held == 1 ? "was" : "were");
    if (task.outrun > 0)
        cli_note("%s lacks times that %zu forecast%s; there the drivers stay at their last", future,
                 task.outrun, task.outrun == 1 ? " needs" : "s need");
    return output_finish();
}
