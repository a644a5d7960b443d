#include "hub_file.h"

static const struct about about = {
    .purpose = "Write weekly quantiles as one submission to a forecast hub.\n\n"
               "Weeks end on Saturdays. The reference date is the Saturday after the origin, so "
               "the hub's horizon is ours minus 1. Regions become locations as they are spelt.",
    .input = "quantiles of week totals: region, origin, date, days, quantile and cases.",
    .output = "CSV with reference_date, horizon, target, target_end_date, location, output_type, "
              "output_type_id and value.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "covid-forecast --weekly --origins all cases.tsv |\n"
               "forecast-quantiles --truth cases.tsv | hub-export --target 'wk inc covid case'",
    .source = "The model output of the CDC's FluSight hub.",
};

int main(int argc, char **argv) {
    struct hub_request request = {0};
    const char *value = NULL;
    const char *by = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("target", &request.target, "NAME",
                    "The hub's name of what is forecast, such as 'wk inc flu hosp' (required)"),
        OPTION_TEXT("reference-date", &request.reference_date, "DATE",
                    "The Saturday to submit for (default: that after the latest origin)"),
        OPTION_FLAG("fractions", &request.fractions, "Do not round the values to whole counts"),
        OPTION_TEXT("columns", &value, "COL", "Column of values (default: cases, or the last)"),
        OPTION_TEXT("by", &by, "COL", "Column of locations (default: region)"),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!request.target || !*request.target)
        cli_misuse("--target NAME is required");

    struct table *table = table_open(path);
    if (!value)
        value = table_find(table, "cases") != NO_FIELD ? "cases" : table->names[table->width - 1];
    const struct forecast_table forecasts = forecast_table_read(table, value, by, NULL, false);
    put_hub_file(&forecasts, &request);
    return output_finish();
}
