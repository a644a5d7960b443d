#include "quantile_table.h"

#include "quantile_task.h"
#include "schema/origins.h"
#include "table/jobs.h"

#include <stdlib.h>

static struct forecast_parts split(struct quantile_task *task, const struct forecast_table *table) {
    if (table->quantile)
        cli_fail("%s: these forecasts have quantiles already", table->table->path);
    const struct forecast_parts parts = parts_split(table, task->truth, task->request->weekly);
    for (size_t i = 0; i < table->count; i++)
        if (parts_count(&parts, i) > task->horizons)
            task->horizons = parts_count(&parts, i);
    return parts;
}

/* The rows of one part differ only in their last two cells. */
void put_quantile_part(struct output *output, const struct quantile_task *task, size_t index,
                       size_t ahead, const struct part *part, const double *values) {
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

static size_t count_ready(const struct quantile_task *task) {
    size_t ready = 0;
    for (size_t index = 0; index < task->forecasts->table->count; index++)
        ready += task->ready[index];
    return ready;
}

static void choose_origins(const struct quantile_task *task) {
    const struct forecast_table *table = task->forecasts->table;
    const struct origin_span span =
        origin_span_parse(task->request->origins, task->truth->clock.is_date);
    for (size_t index = 0; index < table->count; index++)
        task->ready[index] = span.last ? index + 1 == table->starts[table->items[index].group + 1]
                                       : origin_span_has(&span, table->items[index].origin,
                                                         parts_step(task->forecasts, index));
}

void put_quantiles(const struct forecast_table *forecasts, const struct forecast_table *backtest,
                   const struct series_table *truth, const struct quantile_request *request) {
    if (forecasts->count > 0 && backtest->count > 0 && forecasts->days && backtest->days &&
        !request->weekly && *forecasts->days->numbers != *backtest->days->numbers)
        table_fail(backtest->table, 0, backtest->days,
                   "these rows cover %g days, but those of %s cover %g", *backtest->days->numbers,
                   forecasts->table->path, *forecasts->days->numbers);
    struct quantile_task task = {
        .truth = truth,
        .request = request,
        .teacher =
            groups_match(&forecasts->groups, forecasts->table, &backtest->groups, backtest->table),
        .ready = cli_allocate(forecasts->count, sizeof *task.ready),
        .level_cells = cli_allocate(request->levels.count, sizeof(char *))};
    const struct forecast_parts parts = split(&task, forecasts);
    const struct forecast_parts past = backtest == forecasts ? parts : split(&task, backtest);
    task.forecasts = &parts;
    task.backtest = backtest == forecasts ? &parts : &past;
    for (size_t i = 0; i < request->levels.count; i++) {
        struct output cell = {0};
        put_real(&cell, request->levels.values[i]);
        task.level_cells[i] = output_take_cells(&cell);
    }
    choose_origins(&task);
    const size_t asked = count_ready(&task);
    const bool pooled = request->method == QUANTILE_POOLED;
    struct calibration *calibration = pooled ? quantile_pooled_calibrate(&task) : NULL;
    if (!pooled)
        quantile_own_check(&task);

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
    if (pooled)
        jobs_run(forecasts->count, quantile_pooled_put, calibration);
    else
        jobs_run(forecasts->groups.count, quantile_own_put, &task);
}
