#include "forecast/calibration.h"
#include "forecast/level.h"
#include "quantile_rows.h"
#include "schema/origins.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Turn any forecaster's backtest into quantiles.\n\n"
        "The forecast is the median. With 'pooled', the width follows the size of the count, the "
        "recent errors of its region and of all regions, and how often recent intervals missed; "
        "so the work cannot be sharded. 'own' adds and subtracts all of the region's past errors, "
        "which makes a flat forecast into a baseline like those of the forecast hubs. Only errors "
        "that were known at an origin count, against the truth as first reported if it has "
        "vintages. Quantiles never cross and are never negative.",
    .input = "forecasts from many origins: keys, origin, the time, days, and the truth's column.",
    .output = "the keys, origin, horizon, the time, days, quantile (the level) and the values; "
              "then fractions, if the truth is not counts.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "covid-forecast --weekly --origins all cases.tsv |\n"
               "forecast-quantiles --truth cases.tsv --origins last",
    .source = "The levels are those of the CDC's FluSight hub. The manual gives the method.",
};

enum method { METHOD_POOLED, METHOD_OWN };

struct task {
    enum method method;
    struct sweep levels;
    bool weekly;
    struct series_table truth;
    double first_fraction;                               /* until this time the truth is counts */
    const struct forecast_table *table, *backtest_table; /* may be the same */
    struct calibration calibration;
    bool *ready; /* per forecast: it is asked for, and has enough errors before it */
    struct quantile_rows rows;
};

static const struct series *truth_of(const struct task *task, const struct forecast_table *table,
                                     const struct forecast *forecast) {
    const uint32_t own = table->series_of[forecast->group];
    return own == NO_LABEL ? NULL : &task->truth.items[own];
}

static double step_of(const struct task *task, const struct forecast_table *table,
                      const struct forecast *forecast) {
    const struct series *truth = truth_of(task, table, forecast);
    return truth ? truth->step : 1;
}

static double days_of(const struct task *task, const struct forecast_table *table,
                      const struct forecast *forecast, size_t ahead) {
    return table->days ? table->days->numbers[forecast->rows[ahead]]
                       : step_of(task, table, forecast);
}

/* How many rows of the input make one of the output. */
static size_t rows_to_sum(const struct task *task, const struct forecast_table *table,
                          const struct forecast *forecast) {
    return task->weekly && days_of(task, table, forecast, 0) == 1 ? 7 : 1;
}

static struct issued_row sum_rows(const struct forecast_table *table, const uint32_t *rows,
                                  size_t count, const struct series *truth) {
    struct issued_row sum = {.time = table->time->numbers[rows[count - 1]]};
    if (sum.time - table->time->numbers[*rows] != (double)(count - 1))
        table_fail(table->table, *rows, table->time,
                   "--weekly needs each day of the week from here");
    for (size_t i = 0; i < count; i++) {
        double observed;
        sum.value += table->value->numbers[rows[i]];
        sum.truth += truth && forecast_truth(table, rows[i], truth, &observed) ? observed : NAN;
    }
    return sum;
}

/* The largest value of a series, as origins move on through it. */
struct peak {
    size_t rows;
    double value;
};

/* Rates and proportions are treated as counts whose largest so far is a thousand. */
static double unit_at(const struct task *task, const struct series *truth, double origin,
                      struct peak *peak) {
    if (!truth || origin < task->first_fraction)
        return 1;
    for (; peak->rows < truth->length && series_time(truth, peak->rows) <= origin; peak->rows++)
        peak->value = fmax(peak->value, truth->values[peak->rows]);
    return peak->value / 1000;
}

/* The table on arrays, in place of its times and values. With --weekly, days after a forecast's
 * last whole week are dropped. */
static struct issued_set *gather(struct task *task, const struct forecast_table *table) {
    if (table->quantile)
        cli_fail("%s: these forecasts have quantiles already", table->table->path);
    const struct forecast_table *backtest = task->backtest_table;
    uint32_t *regions =
        groups_match(&table->groups, table->table, &backtest->groups, backtest->table);
    struct issued_set *set = cli_allocate(1, sizeof *set);
    *set = (struct issued_set){.count = table->count,
                               .items = cli_allocate(table->count, sizeof *set->items),
                               .rows = cli_allocate(table->table->rows, sizeof *set->rows)};
    struct peak peak = {0};
    for (size_t i = 0; i < table->count; i++) {
        const struct forecast *forecast = &table->items[i];
        const size_t summed = rows_to_sum(task, table, forecast);
        const size_t length = forecast->length / summed;
        if (length == 0)
            table_fail(table->table, *forecast->rows, NULL,
                       "--weekly needs forecasts of at least 7 days");
        const double step = step_of(task, table, forecast);
        const bool first = i == table->starts[forecast->group];
        const struct series *truth = truth_of(task, table, forecast);
        peak = first ? (struct peak){0} : peak;
        set->items[i] =
            (struct issued){.origin = forecast->origin,
                            .week = task->truth.clock.is_date ? 7 : 7 * step,
                            .spacing = first ? step : forecast->origin - forecast[-1].origin,
                            .unit = unit_at(task, truth, forecast->origin, &peak),
                            .region = regions[forecast->group],
                            .length = (uint32_t)length,
                            .rows = set->rows + set->row_count};
        for (size_t ahead = 0; ahead < length; ahead++)
            set->rows[set->row_count++] =
                sum_rows(table, forecast->rows + ahead * summed, summed, truth);
        if (length > task->calibration.horizons)
            task->calibration.horizons = length;
    }
    free(regions);
    column_release((struct column *)table->time);
    column_release((struct column *)table->value);
    return set;
}

