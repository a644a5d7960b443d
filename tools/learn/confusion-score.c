#include "feature_table.h"
#include "learn/abruptness.h"
#include "learn/transition.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Find a transition without labels, by the confusion scheme.\n\n"
        "For each cut along the control, rows are labelled by their side, and a small neural "
        "network is scored on rows that it has not seen. Its accuracy forms a W whose middle "
        "peak is the transition. The verdict is transition, weak (no more abrupt than a smooth "
        "drift or wandering noise) or none. Neither label nor the control is ever a feature.",
    .input = "a control column and numeric features, such as the states of bond-percolate.",
    .output = "the keys, cut, accuracy, and skill, which gives no credit for guessing the larger "
              "side. With --summary: estimate, verdict, low and high (the cuts that score about as "
              "well), the top skill, and z, the abruptness of the change in standard errors, which "
              "is above 5 for a transition.",
    .example = "gen-graph --model powerlaw > graph.tsv\n"
               "onion-decompose graph.tsv | onion-sample --first 1 > core.tsv\n"
               "bond-percolate --bins core.tsv --steps 1000 graph.tsv | confusion-score --summary",
    .source =
        "van Nieuwenburg, Liu and Huber (2017), Nature Physics 13, 435; Mimar and Ghoshal (2021).",
};

struct task {
    struct feature_table samples;
    const struct column *control;
    struct confusion_settings settings;
    size_t seed;
    bool summary, with_verdict, whole_days;
    atomic_size_t coarse;
};

/* A cut between two dates is written as the first date after it. */
static void put_cut(struct output *output, const struct task *task, double cut) {
    put_time(output, task->whole_days ? floor(cut) + 1 : cut, task->control->is_date);
}

static void put_verdict(struct output *output, const struct task *task,
                        const struct transition *found) {
    static const char *const verdicts[] = {"none", "weak", "transition"};
    put_cut(output, task, found->estimate);
    put_text(output, verdicts[found->verdict]);
    put_cut(output, task, found->low);
    put_cut(output, task, found->high);
}

static void score(void *context, size_t group, struct output *output) {
    struct task *task = context;
    const char *keys = groups_cells(&task->samples.groups, group);
    uint32_t *kept;
    const struct rows rows =
        feature_table_rows(&task->samples, group, task->control->numbers, &kept);
    if (rows.count == 0)
        cli_fail("%s: there is no complete row%s", task->samples.table->path,
                 groups_describe(&task->samples.groups, group));
    double *control = cli_allocate(rows.count, sizeof *control);
    for (size_t i = 0; i < rows.count; i++)
        control[i] = task->control->numbers[kept[i]];
    size_t distinct = 1;
    for (size_t i = 1; i < rows.count; i++)
        distinct += control[i] > control[i - 1];
    task->coarse += distinct < ABRUPTNESS_FEWEST_VALUES;
    struct cut *cuts = cli_allocate(task->settings.cuts, sizeof *cuts);
    struct random random = random_stream(task->seed, "confusion-score", keys, 0);
    cli_check(confusion_curve(&rows, control, &task->settings, &random, cuts));
    struct transition found = {0};
    if (task->summary || task->with_verdict)
        cli_check(transition_find(&rows, control, cuts, task->settings.cuts, &found));

    for (size_t k = 0; k < task->settings.cuts && !task->summary; k++) {
        put_cells(output, keys);
        put_cut(output, task, cuts[k].at);
        put_real(output, 1 - (double)cuts[k].errors / (double)rows.count);
        put_real(output, transition_skill(&cuts[k], rows.count));
        if (task->with_verdict) {
            put_verdict(output, task, &found);
            put_count(output, rows.count);
        }
        end_row(output);
    }
    if (task->summary) {
        put_cells(output, keys);
        put_verdict(output, task, &found);
        put_reals(output, (double[]){found.skill, found.abruptness}, 2);
        end_row(output);
    }
    free(cuts);
    free(control);
    free(rows.values);
    free(kept);
}

int main(int argc, char **argv) {
    struct task task = {.settings = {.cuts = 199,
                                     .hidden = 128,
                                     .epochs = 20,
                                     .batch = 32,
                                     .folds = 5,
                                     .dropout = 0.1,
                                     .rate = NAN},
                        .seed = 1};
    struct confusion_settings *settings = &task.settings;
    struct feature_columns columns = {0};
    struct shard shard = {0};
    const char *control = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("control", &control, "COL", "Column to cut along (default: phi, or the time)"),
        OPTION_SUMMARY(&task.summary, "The estimate and verdict of each group"),
        OPTION_FLAG("with-verdict", &task.with_verdict,
                    "Add estimate, verdict, low, high and n to each row of the curve, to get both "
                    "from one training"),
        OPTION_COUNT("cuts", &settings->cuts, 3, 1e4,
                     "Cuts, evenly spaced among the control's values"),
        OPTION_COUNT("hidden", &settings->hidden, 1, 1e4, "Hidden ReLU units"),
        OPTION_COUNT("epochs", &settings->epochs, 1, 1e6, "Passes over the rows"),
        OPTION_COUNT("batch", &settings->batch, 1, 1e6, "Rows in a batch"),
        OPTION_COUNT("folds", &settings->folds, 2, 1000, "Folds, dealt in turn"),
        OPTION_REAL("dropout", &settings->dropout, 0, 0.9,
                    "Share of the units dropped in training"),
        OPTION_REAL("rate", &settings->rate, 1e-9, 1,
                    "Learning rate of Adam (default: 0.3 / features, but from 0.001 to 0.01)"),
        OPTION_FLAG("separate", &settings->separate, "Train a network per cut, as the paper does"),
        OPTION_SEED(&task.seed),
        FEATURE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    struct table *table = table_open(cli_parse(argc, argv, &about, options));

    cli_exclude("summary", "with-verdict");

    control = control ? control : table_first_of(table, "phi");
    struct column *column =
        control ? table_column(table, control, COLUMN_TIME, "--control") : roles_time(table, NULL);
    if (!column)
        table_fail_header(table, "name the column to cut along with --control");
    column->keeps_clock = true;
    task.control = column;
    task.samples = feature_table_choose(table, &columns);
    for (size_t k = 0; k < task.samples.features.count; k++)
        if (list_has("label", task.samples.features.columns[k]->name))
            cli_misuse("--columns: 'label' is the label, so it cannot be a feature");
    feature_table_read(&task.samples);
    task.whole_days = column->is_date;
    for (size_t row = 0; row < table->rows; row++)
        task.whole_days &= column->numbers[row] == floor(column->numbers[row]);
    put_key_names(output_standard(), &task.samples.groups);
    put_header(task.summary        ? "estimate,verdict,low,high,skill,z"
               : task.with_verdict ? "cut,accuracy,skill,estimate,verdict,low,high,n"
                                   : "cut,accuracy,skill");
    jobs_run_shard(shard, task.samples.groups.count, score, &task);
    feature_table_note(&task.samples);
    if (task.coarse > 0)
        cli_note("the control has under %d values in %zu group%s, too few to show a transition",
                 ABRUPTNESS_FEWEST_VALUES, task.coarse, plural(task.coarse));
    return output_finish();
}
