#include "forecast/trend.h"
#include "format/forecast_table.h"
#include "format/growth_name.h"
#include "format/origins.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Forecast with a simple baseline.\n\n"
               "'linear' and 'quadratic' extend a least-squares fit through the last 10 or 12 "
               "rows, 'seasonal' repeats the last week, and 'flat' the last value. Forecasts of "
               "counts stop at 0. A column holds counts if it is called cases, or was never "
               "negative up to the origin.",
    .input = "a series: keys, a time, and one or more columns of values.",
    .output = "the keys, origin, horizon, the time, days, and the columns of values.",
    .example = "gen-cases | covid-clean | trend-predict --method seasonal --origins all",
    .source = "Alexander (2021), PhD thesis, University of Maryland, section 4.2.4.",
};

struct task {
    struct series_table series;
    struct origins origins;
    enum trend_method method;
    size_t points, horizon;
    size_t *counts_until; /* per group and column, the first row at which it holds no counts */
};

static void find_counts(struct task *task) {
    const struct series_table *series = &task->series;
    for (size_t k = 0; k < series->width; k++) {
        struct transform transform;
        if (growth_name_parse(series->names[k], &transform))
            continue;
        for (size_t group = 0; group < series->groups.count; group++)
            task->counts_until[group * series->width + k] =
                list_has("cases", series->names[k])
                    ? SIZE_MAX
                    : series_first_negative(&series->items[group], k);
    }
}

static void predict(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    const struct origin origin = task->origins.items[index];
    const struct series *series = &task->series.items[origin.group];
    const size_t width = series->width;
    const size_t horizon = horizon_or_default(task->horizon, &task->series.clock, series->step);
    const struct series forecast = {series_time(series, origin.row), series->step, horizon, width,
                                    cli_resize(NULL, horizon, width * sizeof(double))};
    const double *recent =
        task->series.bridged[origin.group] + (origin.row + 1 - task->points) * width;
    for (size_t k = 0; k < width; k++) {
        const bool counts = origin.row < task->counts_until[origin.group * width + k];
        trend_forecast(task->method, recent + k, task->points, width, counts ? 0 : -INFINITY,
                       horizon, forecast.values + k);
    }
    put_forecast(output, groups_cells(&task->series.groups, origin.group), &forecast,
                 task->series.clock.is_date);
    free(forecast.values);
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"linear", "quadratic", "seasonal", "flat", NULL};
    struct task task = {.method = TREND_LINEAR, .points = UNSET, .horizon = UNSET};
    struct series_columns columns = {0};
    const char *origins = "last";
    bool allow_negative = false;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("method", &task.method, methods, "Baseline"),
        OPTION_COUNT("points", &task.points, 1, 1e9,
                     "Rows to fit, to repeat or to average (default 10, 12, a week, 1)"),
        OPTION_FLAG("allow-negative", &allow_negative, "Let forecasts of counts go below 0"),
        OPTION_HORIZON(&task.horizon),
        OPTION_ORIGINS(&origins),
        SERIES_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (task.method <= TREND_QUADRATIC && task.points < (size_t)task.method + 2)
        cli_misuse("--points: a %s fit needs at least %d", methods[task.method], task.method + 2);

    task.series = series_table_read(table_open(path), &columns);
    series_table_bridge(&task.series);
    bool weekly = true;
    for (size_t group = 0; group < task.series.groups.count; group++)
        weekly = weekly && is_weekly(&task.series.clock, task.series.items[group].step);
    if (task.points == UNSET)
        task.points = trend_usual_points(task.method, weekly ? 1 : 7);
    task.origins = origins_choose(&task.series, origins, task.points);
    task.counts_until = cli_allocate(task.series.groups.count, task.series.width * sizeof(size_t));
    if (!allow_negative)
        find_counts(&task);
    put_forecast_header(output_standard(), &task.series.groups, &task.series.clock,
                        task.series.names, task.series.width);
    jobs_run_shard(shard, task.origins.count, predict, &task);
    return output_finish();
}
