#include "score_table.h"

static const struct about about = {
    .purpose =
        "Score forecasts against what happened.\n\n"
        "cumulative_error is |sum truth - sum forecast| / sum truth, and nmae is "
        "sum |truth - forecast| / sum truth; both are NA where the truth is 0. A forecast of "
        "NA counts as the worst, and its errors are Inf. A missing truth is left out, and so "
        "is a forecast that reaches past the end of the truth. Quantiles are scored by their "
        "medians, and also by wis, the weighted interval score: twice the mean pinball loss.",
    .input = "forecasts: keys, origin, the time, days, and the truth's column of values; for "
             "quantiles also their level, in quantile.",
    .output = "the keys, origin, n (rows scored), cumulative_error, nmae, mae and mse; for "
              "quantiles also wis, coverage_50 and coverage_90. --summary "
              "gives their _median and _mean per group and 'overall'. --baseline adds a _ratio of "
              "each on the common origins; in a summary, of the medians of the first two and the "
              "means of the others, beside the baseline's own.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "trend-predict --origins all cases.tsv > linear.tsv\n"
               "trend-predict --origins all --method seasonal cases.tsv |\n"
               "forecast-score --truth cases.tsv --baseline linear.tsv --summary",
    .source = "Alexander (2021), PhD thesis, University of Maryland, section 4.2.6.",
};

int main(int argc, char **argv) {
    struct score_request request = {.horizon = UNSET};
    struct series_columns columns = {0};
    const char *truth_path = NULL;
    const char *baseline_path = NULL;
    bool summary = false;
    const struct option_spec options[] = {
        OPTION_TEXT("truth", &truth_path, "FILE", "The series that was forecast (required)"),
        OPTION_TEXT("baseline", &baseline_path, "FILE", "Forecasts to compare with"),
        OPTION_SUMMARY(&summary, "Medians and means in place of a row per origin"),
        OPTION_COUNT("horizon", &request.horizon, 1, 1e9,
                     "Score only so many rows of each forecast (default: all)"),
        OPTION_FLAG("by-horizon", &request.by_horizon, "Score each row ahead on its own"),
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!truth_path)
        cli_misuse("--truth FILE is required");

    const struct series_table truth = forecast_companion_read(truth_path, columns);
    const struct forecast_table forecasts =
        forecast_table_read(table_open(path), truth.names[0], columns.by, &truth, false);
    struct score_table scores = score_table_make(&forecasts, &truth, &request);
    if (baseline_path) {
        const struct forecast_table baseline = forecast_table_read(
            table_open(baseline_path), truth.names[0], columns.by, &truth, false);
        const struct score_table baseline_scores = score_table_make(&baseline, &truth, &request);
        score_table_compare(&scores, &baseline_scores);
    }
    if (summary)
        put_score_summary(&scores);
    else
        put_scores(&scores);
    return output_finish();
}
