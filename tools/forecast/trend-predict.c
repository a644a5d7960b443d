#include "forecast/trend.h"
#include "schema/origin_forecast.h"
#include "schema/transform_name.h"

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
    enum trend_method method;
    size_t points;
    size_t *counts_until; /* per group and column, the first row at which it holds no counts */
};

static void find_counts(struct task *task) {
    const struct series_table *series = &task->series;
    for (size_t k = 0; k < series->width; k++) {
        struct transform transform;
        if (transform_name_parse(series->names[k], &transform))
            continue;
        for (size_t group = 0; group < series->groups.count; group++)
            task->counts_until[group * series->width + k] =
                list_has("cases", series->names[k])
                    ? SIZE_MAX
                    : series_first_negative(&series->items[group], k);
    }
}

static void predict(const void *context, struct origin origin, size_t horizon, double *values) {
    const struct task *task = context;
    const size_t width = task->series.width;
    const double *recent =
        task->series.bridged[origin.group] + (origin.row + 1 - task->points) * width;
    for (size_t k = 0; k < width; k++) {
        const bool counts = origin.row < task->counts_until[origin.group * width + k];
        trend_forecast(task->method, recent + k, task->points, width, counts ? 0 : -INFINITY,
                       horizon, values + k);
    }
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"linear", "quadratic", "seasonal", "flat", NULL};
    struct task task = {.method = TREND_LINEAR, .points = UNSET};
    struct forecast_plan plan = {
        .series = &task.series, .horizon = UNSET, .forecast = predict, .context = &task};
    struct series_columns columns = {0};
    const char *origins = "last";
    bool allow_negative = false;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("method", &task.method, methods, "Baseline"),
        OPTION_COUNT("points", &task.points, 1, 1e9,
                     "Rows to fit, to repeat or to average (default 10, 12, a week, 1)"),
        OPTION_FLAG("allow-negative", &allow_negative, "Let forecasts of counts go below 0"),
        OPTION_HORIZON(&plan.horizon),
        OPTION_ORIGINS(&origins),
        SERIES_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (task.method <= TREND_QUADRATIC && task.points < (size_t)task.method + 2)
        cli_misuse("--points: a %s fit needs at least %d", methods[task.method], task.method + 2);

    task.series = series_table_read(table_open(path), &columns);
    origins_unfold(&task.series, origins);
    series_table_bridge(&task.series);
    bool weekly = true;
    for (size_t group = 0; group < task.series.groups.count; group++)
        weekly = weekly && is_weekly(&task.series.clock, task.series.items[group].step);
    if (task.points == UNSET)
        task.points = trend_usual_points(task.method, weekly ? 1 : 7);
    plan.width = task.series.width;
    plan.origins = origins_choose(&task.series, origins, task.points);
    task.counts_until = cli_allocate(task.series.groups.count, task.series.width * sizeof(size_t));
    if (!allow_negative)
        find_counts(&task);
    put_forecasts(plan, shard);
    return output_finish();
}
