#include "esn_table.h"
#include "forecast/esn_path.h"
#include "forecast/esn_tune.h"
#include "schema/origins.h"
#include "schema/transform_name.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Train an echo state network for each series and origin.\n\n"
        "The reservoir is r(t+1) = tanh(A r(t) + Win u(t) + b), and ridge regression fits "
        "u(t+1) = Wout r(t+1). The preset 'cases' has the thesis's values and is the default "
        "for the output of covid-transform. Any other columns get 'general', which "
        "standardises them. From 200 rows on it also chooses the ridge, input scale, leak and "
        "radius "
        "that you do not give, by running free on held-out rows. Where two defaults are "
        "shown, they are those of 'cases' and of 'general'.",
    .input = "a series: keys, a time, and one or more columns of values.",
    .output = "a row per model, in format esn/1 or esn/2, for esn-predict.",
    .example = "gen-cases | covid-clean | covid-transform | esn-train > models.tsv\n"
               "esn-predict models.tsv\n"
               "gen-dynamics --model lorenz --rows 5000 | esn-train | esn-predict --horizon 250",
    .source = "Alexander (2021), PhD thesis, University of Maryland, sections 4.2.2 and 4.2.3.",
};

struct task {
    struct series_table series;
    struct origins origins;
    struct esn_settings settings;
    struct reservoir reservoir;
    const char *described;
    size_t *starts; /* job i has the origins starts[i] .. starts[i + 1] - 1 */
};

struct job {
    const struct task *task;
    const struct origin *origins;
    size_t count;
    struct esn_settings settings;
    struct output *output;
};

static void put_model(void *context, size_t index, const struct esn_model *model) {
    const struct job *job = context;
    put_esn_model(job->output, &job->task->series, job->task->described, job->origins[index].group,
                  job->origins[index].row, &job->settings, model);
}

/* Fits each origin from nothing. */
static enum status train_apart(struct job *job, const struct reservoir *reservoir) {
    const size_t lanes = esn_shares_lanes(&job->settings) ? job->count : 1;
    struct esn_history histories[RESERVOIR_LANES] = {0};
    struct esn_model models[RESERVOIR_LANES];
    enum status status = STATUS_OK;
    for (size_t first = 0; first < job->count && status == STATUS_OK; first += lanes) {
        for (size_t i = 0; i < lanes; i++) {
            const struct origin origin = job->origins[first + i];
            histories[i] =
                (struct esn_history){job->task->series.bridged[origin.group], origin.row + 1};
            cli_check(esn_model_create(&reservoir->design, &models[i]));
        }
        status = esn_train(reservoir, &job->settings, histories, lanes, models);
        for (size_t i = 0; i < lanes; i++) {
            if (status == STATUS_OK)
                put_model(job, first + i, &models[i]);
            esn_model_free(&models[i]);
        }
    }
    return status;
}

/* For origins of one series that share their basis. */
static enum status train_together(struct job *job, size_t basis) {
    const double *values = job->task->series.bridged[job->origins->group];
    cli_check(esn_tune(&job->settings, (struct esn_history){values, basis}));
    struct reservoir reservoir;
    cli_check(reservoir_create(&job->settings.design, &reservoir));
    size_t *lengths = cli_allocate(job->count, sizeof *lengths);
    for (size_t i = 0; i < job->count; i++)
        lengths[i] = job->origins[i].row + 1;
    const enum status status = esn_path_applies(&job->settings, basis)
                                   ? esn_path_train(&reservoir, &job->settings, values, basis,
                                                    lengths, job->count, put_model, job)
                                   : train_apart(job, &reservoir);
    free(lengths);
    reservoir_free(&reservoir);
    return status;
}

/* The basis of an origin, or 0 if it has no work to share with its neighbours. */
static size_t basis_of(const struct task *task, struct origin origin) {
    const size_t basis = esn_basis(&task->settings, origin.row + 1);
    return task->settings.tuned || esn_path_applies(&task->settings, basis) ? basis : 0;
}

static void train_models(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    struct job job = {task, task->origins.items + task->starts[index],
                      task->starts[index + 1] - task->starts[index], task->settings, output};
    const size_t basis = basis_of(task, *job.origins);
    const enum status status =
        basis ? train_together(&job, basis) : train_apart(&job, &task->reservoir);
    if (status == STATUS_SINGULAR)
        cli_fail("%s; give a larger --ridge", status_text(status));
    cli_check(status);
}

/* Fills in `starts`, and returns the number of jobs. */
static size_t plan_jobs(struct task *task) {
    const struct origin *origins = task->origins.items;
    const size_t lanes = esn_shares_lanes(&task->settings) ? RESERVOIR_LANES : 1;
    task->starts = cli_allocate(task->origins.count + 1, sizeof *task->starts);
    size_t jobs = 0;
    for (size_t first = 0, end = 0; first < task->origins.count;
         first = task->starts[++jobs] = end) {
        const size_t basis = basis_of(task, origins[first]);
        while (end < task->origins.count && basis_of(task, origins[end]) == basis &&
               (basis ? origins[end].group == origins[first].group : end - first < lanes))
            end++;
    }
    return jobs;
}

