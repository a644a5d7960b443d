#include "edm/screen.h"
#include "edm_samples.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Screen which columns belong to the dynamics of a target. Rows need no time order.\n\n"
        "The target is estimated by simplex from random coordinates plus a candidate, and from "
        "the same plus the candidate shuffled, or alone. A negative delta_nrmse means that the "
        "candidate helps. This shows association, not the direction of a cause. With --horizon or "
        "--next the target joins the coordinates and its later value is forecast.\n\n"
        "wilcoxon_p is the paper's value, which only says that the draws agree; it flags many "
        "unrelated columns. Trust p, from permuting the candidate, and q, which adjusts p for the "
        "target's candidates (Benjamini-Hochberg).",
    .input = "a row per sample, and a column of numbers per variable.",
    .output =
        "target candidate delta_nrmse wilcoxon_p p q delta_sd n; the deltas are the median and "
        "the standard deviation over the draws, and n counts the rows.",
    .example = "gen-dynamics --model repressilator --rows 200 --snapshots --spurious 9 |\n"
               "    edm-screen --target b_R1",
    .source = "Deyle, Pao and Sugihara (2025), bioRxiv, sections 2.2.1 and 2.2.2.",
};

struct task {
    struct edm_samples input;
    struct screen_settings settings;
};

static void screen_target(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const struct edm_samples *input = &task->input;
    const size_t target = input->jobs[job].target;
    const size_t count = input->columns.count - 1;
    struct arena arena = {0};
    uint64_t seed;
    const struct samples samples = edm_samples_gather(input, job, &arena, &seed);
    struct screen_result *results = ARENA_TAKE(&arena, count, struct screen_result);
    cli_check(arena.status);
    cli_check(screen_run(&samples, &task->settings, target, seed, results));
    for (size_t i = 0; i < count; i++) {
        const struct screen_result *own = &results[i];
        put_cells(output, groups_cells(&input->data.groups, input->jobs[job].group));
        put_text(output, edm_samples_name(input, target));
        put_text(output, edm_samples_name(input, i + (i >= target)));
        put_reals(output,
                  (double[]){own->delta_nrmse, own->wilcoxon_p, own->p, own->q, own->delta_sd}, 5);
        put_count(output, samples.learning);
        end_row(output);
    }
    arena_close(&arena);
}

int main(int argc, char **argv) {
    static const char *const kinds[] = {"project", "select", NULL};
    static const char *const references[] = {"replace", "remove", NULL};
    static const char *const nulls[] = {"auto", "shuffle", "phase", NULL};
    struct task task = {
        .input.options = {EDM_OPTIONS_DEFAULT, .dimension = 6, .projections = 100, .seed = 1},
        .settings.permutations = 999};
    struct edm_sample_options *given = &task.input.options;
    struct screen_settings *settings = &task.settings;
    bool first = false;
    const struct option_spec options[] = {
        OPTION_TEXT("target", &given->targets, "COLS", "Targets (default: every column in turn)"),
        OPTION_FLAG("first", &first, "Take only the first column as the target"),
        OPTION_COUNT("dimension", &given->dimension, 2, TRIAL_MOST_DIMENSION,
                     "Coordinates, with the candidate", .letter = 'E'),
        OPTION_CHOICE("coordinates", &settings->coordinates, kinds,
                      "Gaussian mixtures of the other columns, or a random choice of them"),
        OPTION_CHOICE("reference", &settings->reference, references,
                      "Compare with a shuffled candidate, or with none"),
        OPTION_COUNT("horizon", &given->horizon, 0, 1e9, "Rows ahead"),
        OPTION_COUNT("permutations", &settings->permutations, 0, 1e7,
                     "The most that p may take; 0 gives no p. Unless this is given, more are taken "
                     "where q needs them"),
        OPTION_CHOICE("null", &settings->null, nulls,
                      "For p, shuffle the candidate, or keep its spectrum; auto keeps it if the "
                      "rows seem to be in time order, and keeps subjects whole"),
        OPTION_LIBRARY(&given->table),
        EDM_SAMPLE_OPTIONS(given),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("first", "target");
    edm_samples_read(&task.input, path, !first);
    settings->extends = !cli_given("permutations");
    settings->dimension = given->dimension;
    settings->projections = given->projections;
    settings->with_target = given->horizon > 0 || given->next;
    put_key_names(output_standard(), &task.input.data.groups);
    put_header("target,candidate,delta_nrmse,wilcoxon_p,p,q,delta_sd,n");
    jobs_run_shard(given->table.shard, task.input.count, screen_target, &task);
    return output_finish();
}
