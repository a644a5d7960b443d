#include "schema/population_table.h"
#include "schema/running_totals.h"
#include "schema/series_table.h"
#include "table/date.h"
#include "table/jobs.h"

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

struct task {
    struct series_table series;
    const double *populations;
    double per_head, zero;
    bool as_date;
};

static void write_onset(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const double limit = task->per_head * task->populations[group];
    put_cells(output, groups_cells(&task->series.groups, group));
    put_time(output, series_passing_time(&task->series.items[group], limit) - task->zero,
             task->as_date);
    end_row(output);
}

static double *read_populations(const char *path, const struct series_table *series) {
    const struct groups *groups = &series->groups;
    double *populations = population_table_match(path, groups, true);
    size_t missing = 0;
    const char *example = NULL;
    for (size_t group = 0; group < groups->count; group++)
        if (isnan(populations[group]) && missing++ == 0)
            example = labels_text(groups->keys[0]->labels,
                                  groups->keys[0]->ids[*groups_rows(groups, group)]);
    if (missing > 0 && missing == groups->count)
        cli_fail("%s has no population for any region of %s, such as '%s'", path,
                 series->table->path, example);
    if (missing > 0)
        cli_note("%s has no population for %zu region%s, such as '%s'; their results are NA", path,
                 missing, plural(missing), example);
    return populations;
}

static void note_missing(const struct series_table *series) {
    size_t missing = 0;
    for (size_t group = 0; group < series->groups.count; group++)
        for (size_t row = 0; row < series->items[group].length; row++)
            missing += isnan(series->items[group].values[row]) != 0;
    if (missing > 0)
        cli_note("%zu missing count%s nothing to the totals, so an onset may be late", missing,
                 missing == 1 ? " adds" : "s add");
}

int main(int argc, char **argv) {
    struct series_columns columns = {0};
    const char *population_path = NULL;
    const char *day_zero = NULL;
    struct task task = {.per_head = 1e-4};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("population", &population_path, "FILE",
                    "Table of region and population (required)"),
        OPTION_REAL("per-head", &task.per_head, 0, 1e9, "Cases a head to pass"),
        OPTION_TEXT("day-zero", &day_zero, "DATE", "Write days since this date, in place of dates"),
        OPTION_INCIDENT,
        COUNT_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!population_path)
        cli_misuse("--population FILE is required");

    struct table *table = table_open(path);
    running_totals_refuse_layout(table);
    task.series = series_table_read_one(table, columns);
    running_totals_refuse(table, *task.series.names, task.series.items, task.series.groups.count);
    if (task.series.groups.key_count != 1)
        table_fail_header(task.series.table, "name the one column of regions with --by");
    task.zero = day_zero ? time_option("day-zero", day_zero, task.series.clock.is_date) : 0;
    task.populations = read_populations(population_path, &task.series);
    note_missing(&task.series);
    task.as_date = task.series.clock.is_date && !day_zero;

    put_header("node,time");
    jobs_run_shard(shard, task.series.groups.count, write_onset, &task);
    return output_finish();
}
