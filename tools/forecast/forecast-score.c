#include "forecast/score.h"
#include "quantile_rows.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Score forecasts against what happened.\n\n"
        "cumulative_error is |sum truth - sum forecast| / sum truth, and nmae is "
        "sum |truth - forecast| / sum truth; both are NA where the truth is 0. A forecast of "
        "NA counts as the worst, and its errors are Inf. A missing truth is left out, and so "
        "is a forecast that reaches past the end of the truth. Quantiles are scored by their "
        "medians, and also by wis, the weighted interval score: twice the mean pinball loss.",
    .input = "forecasts: keys, origin, the time, days, and the truth's column of values; for "
             "quantiles also their level, in quantile.",
    .output = "the keys, origin, n (rows scored), cumulative_error, nmae, mae and mse; for "
              "quantiles also wis, coverage_50, coverage_90 and coverage_95. --summary "
              "gives their _median and _mean per group and 'overall'. --baseline adds a _ratio of "
              "each on the common origins; in a summary, of the medians of the first two and the "
              "means of the others, beside the baseline's own.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "trend-predict --origins all cases.tsv > linear.tsv\n"
               "trend-predict --origins all --method seasonal cases.tsv |\n"
               "forecast-score --truth cases.tsv --baseline linear.tsv --summary",
    .source = "Alexander (2021), PhD thesis, University of Maryland, section 4.2.6.",
};

enum scale { SCALE_PLAIN, SCALE_LOG };

struct score_request {
    enum scale scale;
    size_t horizon;  /* score only so many rows of each forecast, or UNSET */
    bool by_horizon; /* score each row on its own */
};

/* What a score belongs to. `horizon` is 0 for a whole forecast. */
struct score_place {
    uint32_t group, horizon;
    double origin, until; /* `until` is the time of its last row */
    size_t rows;
};

struct score_table {
    const struct forecast_table *forecasts;
    bool by_horizon, is_date;
    enum scale scale;
    struct quantile_set quantiles; /* scratch */
    size_t count;
    struct score_place *places; /* by group, origin and horizon */
    struct score *scores;
    struct score *baseline; /* the baseline's at the same places, NaN if it has none; or NULL */
};

/* Scores rows first .. end - 1 of a forecast. False if the truth is not there. */
static bool add_score(struct score_table *table, const struct forecast *forecast, size_t first,
                      size_t end, const struct series *truth) {
    const struct forecast_table *forecasts = table->forecasts;
    struct score_sums sums = {0};
    for (size_t i = first; i < end; i++) {
        double observed;
        if (!forecast_truth(forecasts, forecast->rows[i], truth, &observed))
            return false;
        struct quantile_set *set = &table->quantiles;
        quantile_set_fill(set, forecasts, forecast, i);
        double *pair = set->values + set->count;
        pair[0] = observed;
        pair[1] = forecasts->value->numbers[forecast->rows[i]];
        if (table->scale == SCALE_LOG)
            score_take_logs(set->values, set->count + 2);
        score_add(&sums, pair[0], pair[1]);
        if (forecasts->quantile)
            score_add_quantiles(&sums, pair[0], set->levels, set->values, set->count);
    }
    if (sums.rows == 0)
        return false;
    table->places[table->count] =
        (struct score_place){.group = (uint32_t)forecast->group,
                             .horizon = table->by_horizon ? (uint32_t)end : 0,
                             .origin = forecast->origin,
                             .until = forecasts->time->numbers[forecast->rows[end - 1]],
                             .rows = sums.rows};
    table->scores[table->count++] = score_finish(&sums);
    return true;
}

/* Forecasts that reach beyond the truth are left out, with a note. */
static struct score_table score_table_make(const struct forecast_table *forecasts,
                                           const struct series_table *truth,
                                           const struct score_request *request) {
    size_t most = 0;
    for (size_t i = 0; i < forecasts->count; i++)
        most += request->by_horizon ? forecasts->items[i].length : 1;
    struct score_table table = {.forecasts = forecasts,
                                .by_horizon = request->by_horizon,
                                .is_date = truth->clock.is_date,
                                .scale = request->scale,
                                .places = cli_allocate(most, sizeof *table.places),
                                .scores = cli_allocate(most, sizeof *table.scores)};
    size_t left_out = 0;
    for (size_t i = 0; i < forecasts->count; i++) {
        const struct forecast *forecast = &forecasts->items[i];
        const uint32_t own = forecasts->series_of[forecast->group];
        const size_t length =
            forecast->length < request->horizon ? forecast->length : request->horizon;
        const size_t span = request->by_horizon ? 1 : length;
        for (size_t first = 0; first < length; first += span)
            left_out += own == NO_LABEL ||
                        !add_score(&table, forecast, first, first + span, &truth->items[own]);
    }
    if (left_out > 0)
        cli_note("%s: left out %zu of %zu forecasts, whose truth is not all in %s",
                 forecasts->table->path, left_out, left_out + table.count, truth->table->path);
    return table;
}

