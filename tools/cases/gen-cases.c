#include "cases/synthetic.h"
#include "schema/series_table.h"
#include "table/date.h"
#include "table/jobs.h"

#include <stdio.h>
#include <stdlib.h>

static const struct about about = {
    .purpose = "Write synthetic daily case counts.\n\n"
               "Regions share their waves, and have the faults of real data: weekday effects, "
               "reports in batches, backlogs, and corrections that make a count negative.",
    .output = "region date cases",
    .example = "gen-cases --regions 3 --days 200 | covid-clean",
    .source = "this project's own model.",
};

struct plan {
    size_t regions, days, seed;
    int32_t start;
    bool cumulative;
    double *waves;
};

static void write_region(void *context, size_t index, struct output *output) {
    const struct plan *plan = context;
    char *keys =
        cli_format("synthetic-%0*zu\t", snprintf(NULL, 0, "%zu", plan->regions), index + 1);
    struct random random = random_stream(plan->seed, "gen-cases", "", index + 1);
    const struct series series = {plan->start, 1, plan->days, 1,
                                  cli_allocate(plan->days, sizeof(double))};
    synthetic_region(&random, plan->waves, plan->days, date_weekday(plan->start), series.values);
    for (size_t day = 1; day < plan->days && plan->cumulative; day++)
        series.values[day] += series.values[day - 1];
    put_series(output, keys, &series, true);
    free(series.values);
    free(keys);
}

int main(int argc, char **argv) {
    struct plan plan = {.regions = 10, .days = 365, .seed = 1};
    const char *start = "2020-03-01";
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("regions", &plan.regions, 1, 1e7, "Regions"),
        OPTION_COUNT("days", &plan.days, 1, 1e6, "Days"),
        OPTION_TEXT("start", &start, "DATE", "First date"),
        OPTION_FLAG("cumulative", &plan.cumulative, "Write running totals"),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    plan.start = date_option("start", start);
    if (plan.start + (int32_t)plan.days > LAST_DAY + 1)
        cli_misuse("--days: the dates would pass the limit of the year 9999");

    struct random random = random_stream(plan.seed, "gen-cases", "", 0);
    plan.waves = cli_allocate(plan.days + SYNTHETIC_LONGEST_LAG, sizeof(double));
    synthetic_waves(&random, plan.days + SYNTHETIC_LONGEST_LAG, plan.waves);
    put_header("region,date,cases");
    jobs_run_shard(shard, plan.regions, write_region, &plan);
    return output_finish();
}
