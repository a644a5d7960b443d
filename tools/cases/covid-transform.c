#include "schema/transform_name.h"
#include "transform_table.h"

static const struct about about = {
    .purpose = "Turn counts into growth rates, or forecasts of growth rates back into counts.\n\n"
               "With z = count + shift and a window of m rows, 'average' is (z(t) - z(t-m)) / "
               "(z(t-1) + ... + z(t-m)), and 'local' is the slope of a line through the last m + 1 "
               "values over the level of the last m. Negative counts are taken as 0.",
    .input = "a series, such as region date cases. With --invert, a forecast or a series of "
             "growth rates.",
    .output = "the keys, the time and a column such as growth_average7_shift1, whose name tells "
              "--invert the settings. With --invert, the same table with counts in its place.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "covid-transform cases.tsv | esn-train | esn-predict |\n"
               "covid-transform --invert --history cases.tsv",
    .source = "Alexander (2021), PhD thesis, University of Maryland, section 4.2.1.",
};

int main(int argc, char **argv) {
    struct transform transform = {TRANSFORM_AVERAGE, .window = 7, .shift = 1};
    struct series_columns columns = {0};
    bool invert = false;
    const char *history = NULL;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("method", &transform.method, transform_method_names, "Kind of growth rate"),
        OPTION_COUNT("window", &transform.window, 1, LONGEST_WINDOW, "Rows in the window"),
        OPTION_REAL("shift", &transform.shift, 0, 1e12, "Added to the counts, to avoid zeros"),
        OPTION_FLAG("invert", &invert, "Turn growth rates back into counts"),
        OPTION_TEXT("history", &history, "FILE", "For --invert: the series that was transformed"),
        COUNT_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("invert", "method,window,shift");
    if (invert != (history != NULL))
        cli_misuse("--invert and --history FILE go together");

    struct series_table counts = invert ? forecast_companion_read(history, columns)
                                        : series_table_read_one(table_open(path), columns);
    series_table_bridge(&counts);
    if (invert)
        put_inverted_growth(table_open(path), columns.by, &counts, shard);
    else
        put_growth(&counts, &transform, shard);
    return output_finish();
}
