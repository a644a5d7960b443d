#include "edm/ccm.h"
#include "edm_forecast.h"
#include "edm_season.h"
#include "num/ranks.h"
#include "table/jobs.h"

#include <gsl/gsl_sort.h>
#include <stdlib.h>

static const struct about about = {
    .purpose = "Find which series share their dynamics, by convergent cross mapping.\n\n"
               "An effect carries a record of its causes, so the effect's lags are used to "
               "estimate the cause. A rho that rises with the size of the library, and beats the "
               "surrogates, is evidence of coupling. pyEDM calls the same number 'effect:cause'. "
               "Coupling often shows both ways, and edm-granger is the better guide to causes.",
    .input = "two or more columns of numbers, with a row for each time.",
    .output = "cause effect dimension horizon size rho rho_sd, and p with --surrogates. With "
              "--summary, a row per pair for the whole library at its best horizon: gain is its "
              "rho less that of the smallest, and q is p adjusted for the pairs of the group "
              "(Benjamini-Hochberg). With several horizons, verdict is no, coupled, or drives if "
              "the best is negative and in the older half of the effect's lags.",
    .example = "gen-dynamics --model logistic --rows 400 |\n    edm-ccm --surrogates auto "
               "--horizon -4:4 --summary",
    .source = "Sugihara et al. (2012), as in pyEDM; Ye et al. (2015).",
};

enum null_choice { NULL_AUTO, NULL_PHASE, NULL_SEASONAL, NULL_SHUFFLE };

/* A lone link reaches q = 0.05 with 20 surrogates for each pair, if it beats them all. */
enum {
    SURROGATES_PER_PAIR = 20,
    FEWEST_AUTOMATIC = 999,
    MOST_AUTOMATIC = 19999,
    AUTOMATIC = 2000000
};

struct task {
    struct edm_table data;
    struct picks causes, effects, series; /* the last holds both, once each */
    enum null_choice null;
    double period;
    bool automatic; /* the number of surrogates */
    struct sweep lags, horizons;
    struct ccm_plan plan; /* what all groups share */
    size_t first, end;    /* this shard's causes, numbered through all groups */
};

static bool gives_verdicts(const struct ccm_plan *plan, size_t horizons) {
    return plan->ends_only && plan->surrogates && horizons > 1;
}

static void put_ccm_names(struct output *output, const struct ccm_plan *plan, size_t horizons) {
    put_names(output, "cause,effect,dimension,horizon,size,rho");
    put_text(output, plan->ends_only ? "gain" : "rho_sd");
    if (plan->surrogates)
        put_names(output, plan->ends_only ? "p,q" : "p");
    if (gives_verdicts(plan, horizons))
        put_text(output, "verdict");
    end_row(output);
}

static void put_point(struct output *output, const struct ccm_plan *plan, size_t pair,
                      const struct ccm_point *point) {
    const struct ccm_effect *effect = &plan->effects[pair % plan->effect_count];
    put_cells(output, plan->keys);
    put_text(output, plan->names[plan->causes[pair / plan->effect_count]]);
    put_text(output, plan->names[effect->column]);
    put_count(output, effect->lags);
    put_real(output, point->horizon);
    put_count(output, point->size);
    put_real(output, point->rho);
}

static void put_curves(struct output *output, const struct ccm_plan *plan,
                       const struct ccm_point *points, size_t pairs) {
    const size_t length = ccm_curve_length(plan);
    for (size_t i = 0; i < pairs * length; i++) {
        if (!points[i].present)
            continue;
        put_point(output, plan, i / length, &points[i]);
        put_real(output, points[i].rho_sd);
        if (plan->surrogates)
            put_real(output, points[i].p);
        end_row(output);
    }
}