/* The rows of one horizon differ only in their last two cells. */
static void put_levels(struct output *output, const struct task *task, size_t index, size_t ahead,
                       const double *values) {
    const struct forecast_table *table = task->table;
    const struct forecast *forecast = &table->items[index];
    const size_t summed = rows_to_sum(task, table, forecast);
    struct output start = {0};
    put_forecast_start(&start, groups_cells(&table->groups, forecast->group), forecast->origin,
                       ahead + 1, task->calibration.forecasts->items[index].rows[ahead].time,
                       days_of(task, table, forecast, ahead * summed) * (double)summed,
                       task->truth.clock.is_date);
    put_quantile_rows(output, &task->rows, &start, values, forecast->origin < task->first_fraction);
    free(start.buffer.bytes);
}

static void put_pooled(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    if (!task->ready[index])
        return;
    double *values = cli_resize(NULL, task->levels.count, sizeof *values);
    for (size_t ahead = 0; ahead < task->calibration.forecasts->items[index].length; ahead++) {
        calibration_quantiles(&task->calibration, index, ahead, values);
        put_levels(output, task, index, ahead, values);
    }
    free(values);
}

/* Goes through one group's forecasts. Without an output it only finds those that are ready. */
static void put_own(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const size_t horizons = task->calibration.horizons;
    const struct issued *forecasts = task->calibration.forecasts->items;
    const struct issued *backtest = task->calibration.backtest->items;
    const uint32_t region = forecasts[task->table->starts[group]].region;
    const size_t first = region == NO_REGION ? 0 : task->backtest_table->starts[region];
    const size_t end = region == NO_REGION ? 0 : task->backtest_table->starts[region + 1];
    const size_t room = output ? end - first : FEWEST_ERRORS;
    struct own_errors *errors = cli_allocate(horizons, sizeof *errors);
    double *sizes = cli_allocate(horizons, room * sizeof *sizes);
    double *values = cli_allocate(task->levels.count, sizeof *values);
    for (size_t ahead = 0; ahead < horizons; ahead++)
        errors[ahead] = (struct own_errors){sizes + ahead * room, room, .next = backtest + first,
                                            .end = backtest + end};
    for (size_t i = task->table->starts[group]; i < task->table->starts[group + 1]; i++)
        for (size_t ahead = 0; ahead < forecasts[i].length && task->ready[i]; ahead++) {
            own_errors_learn(&errors[ahead], ahead, forecasts[i].origin);
            if (!output) {
                task->ready[i] = errors[ahead].count == FEWEST_ERRORS;
                continue;
            }
            cli_check(own_errors_quantiles(&errors[ahead], forecasts[i].rows[ahead].value,
                                           task->levels.values, task->levels.count, values));
            put_levels(output, task, i, ahead, values);
        }
    free(values);
    free(sizes);
    free(errors);
}

/* Marks the forecasts that --origins names, and counts them. */
static size_t choose_origins(const struct task *task, const char *origins) {
    const struct forecast_table *table = task->table;
    const struct origin_span span = origin_span_parse(origins, task->truth.clock.is_date);
    size_t asked = 0;
    for (size_t i = 0; i < table->count; i++) {
        const struct forecast *forecast = &table->items[i];
        asked += task->ready[i] =
            span.last ? i + 1 == table->starts[forecast->group + 1]
                      : origin_span_has(&span, forecast->origin, step_of(task, table, forecast));
    }
    return asked;
}

