#include "epidemic/sir_forecast.h"
#include "schema/origin_forecast.h"

static const struct about about = {
    .purpose = "Forecast the infected with the SIR equations.\n\n"
               "For each origin it fits beta and gamma to the last --window rows by least squares, "
               "and solves on from the counts at the origin. The best rates serve even where they "
               "are not identified. A window without cases gives the last value.",
    .input = "series: keys, a time, S, I and R.",
    .output = "the keys, origin, horizon, the time, days and I.",
    .example = "sir-lattice --initial 5 --sweeps 100 | sir-predict --window 30 --horizon 20",
    .source = "Kermack and McKendrick (1927).",
};

struct task {
    struct series_table series;
    size_t window;
};

static void predict(const void *context, struct origin origin, size_t horizon, double *infected) {
    const struct task *task = context;
    const double *counts = task->series.bridged[origin.group] + 3 * (origin.row + 1 - task->window);
    cli_check(sir_forecast(counts, task->window, horizon, infected));
}

int main(int argc, char **argv) {
    struct task task = {.window = 10};
    struct forecast_plan plan = {.series = &task.series,
                                 .horizon = UNSET,
                                 .first = 1,
                                 .width = 1,
                                 .forecast = predict,
                                 .context = &task};
    struct series_columns columns = {.values = "S,I,R"};
    const char *origins = "last";
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("window", &task.window, 2, 1e9, "Rows to fit"),
        OPTION_HORIZON(&plan.horizon),
        OPTION_ORIGINS(&origins),
        OPTION_TEXT("columns", &columns.values, "COLS", "The susceptible, infected and recovered"),
        OPTION_TIME(&columns.time),
        OPTION_BY(&columns.by, SERIES_KEYS),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (list_split(columns.values, ',').count != 3)
        cli_misuse("--columns: name three, for S, I and R");

    task.series = series_table_read(table_open(path), &columns);
    origins_unfold(&task.series, origins);
    series_table_bridge(&task.series);
    plan.origins = origins_choose(&task.series, origins, task.window);
    put_forecasts(plan, shard);
    return output_finish();
}
