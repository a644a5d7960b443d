#include "forecast/level.h"
#include "forecast/pooled.h"
#include "schema/forecast_table.h"
#include "schema/origins.h"
#include "table/jobs.h"

#include <stdlib.h>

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
              "section 4.2.2. The manual gives the rest.",
};

struct pooled_request {
    struct pooled_settings settings;
    const char *origins;
    size_t horizon; /* rows to write, or UNSET */
    bool weekly;    /* a row per week, also of a daily series */
};

enum { LONGEST_CLOCK = 10000000 };

struct task {
    const struct series_table *counts;
    const struct pooled_request *request;
    struct origins origins;
    double *totals; /* POOLED_WEEKS per origin */
};

/* Numbered rows are days, unless their column is called week. */
static size_t rows_per_week(const struct clock *clock, double step) {
    return is_weekly(clock, step) || (!clock->is_date && list_has("week", clock->name)) ? 1 : 7;
}

/* A spike on the last date may be an outbreak that has only begun, so those are named. */
static void note_backlogs(const struct series_table *counts) {
    size_t backlogs = 0;
    size_t latest = 0;
    size_t example = SIZE_MAX;
    const bool threads = table_is_long(counts->table);
#pragma omp parallel for reduction(+ : backlogs, latest) reduction(min : example) if (threads)
    for (size_t group = 0; group < counts->groups.count; group++) {
        const struct series *series = &counts->items[group];
        double *repaired = cli_allocate(2 * series->length, sizeof *repaired);
        cli_check(level_track(series->values, series->length,
                              rows_per_week(&counts->clock, series->step), repaired,
                              repaired + series->length));
        for (size_t row = 0; row < series->length; row++) {
            const bool cut = repaired[row] < series->values[row];
            backlogs += cut;
            if (cut && row + 1 == series->length) {
                latest++;
                example = group < example ? group : example;
            }
        }
        free(repaired);
    }
    if (backlogs > 0)
        cli_note("took %zu spike%s for backlogs, and cut them to the usual size", backlogs,
                 plural(backlogs));
    if (latest > 0)
        cli_note("that includes the last count of %zu series, first that%s; if it is real, the "
                 "forecast is too low",
                 latest,
                 counts->groups.key_count ? groups_describe(&counts->groups, example)
                                          : " of the table");
}

/* Fails unless the series are daily or weekly, and returns the rows that an origin needs. */
static size_t check_series(const struct series_table *counts) {
    size_t needed = 1;
    size_t negative = 0;
    size_t missing = 0;
    for (size_t group = 0; group < counts->groups.count; group++) {
        const struct series *series = &counts->items[group];
        if (counts->clock.is_date && series->step != 1 && series->step != 7)
            cli_fail("%s: the dates%s are %g days apart, but this tool needs daily or weekly "
                     "counts; esn-train and trend-predict take any step",
                     counts->table->path, groups_describe(&counts->groups, group), series->step);
        if (rows_per_week(&counts->clock, series->step) == 7)
            needed = 7;
        for (size_t row = 0; row < series->length; row++) {
            negative += series->values[row] < 0;
            missing += isnan(series->values[row]) != 0;
        }
    }
    if (negative > 0)
        cli_note("took %zu negative count%s as 0", negative, plural(negative));
    if (missing > 0)
        cli_note("bridged %zu missing value%s with the level before", missing, plural(missing));
    if (!cli_quiet)
        note_backlogs(counts);
    return needed;
}

