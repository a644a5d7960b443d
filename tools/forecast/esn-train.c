#include "esn_table.h"
#include "schema/origins.h"
#include "schema/transform_name.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose = "Train an echo state network for each series and origin.\n\n"
               "The reservoir is r(t+1) = tanh(A r(t) + Win u(t) + b), and ridge regression fits "
               "u(t+1) = Wout r(t+1). All models of a call share one reservoir. The preset 'cases' "
               "has the thesis's values and is the default for the output of covid-transform; any "
               "other columns get 'general', which standardises them. Where two defaults are "
               "shown, they are those of 'cases' and of 'general'.",
    .input = "a series: keys, a time, and one or more columns of values.",
    .output = "a row per model, in format esn/1, for esn-predict.",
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
    size_t per_job;
};

static void train_models(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const struct origin *origins = task->origins.items + job * task->per_job;
    const size_t left = task->origins.count - job * task->per_job;
    const size_t count = left < task->per_job ? left : task->per_job;
    struct esn_history histories[RESERVOIR_LANES] = {0};
    struct esn_model models[RESERVOIR_LANES];
    for (size_t i = 0; i < count; i++) {
        histories[i] =
            (struct esn_history){task->series.bridged[origins[i].group], origins[i].row + 1};
        cli_check(esn_model_create(&task->settings.design, &models[i]));
    }
    const enum status status =
        esn_train(&task->reservoir, &task->settings, histories, count, models);
    if (status == STATUS_SINGULAR)
        cli_fail("%s; give a larger --ridge", status_text(status));
    cli_check(status);
    for (size_t i = 0; i < count; i++) {
        put_esn_model(output, &task->series, task->described, origins[i].group, origins[i].row,
                      &task->settings, &models[i]);
        esn_model_free(&models[i]);
    }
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
    settings->standardize = preset.standardize;
}

int main(int argc, char **argv) {
    static const char *const presets[] = {"cases", "general", NULL};
    struct task task = {.settings = {esn_preset(ESN_CASES).design, UNSET, UNSET, NAN, NAN, false}};
    struct esn_settings *settings = &task.settings;
    struct reservoir_design *design = &settings->design;
    design->input_scale = design->bias = NAN;
    struct series_columns columns = {0};
    const char *origins = "last";
    int preset = -1;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_ORIGINS(&origins),
        OPTION_CHOICE("preset", &preset, presets, "Set of defaults"),
        OPTION_COUNT("nodes", &design->nodes, 1, ESN_MOST_NODES, "Nodes of the reservoir"),
        OPTION_REAL("degree", &design->degree, 0, 1000, "Mean links per node"),
        OPTION_REAL("radius", &design->radius, 0, 1000, "Spectral radius of A"),
        OPTION_REAL("input-scale", &design->input_scale, 0, 1e9,
                    "Win is uniform on plus or minus this (default 5.75; 0.5)"),
        OPTION_REAL("bias", &design->bias, 0, 1e9,
                    "b is uniform on plus or minus this (default 0.1; 1)"),
        OPTION_REAL("leak", &design->leak, 1e-9, 1, "Share of the state renewed in a step"),
        OPTION_COUNT("washout", &settings->washout, 0, 1e9,
                     "Steps before the fit starts (default 10; a quarter, up to 100)"),
        OPTION_COUNT("train", &settings->train, 1, 1e9, "Steps to fit, or all (default 21; all)",
                     .word = "all", .word_value = ESN_ALL),
        OPTION_REAL("forget", &settings->forget, 1e-9, 1,
                    "A sample weighs this to the power of its age (default 0.96; 1)"),
        OPTION_REAL("ridge", &settings->ridge, 0, 1e15,
                    "Penalty on Wout, or auto for the most probable (default 1; auto)",
                    .word = "auto", .word_value = NAN),
        OPTION_SEED(&design->seed),
        SERIES_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    task.series = series_table_read(table_open(path), &columns);
    struct transform transform;
    const bool growth =
        task.series.width == 1 && transform_name_parse(*task.series.names, &transform);
    apply_preset(settings, preset >= 0 ? (enum esn_preset)preset
                           : growth    ? ESN_CASES
                                       : ESN_GENERAL);
    series_table_bridge(&task.series);
    task.origins = origins_choose(&task.series, origins, esn_rows_needed(settings));

    design->inputs = task.series.width;
    cli_check(reservoir_create(design, &task.reservoir));
    design->scale = task.reservoir.design.scale;
    if (task.reservoir.acyclic)
        cli_note("the reservoir has no cycle, so its radius is 0; try more --nodes or --degree");
    task.described = put_esn_header(output_standard(), &task.series);
    task.per_job = esn_shares_lanes(settings) ? RESERVOIR_LANES : 1;
    jobs_run_shard(shard, (task.origins.count + task.per_job - 1) / task.per_job, train_models,
                   &task);
    return output_finish();
}