static int compare_places(const void *left, const void *right) {
    const struct score_place *a = left;
    const struct score_place *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->origin != b->origin)
        return a->origin < b->origin ? -1 : 1;
    return (a->horizon > b->horizon) - (a->horizon < b->horizon);
}

/* Fills in `baseline`. A place is common if both forecasts cover the same times from one origin. */
static void score_table_compare(struct score_table *scores, const struct score_table *baseline) {
    scores->baseline = cli_allocate(scores->count, sizeof *scores->baseline);
    uint32_t *group_of = groups_match(&scores->forecasts->groups, scores->forecasts->table,
                                      &baseline->forecasts->groups, baseline->forecasts->table);
    size_t common = 0;
    for (size_t i = 0; i < scores->count; i++) {
        struct score_place wanted = scores->places[i];
        wanted.group = group_of[wanted.group];
        const struct score_place *found =
            bsearch(&wanted, baseline->places, baseline->count, sizeof wanted, compare_places);
        if (found && (found->rows != wanted.rows || fabs(found->until - wanted.until) >
                                                        1e-6 * fabs(found->until - found->origin)))
            cli_fail("%s: the forecast from %s has other rows than that in %s; if they cover the "
                     "same days, cut both to one "
                     "length with --horizon",
                     baseline->forecasts->table->path, time_text(wanted.origin, scores->is_date),
                     scores->forecasts->table->path);
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            scores->baseline[i].measures[measure] =
                found ? baseline->scores[found - baseline->places].measures[measure] : NAN;
        common += found != NULL;
    }
    if (common < scores->count)
        cli_note("the baseline has %zu of the %zu forecasts; ratios use those", common,
                 scores->count);
    free(group_of);
}

static const char *const measure_names[MEASURE_COUNT] = {
    "cumulative_error", "nmae", "mae", "mse", "wis", "coverage_50", "coverage_90", "coverage_95"};

/* The errors are the first measures. Coverage follows, and has neither a median nor a ratio. */
static size_t error_count(const struct score_table *scores) {
    return scores->forecasts->quantile ? MEASURE_COVERAGE_50 : MEASURE_WIS;
}

static size_t measure_count(const struct score_table *scores) {
    return scores->forecasts->quantile ? MEASURE_COUNT : MEASURE_WIS;
}

static void put_measure_names(struct output *output, size_t count, const char *prefix,
                              const char *suffix) {
    for (size_t measure = 0; measure < count; measure++) {
        char *name = cli_format("%s%s%s", prefix, measure_names[measure], suffix);
        put_text(output, name);
        free(name);
    }
}

static double ratio(double own, double baseline) {
    return baseline > 0 ? own / baseline : NAN;
}

static void put_score(void *context, size_t index, struct output *output) {
    const struct score_table *scores = *(const struct score_table **)context;
    const struct score_place *place = &scores->places[index];
    const double *own = scores->scores[index].measures;
    put_cells(output, groups_cells(&scores->forecasts->groups, place->group));
    put_time(output, place->origin, scores->is_date);
    put_count(output, scores->by_horizon ? place->horizon : place->rows);
    put_reals(output, own, measure_count(scores));
    for (size_t measure = 0; measure < error_count(scores) && scores->baseline; measure++)
        put_real(output, ratio(own[measure], scores->baseline[index].measures[measure]));
    end_row(output);
}

static void put_scores(const struct score_table *scores) {
    struct output *output = output_standard();
    put_key_names(output, &scores->forecasts->groups);
    put_names(output, scores->by_horizon ? "origin,horizon" : "origin,n");
    put_measure_names(output, measure_count(scores), "", "");
    if (scores->baseline)
        put_measure_names(output, error_count(scores), "", "_ratio");
    end_row(output);
    jobs_run(scores->count, put_score, &scores);
}

static void put_comparison(struct output *output, const struct score_table *scores,
                           const uint32_t *picked, size_t count, struct score *own,
                           double *scratch) {
    struct score *other = cli_allocate(count, sizeof *other);
    size_t common = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(scores->baseline[picked[i]].measures[MEASURE_MAE])) {
            own[common] = scores->scores[picked[i]];
            other[common++] = scores->baseline[picked[i]];
        }
    put_count(output, common);
    double ratios[MEASURE_COUNT];
    for (enum measure measure = 0; measure < error_count(scores); measure++) {
        const double theirs =
            score_typical(score_summarize(other, common, measure, scratch), measure);
        const double ours = score_typical(score_summarize(own, common, measure, scratch), measure);
        put_real(output, theirs);
        ratios[measure] = ratio(ours, theirs);
    }
    put_reals(output, ratios, error_count(scores));
    free(other);
}

