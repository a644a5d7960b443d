/* Takes forecast/interval.h through the origins of all groups, in order of time. */
#include "forecast/interval.h"
#include "quantile_task.h"

#include <stdlib.h>

/* The forecasts or the backtest. */
struct side {
    const struct forecast_parts *parts;
    const struct forecast_table *table;
    uint32_t *by_time; /* the forecasts in order of origin */
    float *scales;     /* per part */
    uint32_t *moments; /* per forecast, the number of its origin among all origins */
};

struct calibration {
    const struct quantile_task *task;
    struct side *forecasts, *backtest;
    double *reaches; /* per moment, horizon and level, from interval_reach */
};

static struct side *side_create(const struct forecast_parts *parts) {
    const struct forecast_table *table = parts->table;
    struct side *side = cli_allocate(1, sizeof *side);
    *side = (struct side){parts, table, cli_allocate(table->count, sizeof *side->by_time),
                          cli_allocate(parts->starts[table->count], sizeof *side->scales),
                          cli_allocate(table->count, sizeof *side->moments)};
    double *origins = cli_allocate(table->count, sizeof *origins);
    for (size_t i = 0; i < table->count; i++) {
        side->by_time[i] = (uint32_t)i;
        origins[i] = table->items[i].origin;
    }
    rows_sort(side->by_time, table->count, origins);
    free(origins);
    return side;
}

static double origin_at(const struct side *side, size_t rank) {
    return rank < side->table->count ? side->table->items[side->by_time[rank]].origin : INFINITY;
}

/* What is known at one horizon as time goes by. */
struct record {
    struct interval_pool pool;
    struct fading_mean *own; /* per group of the backtest */
    size_t learnt;           /* forecasts, in order of origin */
    double scale;
};

/* Learns from the first `issued` forecasts of the backtest, as far as their truth lies in the past.
 */
static void learn(const struct calibration *calibration, struct record *record, size_t ahead,
                  size_t issued, double now) {
    const struct quantile_task *task = calibration->task;
    const struct side *side = calibration->backtest;
    for (; record->learnt < issued; record->learnt++) {
        const size_t index = side->by_time[record->learnt];
        if (ahead >= parts_count(side->parts, index))
            continue;
        const struct part part = parts_at(side->parts, index, ahead);
        if (part.time > now)
            return;
        const struct forecast *forecast = &side->table->items[index];
        const double step = parts_step(side->parts, index);
        const double week = task->truth->clock.is_date ? 7 : 7 * step;
        const bool first = index == side->table->starts[forecast->group];
        const double spacing = first ? step : forecast->origin - forecast[-1].origin;
        const struct interval_outcome outcome = {part.value, parts_truth(side->parts, index, &part),
                                                 side->scales[side->parts->starts[index] + ahead],
                                                 part.time / week, fmin(spacing / week, 1)};
        if (!isnan(outcome.forecast + outcome.truth))
            interval_learn(&record->pool, &record->own[forecast->group], &outcome);
    }
}

/* Gives scales to the forecasts of this moment, from `rank` on, and returns the next rank. */
static size_t issue(const struct calibration *calibration, struct side *side,
                    const struct record *records, size_t rank, double now, size_t moment) {
    for (; origin_at(side, rank) == now; rank++) {
        const size_t index = side->by_time[rank];
        const size_t group = side->table->items[index].group;
        const size_t teacher =
            side == calibration->backtest ? group : calibration->task->teacher[group];
        side->moments[index] = (uint32_t)moment;
        for (size_t ahead = 0; ahead < parts_count(side->parts, index); ahead++)
            side->scales[side->parts->starts[index] + ahead] =
                (float)(teacher == NO_LABEL
                            ? records[ahead].scale
                            : interval_scale(&records[ahead].own[teacher], records[ahead].scale));
        if (side == calibration->forecasts && records->pool.errors < FEWEST_ERRORS)
            calibration->task->ready[index] = false;
    }
    return rank;
}

struct calibration *quantile_pooled_calibrate(const struct quantile_task *task) {
    struct side *forecasts = side_create(task->forecasts);
    struct side *backtest =
        task->backtest == task->forecasts ? forecasts : side_create(task->backtest);
    struct calibration *calibration = cli_allocate(1, sizeof *calibration);
    *calibration = (struct calibration){task, forecasts, backtest, NULL};
    const struct sweep *levels = &task->request->levels;
    struct record *records = cli_allocate(task->horizons, sizeof *records);
    for (size_t ahead = 0; ahead < task->horizons; ahead++)
        records[ahead].own =
            cli_allocate(task->backtest->table->groups.count, sizeof *records->own);
    size_t capacity = 0;
    for (size_t rank = 0, issued = 0, moment = 0; rank < task->forecasts->table->count; moment++) {
        const double now = fmin(origin_at(forecasts, rank), origin_at(backtest, issued));
        calibration->reaches =
            cli_reserve(calibration->reaches, &capacity,
                        (moment + 1) * task->horizons * levels->count, sizeof(double));
        double *reach = calibration->reaches + moment * task->horizons * levels->count;
        for (size_t ahead = 0; ahead < task->horizons; ahead++) {
            struct record *record = &records[ahead];
            learn(calibration, record, ahead, issued, now);
            record->scale =
                interval_pooled_scale(&record->pool, ahead + 1, ahead ? record[-1].scale : NAN);
            const struct interval_shape shape = interval_shape(&record->pool);
            for (size_t i = 0; i < levels->count; i++)
                *reach++ = interval_reach(shape, levels->values[i]);
        }
        issued = issue(calibration, backtest, records, issued, now, moment);
        rank = forecasts == backtest ? issued
                                     : issue(calibration, forecasts, records, rank, now, moment);
    }
    for (size_t ahead = 0; ahead < task->horizons; ahead++)
        free(records[ahead].own);
    free(records);
    return calibration;
}

void quantile_pooled_put(void *context, size_t index, struct output *output) {
    const struct calibration *calibration = context;
    const struct quantile_task *task = calibration->task;
    if (!task->ready[index])
        return;
    const struct side *side = calibration->forecasts;
    const size_t count = task->request->levels.count;
    double *values = cli_resize(NULL, count, sizeof *values);
    for (size_t ahead = 0; ahead < parts_count(side->parts, index); ahead++) {
        const struct part part = parts_at(side->parts, index, ahead);
        const double scale = side->scales[side->parts->starts[index] + ahead];
        const double *reach =
            calibration->reaches + (side->moments[index] * task->horizons + ahead) * count;
        for (size_t i = 0; i < count; i++)
            values[i] = interval_count(part.value, scale * reach[i]);
        put_quantile_part(output, task, index, ahead, &part, values);
    }
    free(values);
}
