#include "gru_table.h"
#include "schema/origin_forecast.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Forecast series with a GRU from gru-train.\n\n"
               "A static feature outside the range of the training data counts as the nearest end "
               "of that range, and a note names it.",
    .input = "series with the columns and the time step that the model was trained on.",
    .output = "the keys, origin, horizon, the time, days, and the model's targets.",
    .example = "gen-graph --model poisson --nodes 1000 --degree 5 > graph.tsv\n"
               "sir-network --r0 2 --gamma 0.25 --initial 5 --runs 50 graph.tsv |\n"
               "gru-train --steps 100 > model.tsv\n"
               "sir-network --r0 2 --gamma 0.25 --initial 5 --seed 2 --until 15 graph.tsv |\n"
               "gru-predict --model model.tsv",
    .source = "after paper STS506; the recipe is this project's own.",
};

enum { PER_JOB = 64 * GRU_BLOCK };

struct task {
    struct gru_model model;
    struct series_table series;
    const struct sequence *sequences;
    struct origins origins;
    size_t horizon;
};

static void predict(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const struct forecaster *forecaster = &task->model.forecaster;
    const struct origin *origins = task->origins.items + job * PER_JOB;
    const size_t left = task->origins.count - job * PER_JOB;
    const size_t count = left < PER_JOB ? left : PER_JOB;
    const size_t outputs = forecaster->gru.shape.outputs;
    struct window windows[PER_JOB];
    for (size_t i = 0; i < count; i++)
        windows[i] = (struct window){&task->sequences[origins[i].group], origins[i].row};
    double *values = cli_resize(NULL, count, outputs * sizeof *values);
    cli_check(forecaster_predict(forecaster, windows, count, values));
    for (size_t i = 0; i < count; i++)
        put_origin_forecast(output, &task->series, origins[i], task->horizon, forecaster->targets,
                            values + i * outputs);
    free(values);
}

static void note_features_out_of_range(const struct task *task) {
    const struct gru_roles *roles = &task->model.roles;
    const size_t statics = task->model.forecaster.gru.shape.statics;
    const char **names = cli_allocate(statics, sizeof *names);
    size_t count = 0;
    for (size_t k = 0; k < statics; k++) {
        const struct scale *scale = &task->model.forecaster.statics[k];
        const double margin = 0.05 * (scale->high - scale->low);
        bool outside = false;
        for (size_t group = 0; group < task->series.groups.count; group++)
            outside = outside || task->sequences[group].features[k] < scale->low - margin ||
                      task->sequences[group].features[k] > scale->high + margin;
        if (outside)
            names[count++] = k < roles->constants.count
                                 ? roles->constants.items[k]
                                 : roles->features.items[k - roles->constants.count];
    }
    if (count > 0)
        cli_note("outside the range that the model was trained on, and taken as its end: %s",
                 list_join(names, count, ", "));
    free(names);
}

/* The inputs and constants, as a new comma-separated string. */
static char *needed_columns(const struct gru_roles *roles, const struct table *table) {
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

int main(int argc, char **argv) {
    struct task task = {.horizon = UNSET};
    const char *model = NULL;
    const char *features = NULL;
    const char *origins = "last";
    struct series_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("model", &model, "FILE", "The model (required)"),
        OPTION_TEXT("features", &features, "FILE", "Static features, if the model has any"),
        OPTION_ORIGINS(&origins),
        OPTION_COUNT("horizon", &task.horizon, 1, GRU_LONGEST,
                     "Rows to forecast (default: the model's)"),
        OPTION_TIME(&columns.time),
        OPTION_BY(&columns.by, SERIES_KEYS),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!model)
        cli_misuse("--model FILE is required");
    task.model = gru_model_read(model);
    struct gru_roles *roles = &task.model.roles;
    const struct forecaster *forecaster = &task.model.forecaster;
    task.horizon = task.horizon == UNSET ? forecaster->horizon : task.horizon;
    if (task.horizon > forecaster->horizon)
        cli_misuse("--horizon: the model was trained for a limit of %zu", forecaster->horizon);
    if (!features != !roles->features.count)
        cli_misuse("the model was trained %s --features",
                   features ? "without" : "with, and so needs,");

    struct table *table = table_open(path);
    columns.values = needed_columns(roles, table);
    task.series = series_table_read(table, &columns);
    gru_check_step(&task.series, task.model.step);
    for (size_t group = 0; group < task.series.groups.count; group++)
        task.series.items[group].step = task.model.step; /* a single row has none of its own */
    task.sequences = gru_sequences(&task.series, features, roles);
    note_features_out_of_range(&task);
    task.origins = origins_choose(&task.series, origins, forecaster->gru.shape.window);
    put_forecast_header(output_standard(), &task.series.groups, &task.series.clock,
                        task.series.names, roles->targets);
    jobs_run_shard(shard, (task.origins.count + PER_JOB - 1) / PER_JOB, predict, &task);
    return output_finish();
}