/* The columns to forecast, and then the drivers. */
static const char *list_columns(struct table *table, const struct series_columns *columns,
                                const char *inputs, size_t *drivers) {
    roles_series_time(table, columns->time);
    const struct variables read = roles_variables(table, inputs, NULL);
    const struct variables forecast =
        roles_variables_or(table, columns->values, "cases", columns->by);
    const char **names = cli_allocate(forecast.count + read.count, sizeof *names);
    for (size_t k = 0; k < forecast.count + read.count; k++) {
        names[k] =
            (k < forecast.count ? forecast.columns[k] : read.columns[k - forecast.count])->name;
        for (size_t other = 0; other < forecast.count && k >= forecast.count; other++)
            if (forecast.columns[other]->field == read.columns[k - forecast.count]->field)
                cli_misuse("--inputs: '%s' is to be forecast; name other --columns", names[k]);
    }
    *drivers = read.count;
    return list_join(names, forecast.count + read.count, ",");
}

/* Takes from the preset what the user did not give. */
static void apply_preset(struct esn_settings *settings, enum esn_preset name) {
    const struct esn_settings preset = esn_preset(name);
    if (!cli_given("input-scale"))
        settings->design.input_scale = preset.design.input_scale;
    if (!cli_given("bias"))
        settings->design.bias = preset.design.bias;
    if (!cli_given("washout"))
        settings->washout = preset.washout;
    if (!cli_given("train"))
        settings->train = preset.train;
    if (!cli_given("forget"))
        settings->forget = preset.forget;
    if (!cli_given("ridge"))
        settings->ridge = preset.ridge;
    if (!cli_given("leak"))
        settings->design.leak = preset.design.leak;
    settings->standardize = preset.standardize;
    settings->bounded = preset.bounded;
    settings->tuned = preset.tuned & ((isnan(settings->ridge) ? ESN_TUNE_RIDGE : 0) |
                                      (cli_given("radius") ? 0 : ESN_TUNE_RADIUS) |
                                      (cli_given("leak") ? 0 : ESN_TUNE_LEAK) |
                                      (cli_given("input-scale") ? 0 : ESN_TUNE_INPUT_SCALE));
}

int main(int argc, char **argv) {
    static const char *const presets[] = {"cases", "general", NULL};
    struct task task = {
        .settings = {esn_preset(ESN_CASES).design, UNSET, UNSET, .forget = NAN, .ridge = NAN}};
    struct esn_settings *settings = &task.settings;
    struct reservoir_design *design = &settings->design;
    design->input_scale = design->bias = design->leak = NAN;
    struct series_columns columns = {0};
    const char *origins = "last";
    const char *inputs = NULL;
    int preset = -1;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_ORIGINS(&origins),
        OPTION_TEXT("inputs", &inputs, "COLS", "Drivers: columns that are read, and not forecast"),
        OPTION_CHOICE("preset", &preset, presets, "Set of defaults"),
        OPTION_COUNT("nodes", &design->nodes, 1, ESN_MOST_NODES, "Nodes of the reservoir"),
        OPTION_REAL("degree", &design->degree, 0, 1000, "Mean links per node"),
        OPTION_REAL("radius", &design->radius, 0, 1000,
                    "Spectral radius of A, unless it is chosen"),
        OPTION_REAL("input-scale", &design->input_scale, 0, 1e9,
                    "Win is uniform on plus or minus this (default 5.75; chosen, or 0.5)"),
        OPTION_REAL("bias", &design->bias, 0, 1e9,
                    "b is uniform on plus or minus this (default 0.1; 1)"),
        OPTION_REAL("leak", &design->leak, 1e-9, 1,
                    "Share of the state renewed in a step (default 1; chosen, or 1)"),
        OPTION_COUNT("washout", &settings->washout, 0, 1e9,
                     "Steps before the fit starts (default 10; a quarter, up to 100)"),
        OPTION_COUNT("train", &settings->train, 1, 1e9, "Steps to fit, or all (default 21; all)",
                     .word = "all", .word_value = ESN_ALL),
        OPTION_REAL("forget", &settings->forget, 1e-9, 1,
                    "A sample weighs this to the power of its age (default 0.96; 1)"),
        OPTION_REAL("ridge", &settings->ridge, 0, 1e15,
                    "Penalty on Wout, or auto to have it chosen (default 1; auto)", .word = "auto",
                    .word_value = NAN),
        OPTION_SEED(&design->seed),
        SERIES_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    struct table *table = table_open(path);
    if (inputs)
        columns.values = list_columns(table, &columns, inputs, &settings->drivers);
    task.series = series_table_read(table, &columns);
    struct transform transform;
    const bool growth =
        task.series.width == 1 && transform_name_parse(*task.series.names, &transform);
    apply_preset(settings, preset >= 0 ? (enum esn_preset)preset
                           : growth    ? ESN_CASES
                                       : ESN_GENERAL);
    origins_unfold(&task.series, origins);
    series_table_bridge(&task.series);
    task.origins = origins_choose(&task.series, origins, esn_rows_needed(settings));

    design->inputs = task.series.width;
    cli_check(reservoir_create(design, &task.reservoir));
    design->scale = task.reservoir.design.scale;
    if (task.reservoir.acyclic)
        cli_note("the reservoir has no cycle, so its radius is 0; try more --nodes or --degree");
    task.described = put_esn_header(output_standard(), &task.series, settings);
    jobs_run_shard(shard, plan_jobs(&task), train_models, &task);
    return output_finish();
}
