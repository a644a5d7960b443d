#include "cli/progress.h"
#include "gru_table.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Train one GRU forecaster on many series.\n\n"
        "The GRU reads the last --window rows. Its state, joined to the static features, goes "
        "through a dense layer to the changes over the next --horizon rows. A column that is "
        "constant in each series, as the rates of sir-network are, is a static feature too. S, I, "
        "R and new enter as shares of S + I + R, and cases as logarithms. Whole graphs, or else "
        "whole series, are held out, and the parameters that do best on them are kept. It pools "
        "all series, so it has no shards.",
    .input = "series: keys, a time, and columns of values.",
    .output = "one model in format gru/1, for gru-predict. Its validation_ratio is the held-out "
              "squared error over that of repeating the last value.",
    .example = "gen-graph --model poisson --nodes 500..2000 --degree 4..8 --runs 20 > graphs.tsv\n"
               "graph-stats graphs.tsv > features.tsv\n"
               "sir-network --r0 1.5..2.3 --gamma 0.25 --initial 5 --runs 6 graphs.tsv |\n"
               "gru-train --features features.tsv --steps 100",
    .source = "after paper STS506; the recipe is this project's own.",
};

static bool varies(const struct series_table *series, size_t k) {
    for (size_t group = 0; group < series->groups.count; group++) {
        const struct series *item = &series->items[group];
        for (size_t row = 1; row < item->length; row++)
            if (fabs(item->values[row * item->width + k] - item->values[k]) > 0)
                return true;
    }
    return false;
}

static void reorder(struct series_table *series, const size_t *order) {
    const size_t width = series->width;
    const char **names = cli_allocate(width, sizeof *names);
    double *row = cli_allocate(width, sizeof *row);
    for (size_t k = 0; k < width; k++)
        names[k] = series->names[order[k]];
    series->names = names;
    for (size_t group = 0; group < series->groups.count; group++) {
        for (size_t i = 0; i < series->items[group].length; i++) {
            double *values = series->items[group].values + i * width;
            memcpy(row, values, width * sizeof *row);
            for (size_t k = 0; k < width; k++)
                values[k] = row[order[k]];
        }
    }
    free(row);
}

/* The targets are the comma-separated ones, or else I, or else all that vary. A column that is
 * constant in every group is a feature. This puts the series' columns in the roles' order. */
static struct gru_roles choose_roles(struct series_table *series, const char *targets) {
    enum part { TARGET, INPUT, CONSTANT, PARTS };
    const size_t width = series->width;
    const bool outbreak = gru_has_compartments(series->names, width);
    targets = targets ? targets : outbreak ? "I" : NULL;
    const struct list wanted = list_split(targets, ',');
    for (size_t i = 0; i < wanted.count; i++)
        if (gru_position(series->names, width, wanted.items[i]) == width)
            cli_misuse("--target: '%s' is not one of the columns %s", wanted.items[i],
                       list_join(series->names, width, ", "));
    size_t *order = cli_allocate(width, sizeof *order);
    size_t ends[PARTS];
    for (size_t part = TARGET, count = 0; part < PARTS; ends[part++] = count) {
        for (size_t k = 0; k < width; k++) {
            const char *name = series->names[k];
            const bool moves =
                width == 1 || varies(series, k) || (outbreak && list_has("S,I,R,new", name));
            if (part == ((targets ? list_has(targets, name) : moves) ? TARGET
                         : moves                                     ? INPUT
                                                                     : CONSTANT))
                order[count++] = k;
        }
    }
    if (ends[TARGET] == 0)
        cli_fail("%s: no column changes over time", series->table->path);
    reorder(series, order);
    free(order);
    char **names = (char **)series->names;
    return (struct gru_roles){.inputs = {ends[INPUT], names},
                              .targets = ends[TARGET],
                              .constants = {width - ends[INPUT], names + ends[INPUT]}};
}