static void put_summary(struct output *output, const struct ccm_plan *plan,
                        const struct ccm_point *points, size_t pairs) {
    static const char *const verdicts[] = {"no", "coupled", "drives"};
    double *p = cli_allocate(2 * pairs, sizeof *p);
    double *q = p + pairs;
    size_t tests = 0;
    size_t at_floor = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        p[pair] = points[2 * pair].present ? ccm_whole_library(points + 2 * pair)->p : NAN;
        tests += isnan(p[pair]) ? 0 : 1;
        at_floor += p[pair] * (double)(plan->surrogates + 1) < 1.5;
    }
    cli_check(ranks_benjamini_hochberg(p, pairs, q));
    const size_t enough = SURROGATES_PER_PAIR * tests - 1;
    if (tests && plan->surrogates < enough &&
        SURROGATES_PER_PAIR * tests > at_floor * (plan->surrogates + 1))
        cli_note("%zu surrogates are too few for a lone link among %zu pair%s to reach q = 0.05; "
                 "that takes --surrogates %zu",
                 plan->surrogates, tests, plural(tests), enough);
    for (size_t pair = 0; pair < pairs; pair++) {
        const struct ccm_point *ends = points + 2 * pair;
        if (!ends->present)
            continue;
        put_point(output, plan, pair, ccm_whole_library(ends));
        put_real(output, ccm_whole_library(ends)->rho - ends->rho);
        if (plan->surrogates)
            put_reals(output, (double[]){p[pair], q[pair]}, 2);
        const struct ccm_effect *effect = &plan->effects[pair % plan->effect_count];
        if (gives_verdicts(plan, effect->horizon_count))
            put_text(output, verdicts[ccm_judge(ends, q[pair], effect->lags, plan->lag)]);
        end_row(output);
    }
    free(p);
}

static void put_ccm_points(struct output *output, const struct ccm_plan *plan,
                           const struct ccm_point *points) {
    const size_t pairs = plan->cause_count * plan->effect_count;
    size_t lacking = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        const struct ccm_point *first = points + pair * ccm_curve_length(plan);
        lacking += first->present && isnan(first->rho);
    }
    if (lacking)
        cli_note("%zu pair%s had no rho, for too small a library or a constant stretch", lacking,
                 plural(lacking));
    (plan->ends_only ? put_summary : put_curves)(output, plan, points, pairs);
}

static void map_group(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t causes = task->causes.count;
    const size_t group = task->first / causes + job;
    const size_t first = job == 0 ? task->first % causes : 0;
    const size_t end = task->end < (group + 1) * causes ? task->end % causes : causes;
    const size_t dimensions = task->lags.count ? task->lags.count : 1;
    const size_t pooled = task->plan.ends_only ? task->horizons.count : 1;
    const size_t horizons = task->horizons.count / pooled, each = dimensions * horizons;
    struct ccm_plan plan = task->plan;
    plan.problem = task->data.items[group].problem;
    plan.columns = task->data.items[group].columns;
    plan.keys = groups_cells(&task->data.groups, group);
    plan.causes = task->causes.items + first;
    plan.cause_count = end - first;
    plan.effect_count = task->effects.count * each;
    struct ccm_effect *effects = cli_allocate(plan.effect_count, sizeof *effects);
    for (size_t i = 0; i < plan.effect_count; i++)
        effects[i] = (struct ccm_effect){
            task->effects.items[i / each],
            task->lags.count ? (size_t)task->lags.values[i % each / horizons] : 0,
            task->horizons.values + i % horizons, pooled};
    plan.effects = effects;
    struct arena arena = {0};
    if (plan.surrogates && (task->null == NULL_AUTO || task->null == NULL_SEASONAL)) {
        const struct panel panel = edm_panel(&task->data, group, task->series, &arena);
        const struct season season =
            edm_season(&task->data, group, &panel, task->period, SEASON_MOST_WAVES);
        plan.waves = season_waves(&season, &panel, &arena);
        plan.wave_columns = 2 * season.count;
        cli_check(arena.status);
    }
    cli_check(ccm_choose_lags(&plan, effects));
    struct ccm_point *points = cli_allocate(plan.cause_count * plan.effect_count,
                                            ccm_curve_length(&plan) * sizeof *points);
    cli_check((task->automatic ? ccm_run_enough : ccm_run)(&plan, points));
    put_ccm_points(output, &plan, points);
    free(points);
    free(effects);
    arena_close(&arena);
}

