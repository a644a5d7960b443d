#include "cli/progress.h"
#include "esn_table.h"
#include "schema/forecast_table.h"
#include "schema/origins.h"
#include "table/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct about about = {
    .purpose = "Forecast with echo state networks, by feeding each its own output.",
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
    atomic_size_t failed;
};

static void predict(void *context, size_t job, struct output *output) {
    struct task *task = context;
    const struct esn_table *table = &task->models;
    const size_t first = task->first + job * RESERVOIR_LANES;
    const size_t count = task->end - first < RESERVOIR_LANES ? task->end - first : RESERVOIR_LANES;
    struct esn_model models[RESERVOIR_LANES];
    for (size_t i = 0; i < count; i++) {
        cli_check(esn_model_create(&task->reservoir.design, &models[i]));
        esn_table_model(table, first + i, &models[i]);
    }
    const double step = esn_table_step(table, first);
    const size_t horizon = horizon_or_default(task->horizon, &table->clock, step);
    const size_t width = table->variables.count;
    double *values = cli_resize(NULL, count * horizon, width * sizeof *values);
    cli_check(esn_predict(&task->reservoir, models, count, horizon, values));
    for (size_t i = 0; i < count; i++) {
        const struct series forecast = {table->origin->numbers[first + i], step, horizon, width,
                                        values + i * horizon * width};
        char *keys = row_keys(&table->keys, first + i);
        put_forecast(output, keys, &forecast, table->clock.is_date);
        if (!series_is_observed(&forecast, horizon - 1))
            task->failed++;
        free(keys);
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
    const struct option_spec options[] = {OPTION_HORIZON(&task.horizon), OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    task.models = esn_table_open(path);
    put_forecast_header(output_standard(), &task.models.keys, &task.models.clock,
                        (const char *const *)task.models.variables.items,
                        task.models.variables.count);
    progress_hide(); /* the end of a stream is not known */
    while (esn_table_next(&task.models))
        predict_batch(&task);
    if (task.failed > 0)
        cli_note("%zu forecast%s not finite, and NA from there on", task.failed,
                 task.failed == 1 ? " is" : "s are");
    return output_finish();
}