static enum scale_kind choose_scale(const struct gru_roles *roles, size_t input) {
    const char *name = roles->inputs.items[input];
    if (!gru_has_compartments((const char *const *)roles->inputs.items, roles->inputs.count))
        return list_has("cases", name) ? SCALE_COUNT : SCALE_PLAIN;
    return list_has("S", name)     ? SCALE_SHARE
           : list_has("I,R", name) ? SCALE_ROOT
           : list_has("new", name) ? SCALE_FLOW_ROOT
                                   : SCALE_PLAIN;
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A new array of the groups in the order of their keys, so that the file's order does not matter.
 */
static size_t *sort_groups(const struct groups *groups) {
    struct {
        const char *keys;
        size_t group;
    } *entries = cli_allocate(groups->count, sizeof *entries);
    for (size_t group = 0; group < groups->count; group++) {
        entries[group].keys = groups_cells(groups, group);
        entries[group].group = group;
    }
    qsort(entries, groups->count, sizeof *entries, compare_keys);
    size_t *order = cli_allocate(groups->count, sizeof *order);
    for (size_t i = 0; i < groups->count; i++)
        order[i] = entries[i].group;
    free(entries);
    return order;
}

/* A new array of the sequences in that order, with about this share held out: of the graphs, or
 * else of the groups, or else of the rows. */
static struct sequence *hold_out(const struct groups *groups, const struct sequence *given,
                                 double share, struct random *random) {
    const struct column *graph = NULL;
    for (size_t k = 0; k < groups->key_count; k++)
        if (list_has("graph", groups->keys[k]->name) && groups->keys[k]->labels->count > 1)
            graph = groups->keys[k];
    const size_t units = graph ? graph->labels->count : groups->count;
    size_t *order = sort_groups(groups);
    enum { UNDECIDED, KEPT, HELD } *fates = cli_allocate(units, sizeof *fates);
    size_t wanted = units > 1 && share > 0 ? (size_t)fmax(share * (double)units, 1) : 0;
    struct sequence *sequences = cli_allocate(groups->count, sizeof *sequences);
    for (size_t i = 0, left = units; i < groups->count; i++) {
        const size_t unit = graph ? graph->ids[*groups_rows(groups, order[i])] : i;
        if (fates[unit] == UNDECIDED) {
            fates[unit] = random_below(random, left--) < wanted ? HELD : KEPT;
            wanted -= fates[unit] == HELD;
        }
        sequences[i] = given[order[i]];
        sequences[i].held_out = fates[unit] == HELD ? 0 : sequences[i].length;
    }
    if (units == 1)
        sequences->held_out -= (size_t)(share * (double)sequences->length);
    free(fates);
    free(order);
    return sequences;
}

static void check_windows(const struct series_table *series, const struct forecaster *forecaster,
                          const struct sequence *sequences, double share) {
    size_t training = 0;
    size_t held_out = 0;
    size_t short_series = 0;
    size_t short_rows = 0;
    for (size_t i = 0; i < series->groups.count; i++) {
        const size_t before = training + held_out;
        forecaster_count_windows(forecaster, &sequences[i], &training, &held_out);
        short_series += training + held_out == before;
        short_rows += training + held_out == before ? sequences[i].length : 0;
    }
    if (training == 0)
        cli_fail("%s: no series has the %zu rows that --window and --horizon need%s",
                 series->table->path, forecaster->gru.shape.window + forecaster->horizon,
                 share > 0 ? ", beside what --validate holds out" : "");
    if (short_series > 0)
        cli_note("left out %zu row%s of %zu series too short for a window", short_rows,
                 plural(short_rows), short_series);
    if (held_out == 0 && share > 0)
        cli_note("what is held out is too short to validate on, so the last parameters are kept");
}

int main(int argc, char **argv) {
    struct gru_shape shape = {.window = 10, .units = 32, .hidden = 64};
    struct gru_recipe recipe = {12000, 256, 0.005, progress_show};
    size_t horizon = 7;
    size_t seed = 1;
    double share = 0.125;
    const char *targets = NULL;
    const char *features = NULL;
    const char *feature_columns = NULL;
    struct series_columns columns = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("features", &features, "FILE",
                    "Static features: a row per graph, or per other keys"),
        OPTION_TEXT("feature-columns", &feature_columns, "COLS",
                    "Its columns (default: the numeric ones; the first nine of graph-stats)"),
        OPTION_TEXT("target", &targets, "COLS",
                    "Columns to forecast (default: I of an outbreak, else all that vary)"),
        OPTION_COUNT("window", &shape.window, 1, GRU_LONGEST, "Rows that the GRU reads"),
        OPTION_COUNT("horizon", &horizon, 1, GRU_LONGEST, "Rows to forecast"),
        OPTION_COUNT("units", &shape.units, 1, GRU_MOST_UNITS, "Units of the GRU"),
        OPTION_COUNT("dense", &shape.hidden, 1, GRU_MOST_UNITS, "Units of the dense layer"),
        OPTION_COUNT("steps", &recipe.steps, 1, 1e9, "Steps of Adam"),
        OPTION_COUNT("batch", &recipe.batch, 1, 1e6, "Windows in a step"),
        OPTION_REAL("rate", &recipe.rate, 1e-9, 1, "Learning rate at its peak"),
        OPTION_REAL("validate", &share, 0, 0.9, "Share to hold out"),
        OPTION_SEED(&seed),
        SERIES_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (feature_columns && !features)
        cli_misuse("--feature-columns needs --features");

    struct series_table series = series_table_read(table_open(path), &columns);
    if (series.groups.count == 0)
        cli_fail("%s: no rows to train on", series.table->path);
    const struct series *longest = series.items;
    for (size_t group = 0; group < series.groups.count; group++)
        longest = series.items[group].length > longest->length ? &series.items[group] : longest;
    struct gru_model model = {.roles = choose_roles(&series, targets), .step = longest->step};
    model.roles.features = list_split(feature_columns, ',');
    gru_check_step(&series, model.step);
    struct random random = random_stream(seed, "gru-train", "", 0);
    const struct sequence *sequences =
        hold_out(&series.groups, gru_sequences(&series, features, &model.roles), share, &random);

    shape.inputs = model.roles.inputs.count;
    shape.statics = model.roles.constants.count + model.roles.features.count;
    cli_check(forecaster_create(shape, model.roles.targets, horizon, &model.forecaster));
    for (size_t k = 0; k < shape.inputs; k++)
        model.forecaster.inputs[k].kind = choose_scale(&model.roles, k);
    check_windows(&series, &model.forecaster, sequences, share);
    struct gru_outcome outcome;
    cli_check(forecaster_train(&model.forecaster, sequences, series.groups.count, &recipe, &random,
                               &outcome));
    if (outcome.loss >= 1)
        cli_note("on the held-out data the model is no better than repeating the last value");
    put_gru_model(output_standard(), &model, &recipe, seed, &outcome);
    return output_finish();
}
