#include "edm/selection.h"
#include "edm/subset.h"
#include "edm_samples.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Choose the variables of an embedding that forecasts a target, without lags.\n\n"
        "'random' starts from the target and random mixtures of the other columns, and replaces "
        "one mixture after another by the candidate with the best median skill. 'greedy' adds "
        "candidates with no mixtures, and 'exhaustive' tries every subset. 'dimension' chooses "
        "nothing, but shows how skill grows with the number of mixtures. Skill on the rows that "
        "made the choice is flattered by it, so hold some out with --predict.",
    .input = "columns of numbers: series, short series with a replicate column, or subjects with "
             "a column for --next.",
    .output = "step variable rho nrmse, for the variables up to that step; with several targets, "
              "target comes first.",
    .example = "gen-dynamics --model huisman --rows 400 --fragments 2 --spurious 4 |\n"
               "    edm-select --target N1 -E 4 --predict 301:400",
    .source = "Deyle, Pao and Sugihara (2025), bioRxiv, section 2.2.3.",
};

struct task {
    struct edm_samples input;
    struct selection_settings settings;
};

static void select_for_target(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const struct edm_samples *input = &task->input;
    const size_t target = input->jobs[job].target;
    struct arena arena = {0};
    uint64_t seed;
    const struct samples samples = edm_samples_gather(input, job, &arena, &seed);
    struct selection_step steps[TRIAL_MOST_DIMENSION];
    cli_check(selection_run(&samples, &task->settings, target, seed, steps));
    for (size_t i = 0; i < task->settings.dimension; i++) {
        put_cells(output, groups_cells(&input->data.groups, input->jobs[job].group));
        if (input->targets.count > 1)
            put_text(output, edm_samples_name(input, target));
        put_count(output, i + 1);
        put_text(output, task->settings.method == SELECTION_DIMENSION
                             ? "mixture"
                             : edm_samples_name(input, steps[i].column));
        put_reals(output, (double[]){steps[i].rho, steps[i].nrmse}, 2);
        end_row(output);
    }
    arena_close(&arena);
}

static void settle(struct selection_settings *settings, const struct edm_samples *input) {
    settings->projections = input->options.projections;
    settings->with_target = input->options.horizon > 0;
    const size_t candidates = input->columns.count - 1;
    size_t places = input->options.dimension - settings->with_target;
    if (settings->method != SELECTION_DIMENSION && places > candidates) {
        if (cli_given("dimension"))
            cli_note("there are only %zu candidates", candidates);
        places = candidates;
    }
    settings->dimension = places + settings->with_target;
    const double subsets = subset_count(candidates, places);
    if (settings->method == SELECTION_EXHAUSTIVE && subsets > SELECTION_MOST_SUBSETS)
        cli_misuse("%zu of %zu candidates make %.3g subsets, above the limit of %d", places,
                   candidates, subsets, SELECTION_MOST_SUBSETS);
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"random", "dimension", "greedy", "exhaustive", NULL};
    struct task task = {.input.options = {EDM_OPTIONS_DEFAULT, .horizon = 1, .dimension = UNSET,
                                          .projections = 100, .seed = 1}};
    struct edm_sample_options *given = &task.input.options;
    const struct option_spec options[] = {
        OPTION_TEXT("target", &given->targets, "COLS", "Targets (default: the first column)"),
        OPTION_CHOICE("method", &task.settings.method, methods, "How to choose"),
        OPTION_COUNT("dimension", &given->dimension, 1, TRIAL_MOST_DIMENSION,
                     "Steps, with the target's (default 6; 10 for --method dimension)",
                     .letter = 'E'),
        OPTION_COUNT("horizon", &given->horizon, 0, 1e9,
                     "Rows ahead; at 0 the target is estimated from the other columns alone"),
        OPTION_LIBRARY(&given->table),
        OPTION_TEXT("predict", &given->table.predict, "ROWS",
                    "Rows to hold out of the library, and to score on"),
        EDM_SAMPLE_OPTIONS(given),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (given->dimension == UNSET)
        given->dimension = task.settings.method == SELECTION_DIMENSION ? 10 : 6;
    edm_samples_read(&task.input, path, false);
    settle(&task.settings, &task.input);
    put_key_names(output_standard(), &task.input.data.groups);
    put_header(task.input.targets.count > 1 ? "target,step,variable,rho,nrmse"
                                            : "step,variable,rho,nrmse");
    jobs_run_shard(given->table.shard, task.input.count, select_for_target, &task);
    return output_finish();
}
