#include "format/quantile_table.h"

#include "forecast/interval.h"
#include "format/forecast_parts.h"
#include "format/origins.h"
#include "table/jobs.h"

#include <stdlib.h>

enum { FEWEST_ERRORS = 3 };

/* The forecasts or the backtest. */
struct side {
    struct forecast_parts parts;
    const struct forecast_table *table;
    uint32_t *by_time; /* the forecasts in order of origin */
    float *scales;     /* per part */
    uint32_t *moments; /* per forecast, the number of its origin among all origins */
};

struct task {
    const struct series_table *truth;
    const struct quantile_request *request;
    struct side *forecasts, *backtest;
    uint32_t *teacher; /* per group of the forecasts, that of the backtest or NO_LABEL */
    size_t horizons;
    bool *ready;     /* per forecast: it is asked for, and has enough errors before it */
    double *reaches; /* per moment, horizon and level, from interval_reach */
    char **level_cells;
};

static struct side *side_create(struct task *task, const struct forecast_table *table) {
    if (table->quantile)
        cli_fail("%s: these forecasts have quantiles already", table->table->path);
    struct side *side = cli_allocate(1, sizeof *side);
    *side = (struct side){.parts = parts_split(table, task->truth, task->request->weekly),
                          .table = table,
                          .by_time = cli_allocate(table->count, sizeof *side->by_time),
                          .moments = cli_allocate(table->count, sizeof *side->moments)};
    side->scales = cli_allocate(side->parts.starts[table->count], sizeof *side->scales);
    double *origins = cli_allocate(table->count, sizeof *origins);
    for (size_t i = 0; i < table->count; i++) {
        const size_t parts = parts_count(&side->parts, i);
        task->horizons = parts > task->horizons ? parts : task->horizons;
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
static void learn(const struct task *task, struct record *record, size_t ahead, size_t issued,
                  double now) {
    const struct side *side = task->backtest;
    for (; record->learnt < issued; record->learnt++) {
        const size_t index = side->by_time[record->learnt];
        if (ahead >= parts_count(&side->parts, index))
            continue;
        const struct part part = parts_at(&side->parts, index, ahead);
        if (part.time > now)
            return;
        const struct forecast *forecast = &side->table->items[index];
        const double step = parts_step(&side->parts, index);
        const double week = task->truth->clock.is_date ? 7 : 7 * step;
        const bool first = index == side->table->starts[forecast->group];
        const double spacing = first ? step : forecast->origin - forecast[-1].origin;
        const struct interval_outcome outcome = {part.value,
                                                 parts_truth(&task->backtest->parts, index, &part),
                                                 side->scales[side->parts.starts[index] + ahead],
                                                 part.time / week, fmin(spacing / week, 1)};
        if (!isnan(outcome.forecast + outcome.truth))
            interval_learn(&record->pool, &record->own[forecast->group], &outcome);
    }
}

/* Gives scales to the forecasts of this moment, from `rank` on, and returns the next rank. */
static size_t issue(const struct task *task, struct side *side, const struct record *records,
                    size_t rank, double now, size_t moment) {
    for (; origin_at(side, rank) == now; rank++) {
        const size_t index = side->by_time[rank];
        const size_t group = side->table->items[index].group;
        const size_t teacher = side == task->backtest ? group : task->teacher[group];
        side->moments[index] = (uint32_t)moment;
        for (size_t ahead = 0; ahead < parts_count(&side->parts, index); ahead++)
            side->scales[side->parts.starts[index] + ahead] =
                (float)(teacher == NO_LABEL
                            ? records[ahead].scale
                            : interval_scale(&records[ahead].own[teacher], records[ahead].scale));
        if (side == task->forecasts && records->pool.errors < FEWEST_ERRORS)
            task->ready[index] = false;
    }
    return rank;
}

static void calibrate_pooled(struct task *task) {
    const struct sweep *levels = &task->request->levels;
    struct record *records = cli_allocate(task->horizons, sizeof *records);
    for (size_t ahead = 0; ahead < task->horizons; ahead++)
        records[ahead].own =
            cli_allocate(task->backtest->table->groups.count, sizeof *records->own);
    size_t capacity = 0;
    for (size_t rank = 0, issued = 0, moment = 0; rank < task->forecasts->table->count; moment++) {
        const double now =
            fmin(origin_at(task->forecasts, rank), origin_at(task->backtest, issued));
        task->reaches = cli_reserve(task->reaches, &capacity,
                                    (moment + 1) * task->horizons * levels->count, sizeof(double));
        double *reach = task->reaches + moment * task->horizons * levels->count;
        for (size_t ahead = 0; ahead < task->horizons; ahead++) {
            struct record *record = &records[ahead];
            learn(task, record, ahead, issued, now);
            record->scale =
                interval_pooled_scale(&record->pool, ahead + 1, ahead ? record[-1].scale : NAN);
            const struct interval_shape shape = interval_shape(&record->pool);
            for (size_t i = 0; i < levels->count; i++)
                *reach++ = interval_reach(shape, levels->values[i]);
        }
        issued = issue(task, task->backtest, records, issued, now, moment);
        rank = task->forecasts == task->backtest
                   ? issued
                   : issue(task, task->forecasts, records, rank, now, moment);
    }
    for (size_t ahead = 0; ahead < task->horizons; ahead++)
        free(records[ahead].own);
    free(records);
}

/* The rows of one part differ only in their last two cells. */
static void put_part(struct output *output, const struct task *task, size_t index, size_t ahead,
                     const struct part *part, const double *values) {
    const struct forecast_table *table = task->forecasts->table;
    struct output start = {0};
    put_forecast_start(&start, groups_cells(&table->groups, table->items[index].group),
                       table->items[index].origin, ahead + 1, part->time, part->days,
                       task->truth->clock.is_date);
    for (size_t i = 0; i < task->request->levels.count; i++) {
        buffer_append(&output->buffer, start.buffer.bytes, start.buffer.size);
        put_cells(output, task->level_cells[i]);
        put_real(output, values[i]);
        end_row(output);
    }
    free(start.buffer.bytes);
}

static void put_pooled(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    if (!task->ready[index])
        return;
    const struct side *side = task->forecasts;
    const size_t count = task->request->levels.count;
    double *values = cli_resize(NULL, count, sizeof *values);
    for (size_t ahead = 0; ahead < parts_count(&side->parts, index); ahead++) {
        const struct part part = parts_at(&side->parts, index, ahead);
        const double scale = side->scales[side->parts.starts[index] + ahead];
        const double *reach =
            task->reaches + (side->moments[index] * task->horizons + ahead) * count;
        for (size_t i = 0; i < count; i++)
            values[i] = interval_count(part.value, scale * reach[i]);
        put_part(output, task, index, ahead, &part, values);
    }
    free(values);
}

/* The sizes of one group's errors at one horizon, in rising order. */
struct own_errors {
    double *sizes;
    size_t count;
    size_t next; /* forecast of the backtest */
};

static void learn_own(const struct task *task, struct own_errors *errors, size_t ahead, size_t end,
                      double now) {
    for (; errors->next < end; errors->next++) {
        if (ahead >= parts_count(&task->backtest->parts, errors->next))
            continue;
        const struct part part = parts_at(&task->backtest->parts, errors->next, ahead);
        if (part.time > now)
            return;
        const double size =
            fabs(parts_truth(&task->backtest->parts, errors->next, &part) - part.value);
        if (isnan(size))
            continue;
        size_t place = errors->count++;
        for (; place > 0 && errors->sizes[place - 1] > size; place--)
            errors->sizes[place] = errors->sizes[place - 1];
        errors->sizes[place] = size;
    }
}

/* Goes through one group's forecasts. Without an output it only finds those that are ready. */
static void walk_own(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const struct forecast_table *table = task->forecasts->table;
    const struct sweep *levels = &task->request->levels;
    const uint32_t teacher = task->teacher[group];
    const size_t first = teacher == NO_LABEL ? 0 : task->backtest->table->starts[teacher];
    const size_t end = teacher == NO_LABEL ? 0 : task->backtest->table->starts[teacher + 1];
    struct own_errors *errors = cli_allocate(task->horizons, sizeof *errors);
    double *sizes = cli_allocate(task->horizons, (end - first) * sizeof *sizes);
    double *values = cli_allocate(levels->count, sizeof *values);
    for (size_t ahead = 0; ahead < task->horizons; ahead++)
        errors[ahead] = (struct own_errors){sizes + ahead * (end - first), 0, first};
    for (size_t index = table->starts[group]; index < table->starts[group + 1]; index++)
        for (size_t ahead = 0;
             ahead < parts_count(&task->forecasts->parts, index) && task->ready[index]; ahead++) {
            learn_own(task, &errors[ahead], ahead, end, table->items[index].origin);
            if (errors[ahead].count < FEWEST_ERRORS)
                task->ready[index] = false;
            if (!output)
                continue;
            const struct part part = parts_at(&task->forecasts->parts, index, ahead);
            for (size_t i = 0; i < levels->count; i++)
                values[i] = interval_symmetric_count(part.value, errors[ahead].sizes,
                                                     errors[ahead].count, levels->values[i]);
            put_part(output, task, index, ahead, &part, values);
        }
    free(values);
    free(sizes);
    free(errors);
}

static size_t count_ready(const struct task *task) {
    size_t ready = 0;
    for (size_t index = 0; index < task->forecasts->table->count; index++)
        ready += task->ready[index];
    return ready;
}

static void choose_origins(const struct task *task) {
    const struct forecast_table *table = task->forecasts->table;
    const struct origin_span span =
        origin_span_parse(task->request->origins, task->truth->clock.is_date);
    for (size_t index = 0; index < table->count; index++)
        task->ready[index] = span.last
                                 ? index + 1 == table->starts[table->items[index].group + 1]
                                 : origin_span_has(&span, table->items[index].origin,
                                                   parts_step(&task->forecasts->parts, index));
}

void put_quantiles(const struct forecast_table *forecasts, const struct forecast_table *backtest,
                   const struct series_table *truth, const struct quantile_request *request) {
    if (forecasts->count > 0 && backtest->count > 0 && forecasts->days && backtest->days &&
        !request->weekly && *forecasts->days->numbers != *backtest->days->numbers)
        table_fail(backtest->table, 0, backtest->days,
                   "these rows cover %g days, but those of %s cover %g", *backtest->days->numbers,
                   forecasts->table->path, *forecasts->days->numbers);
    struct task task = {.truth = truth,
                        .request = request,
                        .teacher = groups_match(&forecasts->groups, forecasts->table,
                                                &backtest->groups, backtest->table),
                        .ready = cli_allocate(forecasts->count, sizeof *task.ready),
                        .level_cells = cli_allocate(request->levels.count, sizeof(char *))};
    task.forecasts = side_create(&task, forecasts);
    task.backtest = backtest == forecasts ? task.forecasts : side_create(&task, backtest);
    for (size_t i = 0; i < request->levels.count; i++) {
        struct output cell = {0};
        put_real(&cell, request->levels.values[i]);
        task.level_cells[i] = output_take_cells(&cell);
    }
    choose_origins(&task);
    const size_t asked = count_ready(&task);
    const bool pooled = request->method == QUANTILE_POOLED;
    if (pooled)
        calibrate_pooled(&task);
    for (size_t group = 0; group < forecasts->groups.count && !pooled; group++)
        walk_own(&task, group, NULL);

    const size_t ready = count_ready(&task);
    if (ready == 0 && asked > 0 && !request->or_nothing)
        cli_fail("%s: no forecast has %d earlier ones whose truth was known by its origin; run the "
                 "forecaster with --origins all",
                 backtest->table->path, FEWEST_ERRORS);
    if (ready < asked)
        cli_note("left out %zu of %zu forecasts, which have fewer than %d past errors",
                 asked - ready, asked, FEWEST_ERRORS);
    else if (asked == 0 && forecasts->count > 0)
        cli_note("no forecast is from these origins");
    size_t unknown = 0;
    for (size_t group = 0; group < forecasts->groups.count; group++)
        unknown += forecasts->series_of[group] == NO_LABEL;
    if (unknown > 0 && pooled)
        cli_note("%s lacks %zu of the series, whose widths rest on the others' errors alone",
                 truth->table->path, unknown);
    const char *const names[] = {"quantile", forecasts->value->name};
    put_forecast_header(output_standard(), &forecasts->groups, &truth->clock, names, 2);
    jobs_run(pooled ? forecasts->count : forecasts->groups.count, pooled ? put_pooled : walk_own,
             &task);
}