/* A library that is too small for every pair is an error; for some, their rho is NA. */
static void check_rows(const struct task *task) {
    const struct edm_table *data = &task->data;
    if (task->causes.count == 1 && task->effects.count == 1 &&
        task->causes.items[0] == task->effects.items[0])
        cli_fail("%s: cross mapping needs two columns that vary", data->table->path);
    for (size_t group = 0; group < data->groups.count; group++)
        if (groups_size(&data->groups, group) * task->plan.surrogates > CCM_MOST_SURROGATE_VALUES)
            cli_misuse("--surrogates: rows times surrogates is above the limit of %d",
                       CCM_MOST_SURROGATE_VALUES);
    if (data->groups.count != 1)
        return;
    const struct problem problem = data->items->problem;
    const size_t lags = task->lags.count ? (size_t)task->lags.values[0] : 1;
    size_t usable = 0;
    for (size_t i = 0; i < task->horizons.count; i++) {
        const size_t own = embedding_most_library(problem, (lags - 1) * task->plan.lag,
                                                  (ptrdiff_t)task->horizons.values[i]);
        usable = own > usable ? own : usable;
    }
    const size_t needed = (problem.neighbors ? problem.neighbors : lags + 1) + 1;
    if (usable < needed)
        cli_fail(
            "%s: the library is too small: at E = %zu it has %zu usable row%s, and %zu are needed",
            data->table->path, lags, usable, plural(usable), needed);
    if (task->plan.sizes && task->plan.sizes[0] + 1 < needed)
        cli_misuse("--sizes: a library of %zu is too small for %zu neighbours", task->plan.sizes[0],
                   needed - 1);
}

static struct picks join_picks(const struct edm_table *data, struct picks one, struct picks other) {
    bool *taken = cli_allocate(data->width, sizeof *taken);
    struct picks both = {0, cli_allocate(data->width, sizeof(size_t))};
    for (size_t i = 0; i < one.count + other.count; i++)
        taken[i < one.count ? one.items[i] : other.items[i - one.count]] = true;
    for (size_t k = 0; k < data->width; k++)
        if (taken[k])
            both.items[both.count++] = k;
    free(taken);
    return both;
}

static size_t enough_surrogates(const struct task *task) {
    const size_t in_both = task->causes.count + task->effects.count - task->series.count;
    const double pairs = (double)(task->causes.count * task->effects.count - in_both) *
                         fmax(1, (double)task->lags.count);
    double most = MOST_AUTOMATIC;
    for (size_t group = 0; group < task->data.groups.count; group++)
        most =
            fmin(most, CCM_MOST_SURROGATE_VALUES / (double)groups_size(&task->data.groups, group));
    return (size_t)fmin(most, fmax(FEWEST_AUTOMATIC, SURROGATES_PER_PAIR * pairs - 1));
}

static const size_t *rising_sizes(const struct sweep *sweep) {
    size_t *sizes = cli_allocate(sweep->count, sizeof *sizes);
    gsl_sort(sweep->values, 1, sweep->count);
    for (size_t i = 0; i < sweep->count; i++)
        sizes[i] = (size_t)sweep->values[i];
    return sizes;
}