/* Unmarks those with too few errors before them, and counts the rest. */
static size_t calibrate(struct task *task) {
    const struct forecast_table *table = task->table;
    struct calibration *calibration = &task->calibration;
    calibration->forecasts = gather(task, table);
    calibration->backtest =
        task->backtest_table == table ? calibration->forecasts : gather(task, task->backtest_table);
    calibration->regions = task->backtest_table->groups.count;
    calibration->level_count = task->levels.count;
    calibration->levels = task->levels.values;
    calibration->ready_from = -INFINITY;
    if (task->method == METHOD_POOLED)
        cli_check(calibration_run(calibration));
    for (size_t group = 0; group < table->groups.count && task->method == METHOD_OWN; group++)
        put_own(task, group, NULL);
    size_t ready = 0;
    for (size_t i = 0; i < table->count; i++)
        ready += task->ready[i] &= table->items[i].origin >= calibration->ready_from;
    return ready;
}

static void put_quantiles(struct task *task, const char *origins, bool allow_empty) {
    const struct forecast_table *table = task->table;
    const struct forecast_table *backtest = task->backtest_table;
    if (table->count > 0 && backtest->count > 0 && table->days && backtest->days && !task->weekly &&
        *table->days->numbers != *backtest->days->numbers)
        table_fail(backtest->table, 0, backtest->days,
                   "these rows cover %g days, but those of %s cover %g", *backtest->days->numbers,
                   table->table->path, *table->days->numbers);
    task->ready = cli_allocate(table->count, sizeof *task->ready);
    const size_t asked = choose_origins(task, origins);
    const size_t ready = calibrate(task);
    if (ready == 0 && asked > 0 && !allow_empty)
        cli_fail("%s: no forecast has %d earlier ones whose truth was known by its origin; run the "
                 "forecaster with --origins all",
                 backtest->table->path, FEWEST_ERRORS);
    if (ready < asked)
        cli_note("left out %zu of %zu forecasts, which have fewer than %d past errors",
                 asked - ready, asked, FEWEST_ERRORS);
    else if (asked == 0 && table->count > 0)
        cli_note("no forecast is from these origins");
    size_t unknown = 0;
    for (size_t group = 0; group < table->groups.count; group++)
        unknown += table->series_of[group] == NO_LABEL;
    if (unknown > 0 && task->method == METHOD_POOLED)
        cli_note("%s lacks %zu of the series, whose widths rest on the others' errors alone",
                 task->truth.table->path, unknown);

    for (size_t i = 0; i < table->count; i++)
        task->rows.is_marked |= task->ready[i] && table->items[i].origin >= task->first_fraction;
    const char *const names[] = {"quantile", table->value->name, FRACTIONS_COLUMN};
    put_forecast_header(output_standard(), &table->groups, &task->truth.clock, names,
                        2 + (size_t)task->rows.is_marked);
    if (task->method == METHOD_POOLED)
        jobs_run(table->count, put_pooled, task);
    else
        jobs_run(table->groups.count, put_own, task);
}

static void read_truth(struct task *task, const char *path, struct series_columns columns) {
    const struct series_table truth = task->truth = forecast_companion_read(path, columns);
    if (truth.revised) {
        const struct vintages vintages =
            vintages_split(truth.revised, truth.items, truth.groups.count);
        vintages_first_reports(&vintages, truth.items, truth.groups.count);
    }
    task->first_fraction = INFINITY;
    for (size_t group = 0; group < truth.groups.count; group++)
        task->first_fraction =
            fmin(task->first_fraction, level_first_fraction(&truth.items[group]));
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"pooled", "own", NULL};
    struct task task = {.levels = {HUB_LEVELS}};
    const char *origins = "all";
    bool allow_empty = false;
    struct series_columns columns = {0};
    const char *truth_path = NULL;
    const char *backtest_path = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("truth", &truth_path, "FILE", "The series that was forecast (required)"),
        OPTION_TEXT("backtest", &backtest_path, "FILE",
                    "Take the past errors from these forecasts (default: from the input)"),
        OPTION_LEVELS(&task.levels),
        OPTION_CHOICE("method", &task.method, methods, "Whose errors give the width"),
        OPTION_FLAG("weekly", &task.weekly, "Sum daily rows into whole weeks first"),
        OPTION_FLAG("allow-empty", &allow_empty,
                    "Write just the header, and no error, if there are too few past errors"),
        OPTION_ORIGINS(&origins),
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!truth_path)
        cli_misuse("--truth FILE is required");
    task.rows = quantile_rows_create(task.levels.values, task.levels.count);

    read_truth(&task, truth_path, columns);
    const struct forecast_table forecasts =
        forecast_table_read(table_open(path), task.truth.names[0], columns.by, &task.truth, false);
    const struct forecast_table backtest =
        backtest_path ? forecast_table_read(table_open(backtest_path), task.truth.names[0],
                                            columns.by, &task.truth, false)
                      : forecasts;
    task.table = &forecasts;
    task.backtest_table = backtest_path ? &backtest : &forecasts;
    put_quantiles(&task, origins, allow_empty);
    return output_finish();
}
