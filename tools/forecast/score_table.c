#include "score_table.h"

#include <stdlib.h>

static void add_quantiles(struct score_sums *sums, const struct forecast_table *forecasts,
                          const struct forecast *forecast, size_t ahead, double truth) {
    const size_t count = forecast->levels;
    double *levels = cli_resize(NULL, 2 * count, sizeof *levels);
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = forecast->quantile_rows[ahead * count + i];
        levels[i] = forecasts->quantile->numbers[row];
        levels[count + i] = forecasts->value->numbers[row];
    }
    score_add_quantiles(sums, truth, levels, levels + count, count);
    free(levels);
}

/* Scores rows first .. end - 1 of a forecast. False if the truth is not there. */
static bool add_score(struct score_table *table, const struct forecast *forecast, size_t first,
                      size_t end, const struct series *truth) {
    const struct forecast_table *forecasts = table->forecasts;
    struct score_sums sums = {0};
    for (size_t i = first; i < end; i++) {
        double observed;
        if (!forecast_truth(forecasts, forecast->rows[i], truth, &observed))
            return false;
        score_add(&sums, observed, forecasts->value->numbers[forecast->rows[i]]);
        if (forecasts->quantile)
            add_quantiles(&sums, forecasts, forecast, i, observed);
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

struct score_table score_table_make(const struct forecast_table *forecasts,
                                    const struct series_table *truth,
                                    const struct score_request *request) {
    size_t most = 0;
    for (size_t i = 0; i < forecasts->count; i++)
        most += request->by_horizon ? forecasts->items[i].length : 1;
    struct score_table table = {.forecasts = forecasts,
                                .by_horizon = request->by_horizon,
                                .is_date = truth->clock.is_date,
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

void score_table_compare(struct score_table *scores, const struct score_table *baseline) {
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