/* Forecasts the group `leader` and the later ones on its grid of times, and marks them as taken. */
static void forecast_pool(const struct task *task, size_t leader,
                          const struct pooled_region *by_group, bool *taken) {
    const struct series_table *counts = task->counts;
    const struct series *grid = &counts->items[leader];
    uint32_t *members = cli_allocate(counts->groups.count, sizeof *members);
    double *starts = cli_allocate(counts->groups.count, sizeof *starts);
    size_t count = 0;
    for (size_t group = leader; group < counts->groups.count; group++) {
        const struct series *series = &counts->items[group];
        ptrdiff_t start;
        if (taken[group] || series->length == 0 || series->step != grid->step ||
            !series_row_at(grid, series->start, &start))
            continue;
        taken[group] = true;
        starts[group] = (double)start;
        members[count++] = (uint32_t)group;
    }
    rows_sort(members, count, starts);
    struct pooled_region *regions = cli_allocate(count, sizeof *regions);
    for (size_t i = 0; i < count; i++) {
        regions[i] = by_group[members[i]];
        regions[i].start = (size_t)(starts[members[i]] - starts[*members]);
        if (regions[i].start > LONGEST_CLOCK)
            cli_fail("%s: the series start more than the limit of %d rows apart",
                     counts->table->path, LONGEST_CLOCK);
    }
    cli_check(pooled_forecast(&task->request->settings, rows_per_week(&counts->clock, grid->step),
                              regions, count));
    free(members);
    free(starts);
    free(regions);
}

static void forecast_pools(const struct task *task) {
    const struct series_table *counts = task->counts;
    struct pooled_region *regions = cli_allocate(counts->groups.count, sizeof *regions);
    uint32_t *rows = cli_allocate(task->origins.count, sizeof *rows);
    for (size_t group = 0, next = 0; group < counts->groups.count; group++) {
        const size_t first = next;
        for (; next < task->origins.count && task->origins.items[next].group == group; next++)
            rows[next] = task->origins.items[next].row;
        regions[group] = (struct pooled_region){.counts = counts->items[group].values,
                                                .length = counts->items[group].length,
                                                .origin_count = next - first,
                                                .origins = rows + first,
                                                .totals = task->totals + first * POOLED_WEEKS};
    }
    bool *taken = cli_allocate(counts->groups.count, sizeof *taken);
    for (size_t group = 0; group < counts->groups.count; group++)
        if (!taken[group] && regions[group].length > 0)
            forecast_pool(task, group, regions, taken);
    free(taken);
    free(rows);
    free(regions);
}

static void put_origin(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    const struct clock *clock = &task->counts->clock;
    const struct origin origin = task->origins.items[index];
    const struct series *series = &task->counts->items[origin.group];
    const size_t week = rows_per_week(clock, series->step);
    const bool daily = week == 7 && !task->request->weekly;
    const size_t horizon = task->request->horizon != UNSET ? task->request->horizon
                           : daily                         ? 7
                                                           : POOLED_WEEKS;
    const struct series forecast = {series_time(series, origin.row),
                                    daily ? series->step : series->step * (double)week, horizon, 1,
                                    cli_resize(NULL, horizon, sizeof(double))};
    double shares[7];
    if (daily)
        level_weekday_shares(series->values, origin.row + 1, shares);
    for (size_t row = 0; row < horizon; row++) {
        const size_t ahead = daily ? row / 7 : row;
        forecast.values[row] =
            task->totals[index * POOLED_WEEKS + (ahead < POOLED_WEEKS ? ahead : POOLED_WEEKS - 1)] *
            (daily ? shares[row % 7] : 1);
    }
    put_forecast(output, groups_cells(&task->counts->groups, origin.group), &forecast,
                 clock->is_date);
    free(forecast.values);
}

static void put_pooled_forecasts(const struct series_table *counts,
                                 const struct pooled_request *request) {
    struct task task = {.counts = counts,
                        .request = request,
                        .origins = origins_choose(counts, request->origins, check_series(counts))};
    task.totals = cli_allocate(task.origins.count, POOLED_WEEKS * sizeof *task.totals);
    forecast_pools(&task);
    put_forecast_header(output_standard(), &counts->groups, &counts->clock, counts->names, 1);
    jobs_run(task.origins.count, put_origin, &task);
}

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
