#include "case_series.h"
#include "schema/series_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Turn a published file of case counts into a series of new cases.\n\n"
               "Running totals are differenced: the file's first date gives no row, a region that "
               "enters later had 0, and a missing total is carried forward. New cases run from a "
               "region's first reported value to its last: a missing day is 0, and a missing week "
               "is NA.",
    .input = "daily or weekly counts as the New York Times, Johns Hopkins, Our World in Data, the "
             "ECDC, the WHO, the US CDC, COVIDcast or a forecast hub publish them; or any table "
             "with a date, a count and perhaps a region; or one with a column per date, whose "
             "rows are summed by region.",
    .output = "region date cases, sorted by region and date.",
    .example = "gen-cases --cumulative > totals.tsv\n"
               "covid-clean --cumulative --total Country totals.tsv",
    .source = "Alexander (2021), PhD thesis, University of Maryland, chapter 4.",
};

static void write_region(void *context, size_t index, struct output *output) {
    const struct case_part *part = &((const struct case_file *)context)->parts[index];
    struct output cell = {0};
    put_text(&cell, part->region);
    char *keys = output_take_cells(&cell);
    put_series(output, keys, &part->counts, true);
    free(keys);
}

int main(int argc, char **argv) {
    static const char *const negative_rules[] = {"zero", "spread", "keep", NULL};
    struct case_columns columns = {0};
    struct case_rules rules = {.negative = NEGATIVE_ZERO};
    bool cumulative = false;
    bool incident = false;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("date", &columns.date, "COL", "Column of dates"),
        OPTION_TEXT("region", &columns.region, "COLS", "Column or columns that name the region"),
        OPTION_TEXT("value", &columns.value, "COL", "Column of counts"),
        OPTION_FLAG("wide", &columns.wide, "The file has a column for each region"),
        OPTION_FLAG("cumulative", &cumulative, "The counts are running totals"),
        OPTION_FLAG("incident", &incident, "The counts are new cases"),
        OPTION_CHOICE("negative", &rules.negative, negative_rules,
                      "What becomes of a negative count; spread takes it from the earlier dates"),
        OPTION_TEXT("only", &rules.only, "REGIONS", "Keep these regions, separated by commas"),
        OPTION_TEXT("total", &rules.total, "NAME",
                    "Add the sum of the regions over the dates that all cover, without published "
                    "totals such as World"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("cumulative", "incident");
    cli_exclude("wide", "region,value");
    columns.kind = cumulative ? COUNTS_CUMULATIVE : incident ? COUNTS_NEW : COUNTS_UNKNOWN;

    struct case_file file = case_file_read(path, &columns);
    case_series_clean(&file, &rules);
    put_header("region,date,cases");
    jobs_run_shard(shard, file.count, write_region, &file);
    return output_finish();
}
