#include "pooled_table.h"
#include "schema/origins.h"

static const struct about about = {
    .purpose = "Forecast daily or weekly counts with one model that all regions share.\n\n"
               "A reservoir and a linear model each learn, from every region's past, how the "
               "weekly level grows in the next four weeks; later weeks stay level. Days get their "
               "usual share of the week. False zeros, batch reports and backlogs are seen through. "
               "Each region's forecast depends on the others, so the work cannot be sharded.",
    .input = "a series of counts, such as region date cases. Numbered rows are days, unless their "
             "column is called week. An origin needs one week of data.",
    .output = "the keys, origin, horizon, the time, days, and the column of counts.",
    .example = "gen-cases | covid-clean | covid-forecast --weekly",
    .source = "The reservoir is that of Alexander (2021), PhD thesis, University of Maryland, "
              "section 4.2.2. tools/README.md gives the rest.",
};

int main(int argc, char **argv) {
    static const char *const models[] = {"both", "reservoir", "linear", NULL};
    struct pooled_request request = {pooled_defaults(), .origins = "last", .horizon = UNSET};
    struct pooled_settings *settings = &request.settings;
    struct series_columns columns = {0};
    const struct option_spec options[] = {
        OPTION_HORIZON(&request.horizon),
        OPTION_ORIGINS(&request.origins),
        OPTION_FLAG("weekly", &request.weekly, "Write week totals; --horizon then counts weeks"),
        OPTION_CHOICE("model", &settings->model, models, "Model, or the average of both"),
        OPTION_REAL("damping", &settings->damping, 0, 1,
                    "Each further week's growth is multiplied by this once more"),
        OPTION_REAL("ridge", &settings->ridge, 1e-6, 1e15, "Penalty on the readouts"),
        OPTION_COUNT("nodes", &settings->design.nodes, 1, 2000, "Nodes of the reservoir"),
        OPTION_SEED(&settings->design.seed),
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    const struct series_table counts = series_table_read_one(table_open(path), columns);
    put_pooled_forecasts(&counts, &request);
    return output_finish();
}