static void put_summary_row(struct output *output, const struct score_table *scores,
                            const uint32_t *picked, size_t count) {
    struct score *own = cli_allocate(count, sizeof *own);
    double *scratch = cli_allocate(count, sizeof *scratch);
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) {
        own[i] = scores->scores[picked[i]];
        failed += isinf(own[i].measures[MEASURE_MAE]) != 0;
    }
    put_count(output, count);
    put_count(output, failed);
    double means[MEASURE_COUNT];
    for (enum measure measure = 0; measure < measure_count(scores); measure++) {
        const struct score_summary summary = score_summarize(own, count, measure, scratch);
        if (measure < error_count(scores))
            put_real(output, summary.median);
        means[measure] = summary.mean;
    }
    put_reals(output, means, measure_count(scores));
    if (scores->baseline)
        put_comparison(output, scores, picked, count, own, scratch);
    end_row(output);
    free(scratch);
    free(own);
}

/* A row for each horizon among the scores first .. end - 1. */
static void put_summary_rows(struct output *output, const struct score_table *scores,
                             const char *keys, size_t first, size_t end, const double *horizons) {
    const size_t count = end - first;
    uint32_t *picked = cli_allocate(count, sizeof *picked);
    for (size_t i = 0; i < count; i++)
        picked[i] = (uint32_t)(first + i);
    rows_sort(picked, count, horizons);
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && horizons[picked[to]] == horizons[picked[from]])
            to++;
        put_cells(output, keys);
        if (scores->by_horizon)
            put_real(output, horizons[picked[from]]);
        put_summary_row(output, scores, picked + from, to - from);
    }
    free(picked);
}

static void put_score_summary(const struct score_table *scores) {
    const struct groups *groups = &scores->forecasts->groups;
    struct output *output = output_standard();
    put_key_names(output, groups);
    put_names(output, scores->by_horizon ? "horizon,origins,failed" : "origins,failed");
    put_measure_names(output, error_count(scores), "", "_median");
    put_measure_names(output, measure_count(scores), "", "_mean");
    if (scores->baseline) {
        put_text(output, "common");
        put_measure_names(output, error_count(scores), "baseline_", "");
        put_measure_names(output, error_count(scores), "", "_ratio");
    }
    end_row(output);

    double *horizons = cli_allocate(scores->count, sizeof *horizons);
    for (size_t i = 0; i < scores->count; i++)
        horizons[i] = scores->places[i].horizon;
    for (size_t first = 0, end = 0; first < scores->count && groups->key_count > 0; first = end) {
        const uint32_t group = scores->places[first].group;
        while (end < scores->count && scores->places[end].group == group)
            end++;
        put_summary_rows(output, scores, groups_cells(groups, group), first, end, horizons);
    }
    struct output cells = {0};
    for (size_t k = 0; k < groups->key_count; k++)
        put_text(&cells, "overall");
    char *overall = output_take_cells(&cells);
    put_summary_rows(output, scores, overall, 0, scores->count, horizons);
    free(overall);
    free(horizons);
}

static struct forecast_table read_forecasts(const char *path, const char *by,
                                            const struct series_table *truth) {
    struct table *table = table_open(path);
    return forecast_table_read(table, forecast_value_name(table, truth->names[0]), by, truth,
                               false);
}

int main(int argc, char **argv) {
    static const char *const scales[] = {"plain", "log", NULL};
    struct score_request request = {.horizon = UNSET};
    struct series_columns columns = {0};
    const char *truth_path = NULL;
    const char *baseline_path = NULL;
    bool summary = false;
    const struct option_spec options[] = {
        OPTION_TEXT("truth", &truth_path, "FILE", "The series that was forecast (required)"),
        OPTION_TEXT("baseline", &baseline_path, "FILE", "Forecasts to compare with"),
        OPTION_SUMMARY(&summary, "Medians and means in place of a row per origin"),
        OPTION_COUNT("horizon", &request.horizon, 1, 1e9,
                     "Score only so many rows of each forecast (default: all)"),
        OPTION_FLAG("by-horizon", &request.by_horizon, "Score each row ahead on its own"),
        OPTION_CHOICE("scale", &request.scale, scales,
                      "With log, score ln(value + 1), so that small and large regions count alike"),
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!truth_path)
        cli_misuse("--truth FILE is required");

    const struct series_table truth = forecast_companion_read(truth_path, columns);
    const struct forecast_table forecasts = read_forecasts(path, columns.by, &truth);
    struct score_table scores = score_table_make(&forecasts, &truth, &request);
    if (baseline_path) {
        const struct forecast_table baseline = read_forecasts(baseline_path, columns.by, &truth);
        const struct score_table baseline_scores = score_table_make(&baseline, &truth, &request);
        score_table_compare(&scores, &baseline_scores);
    }
    if (summary)
        put_score_summary(&scores);
    else
        put_scores(&scores);
    return output_finish();
}