int main(int argc, char **argv) {
    static const char *const nulls[] = {"auto", "phase", "seasonal", "shuffle", NULL};
    struct task task = {
        .horizons = {.text = "0"}, .plan = {.lag = 1, .samples = 100}, .period = NAN};
    struct ccm_plan *plan = &task.plan;
    struct edm_options table = EDM_OPTIONS_DEFAULT;
    struct sweep sizes = {0};
    const char *causes = NULL;
    const char *effects = NULL;
    size_t seed = 1;
    const struct option_spec options[] = {
        OPTION_TEXT("columns", &table.columns, "COLS",
                    "Columns whose ordered pairs are tried (default: the numeric ones)"),
        OPTION_TEXT("cause", &causes, "COLS", "Only these as causes"),
        OPTION_TEXT("effect", &effects, "COLS", "Only these as effects"),
        OPTION_LAGS(&task.lags, "Lags of the effect (default: the best of 1:10 at forecasting it)"),
        OPTION_LAG(&plan->lag),
        OPTION_HORIZONS(&task.horizons),
        OPTION_SWEEP("sizes", &sizes, 2, 4e9,
                     "Sizes of the libraries, or all (default: ten, from the least to all rows)",
                     .whole = true, .word = "all", .word_value = 4e9),
        OPTION_COUNT("samples", &plan->samples, 1, 1e6, "Random libraries of each size"),
        OPTION_COUNT("surrogates", &plan->surrogates, 0, 1e6,
                     "Surrogates of the cause, for p; auto takes as many as a summary's q needs",
                     .word = "auto", .word_value = AUTOMATIC),
        OPTION_CHOICE("null", &task.null, nulls,
                      "What surrogates keep: the spectrum, also the season of --period, or only "
                      "the values; auto keeps any season that two series show"),
        OPTION_PERIOD(&task.period),
        OPTION_COUNT("neighbors", &table.neighbors, 1, 1e6, "Neighbours (default: E + 1)"),
        OPTION_FLAG("standardize", &table.standardize,
                    "Scale each column to one standard deviation, which changes no rho"),
        OPTION_LIBRARY(&table),
        OPTION_TEXT("predict", &table.predict, "ROWS", "Rows to estimate from (default: all)"),
        OPTION_SUMMARY(&plan->ends_only, "Write a row for each pair"),
        OPTION_SEED(&seed),
        EDM_ROW_OPTIONS(&table),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (task.null != NULL_AUTO && (task.null == NULL_SEASONAL) != cli_given("period"))
        cli_misuse(
            "--null seasonal and --period need each other; give neither to have the season found");
    plan->null = task.null == NULL_SHUFFLE ? SURROGATE_SHUFFLE : SURROGATE_PHASE;
    task.automatic = plan->surrogates == AUTOMATIC;
    if (task.automatic && !plan->ends_only)
        cli_misuse("--surrogates auto needs --summary");
    if (plan->ends_only && plan->surrogates && table.shard.count)
        cli_misuse("--shard: q pools all pairs, so a summary with surrogates cannot be sharded");
    plan->seed = seed;
    plan->sizes = sizes.count ? rising_sizes(&sizes) : NULL;
    plan->size_count = sizes.count;

    if (causes && effects && !table.columns)
        table.columns = causes;
    task.data = edm_table_open(path, &table);
    task.causes = edm_table_pick(&task.data, causes, "--cause");
    task.effects = edm_table_pick(&task.data, effects, "--effect");
    edm_table_read(&task.data, &table);
    const struct picks all = edm_table_varying(&task.data);
    task.causes = task.causes.count ? task.causes : all;
    task.effects = task.effects.count ? task.effects : all;
    task.series = join_picks(&task.data, task.causes, task.effects);
    plan->surrogates = task.automatic ? enough_surrogates(&task) : plan->surrogates;
    plan->names = task.data.names;
    check_rows(&task);
    edm_check_period(&task.data, task.period);

    const size_t count = task.data.groups.count * task.causes.count;
    task.first = shard_first(table.shard, count);
    task.end = shard_end(table.shard, count);
    put_key_names(output_standard(), &task.data.groups);
    put_ccm_names(output_standard(), plan, task.horizons.count);
    if (task.end > task.first)
        jobs_run((task.end - 1) / task.causes.count - task.first / task.causes.count + 1, map_group,
                 &task);
    return output_finish();
}
