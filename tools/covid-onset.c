#include "format/population_table.h"
#include "format/series_table.h"
#include "table/date.h"

static const struct about about = {
    .purpose = "Find when each region's total of cases passes a share of its population.",
    .input = "a series of new cases, region date cases, from covid-clean.",
    .output = "node time, for time-percolate --node-times. The time is NA for a region that never "
              "passes.",
    .example =
        "printf 'region\\tpopulation\\nsynthetic-1\\t5e6\\nsynthetic-2\\t1e6\\n' > people.tsv\n"
        "gen-cases --regions 2 | covid-onset --population people.tsv",
    .source = "Mimar and Ghoshal (2021), A sampling-guided unsupervised learning method to capture "
              "percolation in complex networks.",
};

/* NaN if the total never passes the limit. */
static double passing_time(const struct series *cases, double limit) {
    double total = 0;
    for (size_t row = 0; row < cases->length; row++) {
        total += isnan(cases->values[row]) ? 0 : cases->values[row];
        if (total > limit)
            return series_time(cases, row);
    }
    return NAN;
}

int main(int argc, char **argv) {
    struct series_columns columns = {0};
    const char *population_path = NULL;
    const char *day_zero = NULL;
    double per_head = 1e-4;
    const struct option_spec options[] = {
        OPTION_TEXT("population", &population_path, "FILE",
                    "Table of region and population (required)"),
        OPTION_REAL("per-head", &per_head, 0, 1e9, "Cases a head to pass"),
        OPTION_TEXT("day-zero", &day_zero, "DATE", "Write days since this date, in place of dates"),
        COUNT_OPTIONS(&columns), OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!population_path)
        cli_misuse("--population FILE is required");

    const struct series_table series = series_table_read_one(table_open(path), columns);
    if (series.groups.key_count != 1)
        table_fail_header(series.table, "name the one column of regions with --by");
    const double zero = day_zero ? time_option("day-zero", day_zero, series.clock.is_date) : 0;
    const double *populations = population_table_match(population_path, &series);

    struct output *output = output_standard();
    put_header("node,time");
    for (size_t group = 0; group < series.groups.count; group++) {
        put_cells(output, groups_cells(&series.groups, group));
        put_time(output, passing_time(&series.items[group], per_head * populations[group]) - zero,
                 series.clock.is_date && !day_zero);
        end_row(output);
    }
    return output_finish();
}
