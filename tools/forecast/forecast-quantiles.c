#include "quantile_table.h"
#include "schema/origins.h"

static const struct about about = {
    .purpose =
        "Turn any forecaster's backtest of counts into quantiles.\n\n"
        "The forecast is the median. With 'pooled', the width follows the size of the count, the "
        "recent errors of its region and of all regions, and how often recent intervals missed; "
        "so the work cannot be sharded. 'own' adds and subtracts all of the region's past errors, "
        "which makes a flat forecast into a baseline like those of the forecast hubs. Only errors "
        "that were known at an origin count. Quantiles never cross and are never negative.",
    .input = "forecasts from many origins: keys, origin, the time, days, and the truth's column.",
    .output = "the keys, origin, horizon, the time, days, quantile (the level) and the counts.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "covid-forecast --weekly --origins all cases.tsv |\n"
               "forecast-quantiles --truth cases.tsv --origins last",
    .source = "The levels are those of the CDC's FluSight hub. tools/README.md gives the method.",
};

int main(int argc, char **argv) {
    static const char *const methods[] = {"pooled", "own", NULL};
    struct quantile_request request = {.levels = {"0.01,0.025,0.05:0.95:0.05,0.975,0.99"},
                                       .origins = "all"};
    struct series_columns columns = {0};
    const char *truth_path = NULL;
    const char *backtest_path = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("truth", &truth_path, "FILE", "The series that was forecast (required)"),
        OPTION_TEXT("backtest", &backtest_path, "FILE",
                    "Take the past errors from these forecasts (default: from the input)"),
        OPTION_SWEEP("levels", &request.levels, 1e-6, 1 - 1e-6, "Levels of the quantiles"),
        OPTION_CHOICE("method", &request.method, methods, "Whose errors give the width"),
        OPTION_FLAG("weekly", &request.weekly, "Sum daily rows into whole weeks first"),
        OPTION_FLAG("allow-empty", &request.or_nothing,
                    "Write just the header, and no error, if there are too few past errors"),
        OPTION_ORIGINS(&request.origins),
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!truth_path)
        cli_misuse("--truth FILE is required");
    for (size_t i = 1; i < request.levels.count; i++)
        if (request.levels.values[i] <= request.levels.values[i - 1])
            cli_misuse("--levels: they must rise");

    const struct series_table truth = forecast_companion_read(truth_path, columns);
    const struct forecast_table forecasts =
        forecast_table_read(table_open(path), truth.names[0], columns.by, &truth, false);
    const struct forecast_table backtest =
        backtest_path ? forecast_table_read(table_open(backtest_path), truth.names[0], columns.by,
                                            &truth, false)
                      : forecasts;
    put_quantiles(&forecasts, backtest_path ? &backtest : &forecasts, &truth, &request);
    return output_finish();
}
