#include "schema/forecast_table.h"
#include "schema/origins.h"
#include "schema/transform_name.h"
#include "table/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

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

struct task {
    const struct series_table *counts;
    struct transform transform;
    struct forecast_table rates;
    bool has_origin;
    atomic_size_t negative, undefined, too_short;
};

static void put_series_header(const struct groups *groups, const struct clock *clock,
                              const char *value) {
    struct output *output = output_standard();
    put_key_names(output, groups);
    put_text(output, clock->name);
    put_text(output, value);
    end_row(output);
}

static void transform_group(void *context, size_t group, struct output *output) {
    struct task *task = context;
    const struct series *counts = &task->counts->items[group];
    const size_t window = task->transform.window;
    if (counts->length <= window) {
        task->too_short++;
        return;
    }
    const struct series rates = {series_time(counts, window), counts->step, counts->length - window,
                                 1, cli_allocate(counts->length, sizeof(double))};
    for (size_t row = 0; row < counts->length; row++) {
        if (counts->values[row] < 0)
            task->negative++;
        if (row < window)
            continue;
        const double rate = transform_forward(&task->transform, task->counts->bridged[group] + row);
        if (isnan(rate))
            task->undefined++;
        rates.values[row - window] = isnan(counts->values[row]) ? NAN : rate;
    }
    struct output keys = {0};
    if (task->counts->as_of)
        put_time(&keys, task->counts->as_of[group], task->counts->revised->as_of->is_date);
    put_cells(&keys, groups_cells(&task->counts->groups, group));
    char *cells = output_take_cells(&keys);
    put_series(output, cells, &rates, task->counts->clock.is_date);
    free(cells);
    free(rates.values);
}

/* A row for each time that has a window of counts before it, in each vintage. */
static void put_rates(struct series_table *counts, const struct transform *transform,
                      struct shard shard) {
    struct task task = {.counts = counts, .transform = *transform};
    origins_unfold(counts, "all");
    series_table_bridge(counts);
    if (counts->as_of)
        put_text(output_standard(), "as_of");
    put_series_header(&counts->groups, &counts->clock, transform_name(transform));
    jobs_run_shard(shard, counts->groups.count, transform_group, &task);
    if (task.negative > 0)
        cli_note("took %zu negative count%s as 0", task.negative, plural(task.negative));
    if (task.undefined > 0)
        cli_note("%zu rate%s NA because the window sums to 0; see --shift", task.undefined,
                 task.undefined == 1 ? " is" : "s are");
    if (task.too_short > 0)
        cli_note("left out %zu series shorter than %zu rows", task.too_short,
                 transform->window + 1);
}

/* The row of the history at a forecast's origin. Fails unless a window ends there and the forecast
 * goes on step by step. */
static size_t find_origin(const struct task *task, const struct forecast *forecast) {
    const struct forecast_table *rates = &task->rates;
    const uint32_t own =
        origins_group_at(task->counts, rates->series_of[forecast->group], forecast->origin);
    const struct series *counts = own == NO_LABEL ? NULL : &task->counts->items[own];
    ptrdiff_t origin;
    if (!counts || !series_row_at(counts, forecast->origin, &origin) ||
        origin + 1 < (ptrdiff_t)task->transform.window || origin >= (ptrdiff_t)counts->length)
        table_fail(rates->table, forecast->rows[0], NULL,
                   "%s does not have the %zu rows%s up to %s; --history must be the series that "
                   "was transformed",
                   task->counts->table->path, task->transform.window,
                   groups_describe(&rates->groups, forecast->group),
                   time_text(forecast->origin, task->counts->clock.is_date));
    for (size_t i = 0; i < forecast->length; i++) {
        ptrdiff_t row;
        if (!series_row_at(counts, rates->time->numbers[forecast->rows[i]], &row) ||
            row != origin + 1 + (ptrdiff_t)i)
            table_fail(rates->table, forecast->rows[i], rates->time,
                       "%s is missing; each count is made from those before it",
                       time_text(series_time(counts, (size_t)origin + 1 + i),
                                 task->counts->clock.is_date));
    }
    return (size_t)origin;
}

static void invert_forecast(void *context, size_t index, struct output *output) {
    struct task *task = context;
    const struct forecast *forecast = &task->rates.items[index];
    const size_t window = task->transform.window;
    const size_t next = find_origin(task, forecast) + 1;
    const uint32_t own =
        origins_group_at(task->counts, task->rates.series_of[forecast->group], forecast->origin);
    const struct series *history = &task->counts->items[own];
    const double *bridged = task->counts->bridged[own];

    double *counts = cli_resize(NULL, window + forecast->length, sizeof *counts);
    memcpy(counts, bridged + next - window, window * sizeof *counts);
    struct series result = {forecast->origin, history->step, forecast->length, 1, counts + window};
    for (size_t i = 0; i < forecast->length; i++) {
        const double rate = task->rates.value->numbers[forecast->rows[i]];
        const bool gap = !task->has_origin && isnan(rate) && next + i < history->length;
        result.values[i] =
            gap ? bridged[next + i] : transform_invert(&task->transform, result.values + i, rate);
    }
    for (size_t i = 0; i < forecast->length; i++)
        if (isnan(task->rates.value->numbers[forecast->rows[i]]))
            result.values[i] = NAN;
    if (task->has_origin && isnan(result.values[forecast->length - 1]))
        task->undefined++;

    const char *keys = groups_cells(&task->rates.groups, forecast->group);
    result.start = series_time(&result, !task->has_origin);
    (task->has_origin ? put_forecast : put_series)(output, keys, &result,
                                                   task->counts->clock.is_date);
    free(counts);
}

/* Reads a table of forecast or observed growth rates, and writes it with counts instead. */
static void put_counts(struct table *table, const char *by, struct series_table *counts,
                       struct shard shard) {
    struct task task = {.counts = counts, .has_origin = table_find(table, "origin") != NO_FIELD};
    const char *name = transform_name_find(table);
    if (!name && !*table_peek(table, 0, 0) && table_find(table, "cases") != NO_FIELD)
        name = "cases"; /* what esn-predict writes when it is given no models */
    else if (!name || !transform_name_parse(name, &task.transform))
        table_fail_header(table, "no column of growth rates, such as growth_average7_shift1");
    task.rates = forecast_table_read(table, name, by, counts, true);
    if (task.has_origin)
        origins_unfold(counts, "all");
    series_table_bridge(counts);
    for (size_t i = 0; i < task.rates.count; i++)
        find_origin(&task, &task.rates.items[i]);

    if (task.has_origin)
        put_forecast_header(output_standard(), &task.rates.groups, &counts->clock, counts->names,
                            1);
    else
        put_series_header(&task.rates.groups, &counts->clock, counts->names[0]);
    jobs_run_shard(shard, task.rates.count, invert_forecast, &task);
    if (task.undefined > 0)
        cli_note("%zu forecast%s not finite, and NA from there on", task.undefined,
                 task.undefined == 1 ? " is" : "s are");
}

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
    if (invert)
        put_counts(table_open(path), columns.by, &counts, shard);
    else
        put_rates(&counts, &transform, shard);
    return output_finish();
}
