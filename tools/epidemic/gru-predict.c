#include "epidemic/sir_forecast.h"
#include "gru_table.h"
#include "schema/origin_forecast.h"
#include "table/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Forecast series with a GRU from gru-train.\n\n"
        "A GRU is often far off on data unlike those of its training. So where I, R or new cases "
        "reach a higher share of the population, the forecast of I is that of sir-predict. "
        "Where another column or a feature is far out of its range, it is NA. A note says how "
        "often, and why.",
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
    bool extrapolates;
    bool suits_sir;           /* the model forecasts I alone, from S, I and R */
    atomic_size_t *novelties; /* windows, by the input or feature that is unlike training */
};

static void forecast_by_sir(const struct task *task, struct window window, double *infected) {
    static const char *const names[] = {"S", "I", "R"};
    const struct sequence *sequence = window.sequence;
    const size_t length = task->model.forecaster.gru.shape.window;
    double *counts = cli_allocate(length, 3 * sizeof *counts);
    for (size_t k = 0; k < 3; k++) {
        const size_t column = gru_position(task->series.names, sequence->width, names[k]);
        for (size_t i = 0; i < length; i++)
            counts[3 * i + k] =
                sequence->rows[(window.row + 1 - length + i) * sequence->width + column];
    }
    cli_check(sir_forecast(counts, length, task->horizon, infected));
    free(counts);
}

/* The equations follow a large outbreak well. On a strange network they do worse than the last
 * value. */
static bool falls_to_sir(const struct task *task, size_t novelty) {
    return task->suits_sir && task->model.forecaster.inputs[novelty].kind >= SCALE_SHARE;
}

static void replace_if_novel(const struct task *task, struct window window, double *values) {
    const size_t novelty = forecaster_find_novelty(&task->model.forecaster, window);
    if (novelty == SIZE_MAX)
        return;
    task->novelties[novelty]++;
    if (task->extrapolates)
        return;
    for (size_t i = 0; i < task->model.forecaster.gru.shape.outputs; i++)
        values[i] = NAN;
    if (falls_to_sir(task, novelty))
        forecast_by_sir(task, window, values);
}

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
    for (size_t i = 0; i < count; i++) {
        replace_if_novel(task, windows[i], values + i * outputs);
        put_origin_forecast(output, &task->series, origins[i], task->horizon, forecaster->targets,
                            values + i * outputs);
    }
    free(values);
}

static void note_novelties(const struct task *task, bool by_sir, const char *result) {
    const struct gru_roles *roles = &task->model.roles;
    const size_t own = task->series.width;
    const char **names = cli_allocate(own + roles->features.count, sizeof *names);
    size_t named = 0;
    size_t origins = 0;
    for (size_t k = 0; k < own + roles->features.count; k++) {
        if (task->novelties[k] == 0 || falls_to_sir(task, k) != by_sir)
            continue;
        origins += task->novelties[k];
        names[named++] = k < own ? task->series.names[k] : roles->features.items[k - own];
    }
    if (origins > 0)
        cli_note("at %zu origin%s the data lie outside those of training (in %s), so the forecasts "
                 "there %s",
                 origins, plural(origins), list_join(names, named, ", "),
                 task->extrapolates ? "may be far off" : result);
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
        OPTION_FLAG(
            "extrapolate", &task.extrapolates,
            "Use the GRU also on data unlike those of training, with features held to their range"),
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
    origins_unfold(&task.series, origins);
    task.sequences = gru_sequences(&task.series, features, roles);
    const struct gru_shape *shape = &forecaster->gru.shape;
    task.suits_sir = gru_has_compartments(task.series.names, shape->inputs) && shape->window > 1 &&
                     roles->targets == 1 && list_has("I", *task.series.names);
    task.novelties = cli_allocate(shape->inputs + shape->statics, sizeof *task.novelties);
    task.origins = origins_choose(&task.series, origins, shape->window);
    put_forecast_header(output_standard(), &task.series.groups, &task.series.clock,
                        task.series.names, roles->targets);
    jobs_run_shard(shard, (task.origins.count + PER_JOB - 1) / PER_JOB, predict, &task);
    note_novelties(&task, true, "are those of an SIR fit");
    note_novelties(&task, false, "are NA; train on such data, or give --extrapolate");
    return output_finish();
}
