/* The two tables of forecast-score. */
#include "score_table.h"

#include "table/jobs.h"

#include <stdlib.h>

static const char *const measure_names[MEASURE_COUNT] = {
    "cumulative_error", "nmae", "mae", "mse", "wis", "coverage_50", "coverage_90"};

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

void put_scores(const struct score_table *scores) {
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

void put_score_summary(const struct score_table *scores) {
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
