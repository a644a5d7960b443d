#include "cli/progress.h"
#include "forecast/level.h"
#include "forecast/pooled.h"
#include "pool_table.h"
#include "quantile_rows.h"
#include "schema/forecast_table.h"
#include "schema/origins.h"
#include "schema/running_totals.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Forecast daily or weekly counts, rates or proportions with one model for all regions.\n\n"
        "A regression learns from every region's past how the weekly level changes in the next "
        "four weeks, and how large its own errors are; later weeks stay level. Days get their "
        "usual share of the week. False zeros, batch reports and backlogs are seen through. A "
        "series with a column as_of has one origin per vintage, whose last two weeks are corrected "
        "for the usual revision. Each region's forecast depends on the others, so the work cannot "
        "be sharded.",
    .input = "a series, such as region date cases. Numbered rows are days, unless their column is "
             "called week. An origin needs one week of data, and six for samples.",
    .output = "the keys, origin, horizon, the time, days, and the column of values, which holds "
              "medians. With --quantiles or --samples a column quantile or sample comes before it, "
              "and a column fractions after it if the series is not counts.",
    .example = "gen-cases | covid-clean | covid-forecast --weekly --quantiles",
    .source = "The manual gives the method. The levels are those of the CDC's FluSight hub.",
};

/* A weekly series is still forecast when its last report is so many weeks old. */
enum { MOST_WEEKS_LATE = 13 };

/* One origin of the series that have one step. */
struct fit {
    double origin, step;
    size_t vintage;
    const struct series *items; /* per group, as known then */
    bool is_wanted;
    struct region_forecast *forecasts;
    uint16_t *ranks;
    double library_share;
};

/* A group and the fit from which it is forecast. */
struct entry {
    uint32_t group, fit;
};

struct task {
    size_t horizon, samples, seed;
    bool weekly;
    struct series_table table;
    struct vintages vintages;
    const struct library *library;
    size_t fit_count, entry_count;
    struct fit *fits;          /* by step, then origin */
    struct entry *entries;     /* by group, then origin */
    struct quantile_rows rows; /* none for medians */
    double *log_odds;          /* per level, or per rank of a sample */
};

/* A spike on the last date may be an outbreak that has only begun, so those are named. */
static void note_repairs(const struct series_table *table, bool only_last) {
    size_t negative = 0;
    size_t missing = 0;
    size_t backlogs = 0;
    size_t latest = 0;
    size_t example = SIZE_MAX;
#pragma omp parallel for reduction(+ : negative, missing, backlogs, latest)                        \
    reduction(min : example) if (table_is_long(table->table))
    for (size_t group = 0; group < table->groups.count; group++) {
        const struct series *series = &table->items[group];
        const size_t week = rows_per_week(&table->clock, series->step);
        double *repaired = cli_allocate(2 * series->length, sizeof *repaired);
        cli_check(level_track(series->values, series->length, week,
                              isinf(level_first_fraction(series)), repaired,
                              repaired + series->length));
        for (size_t row = 0; row < series->length; row++) {
            const bool used = week > 1 || !only_last || row + WEEKS_REPAIRED >= series->length;
            const bool cut = used && repaired[row] < series->values[row];
            negative += series->values[row] < 0;
            missing += isnan(series->values[row]) != 0;
            backlogs += cut;
            if (cut && row + 1 == series->length) {
                latest++;
                example = group < example ? group : example;
            }
        }
        free(repaired);
    }
    if (negative > 0)
        cli_note("took %zu negative count%s as 0", negative, plural(negative));
    if (missing > 0)
        cli_note("bridged %zu missing value%s", missing, plural(missing));
    if (backlogs > 0)
        cli_note("took %zu spike%s for backlogs, and cut them to the usual size", backlogs,
                 plural(backlogs));
    if (latest > 0)
        cli_note("that includes the last count of %zu series, first that%s; if it is real, the "
                 "forecast is too low",
                 latest,
                 table->groups.key_count ? groups_describe(&table->groups, example)
                                         : " of the table");
}

static struct library *read_library(const char *path) {
    const struct series_table table = pool_table_read(table_open(path), (struct series_columns){0});
    double last = -INFINITY;
    double step = 1;
    for (const struct series *item = table.items; item < table.items + table.groups.count; item++)
        if (item->length > 0 && series_time(item, item->length - 1) > last) {
            last = series_time(item, item->length - 1);
            step = item->step;
        }
    struct pool pool = pool_table_take(&table, table.items, step);
    struct library *library = cli_allocate(1, sizeof *library);
    cli_check(library_create(&pool, last, library));
    if (design_training_weeks(&library->panel.design) == 0)
        cli_fail("%s: a library needs a series with three weeks in a row", table.table->path);
    if (library->regions < table.groups.count)
        cli_note("%s: left out %zu series that are empty, or not on the weekdays of the latest",
                 table.table->path, table.groups.count - library->regions);
    pool_table_release(&pool);
    return library;
}

/* Adds a fit for each vintage in the span, or else each time at which a series of this step has a
 * value. */
static void list_fits(struct task *task, const struct origin_span *span, double step) {
    const struct series_table *table = &task->table;
    const struct vintages *vintages = &task->vintages;
    struct labels seen = {0};
    double *times = vintages->count ? vintages->last : NULL;
    size_t count = vintages->count;
    for (size_t group = 0, room = 0; group < table->groups.count && !table->revised; group++) {
        const struct series *series = &table->items[group];
        for (size_t row = span->last && series->length ? series->length - 1 : 0;
             row < series->length && series->step == step; row++) {
            const double time = series_time(series, row);
            if (!isnan(series->values[row]) &&
                labels_add(&seen, (const char *)&time, sizeof time) == count) {
                times = cli_reserve(times, &room, count + 1, sizeof *times);
                times[count++] = time;
            }
        }
    }
    uint32_t *order = cli_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    rows_sort(order, count, times);
    task->fits = cli_resize(task->fits, task->fit_count + count + 1, sizeof *task->fits);
    for (size_t i = 0; i < count; i++)
        if (origin_span_has(span, times[order[i]], step))
            task->fits[task->fit_count++] = (struct fit){
                times[order[i]], step, i,
                .items = table->revised ? vintages->items + i * table->groups.count : table->items};
    free(order);
    labels_free(&seen);
}

static bool can_forecast(const struct task *task, const struct fit *fit, size_t group) {
    const struct series *series = &fit->items[group];
    const ptrdiff_t week = (ptrdiff_t)rows_per_week(&task->table.clock, series->step);
    ptrdiff_t row;
    if (series->step != fit->step || !series_row_at(series, fit->origin, &row))
        return false;
    for (ptrdiff_t at = row; at + 1 >= week && row - at <= (week == 1 ? MOST_WEEKS_LATE : 0); at--)
        if ((size_t)at < series->length && !isnan(series->values[at]))
            return true;
    return false;
}

static void choose_origins(struct task *task, const char *when) {
    const struct series_table *table = &task->table;
    const struct origin_span span = origin_span_within(when, table);
    for (size_t group = 0; group < table->groups.count; group++) {
        size_t before = 0;
        while (table->items[before].step != table->items[group].step)
            before++;
        if (before == group)
            list_fits(task, &span, table->items[group].step);
    }
    size_t empty = 0;
    size_t first_empty = 0;
    for (size_t group = 0, room = 0; group < table->groups.count; group++) {
        const size_t first = task->entry_count;
        for (size_t fit = 0; fit < task->fit_count; fit++) {
            if (!can_forecast(task, &task->fits[fit], group))
                continue;
            task->entry_count = span.last ? first : task->entry_count;
            task->entries =
                cli_reserve(task->entries, &room, task->entry_count + 1, sizeof *task->entries);
            task->entries[task->entry_count++] = (struct entry){(uint32_t)group, (uint32_t)fit};
        }
        if (task->entry_count == first && empty++ == 0)
            first_empty = group;
    }
    for (size_t i = 0; i < task->entry_count; i++)
        task->fits[task->entries[i].fit].is_wanted = true;
    if (empty > 0)
        origins_note_empty(table, empty, first_empty,
                           rows_per_week(&table->clock, table->items[first_empty].step));
    if (span.last && table->revised)
        origins_note_ignored(&task->vintages, table->revised->as_of->is_date);
}

static void run_fit(const struct task *task, struct fit *fit, const struct pool *pool,
                    const struct earlier_report *reports) {
    fit->forecasts = cli_allocate(pool->count, sizeof *fit->forecasts);
    fit->ranks = cli_allocate(pool->count, WEEKS_AHEAD * task->samples * sizeof *fit->ranks);
    struct pooled_task pooled = {
        .pool = pool,
        .origin = fit->origin,
        .reports = reports,
        .report_count = task->table.revised ? fit->vintage : 0,
        .library = task->library,
        .samples = task->samples,
        .random = random_stream(task->seed, "covid-forecast",
                                time_text(fit->origin, task->table.clock.is_date), 0),
        .forecasts = fit->forecasts,
        .ranks = fit->ranks};
    cli_check(pooled_forecast(&pooled));
    fit->library_share = pooled.library_share;
}

/* Without vintages, all the fits of one step share their pool. */
static void run_fits(const struct task *task) {
    const struct series_table *table = &task->table;
    struct earlier_report *reports = pool_table_reports(&task->vintages, table->groups.count);
    for (size_t first = 0, end = 0; first < task->fit_count; first = end) {
        const double step = task->fits[first].step;
        while (end < task->fit_count && task->fits[end].step == step)
            end++;
        struct pool shared = pool_table_take(table, table->items, step);
#pragma omp parallel for schedule(dynamic) if (end - first > 1)
        for (size_t i = first; i < end; i++) {
            struct fit *fit = &task->fits[i];
            if (!fit->is_wanted)
                continue;
            struct pool own =
                table->revised ? pool_table_take(table, fit->items, step) : (struct pool){0};
            run_fit(task, fit, table->revised ? &own : &shared, reports);
            pool_table_release(&own);
            progress_show((double)(i + 1) / (double)task->fit_count);
        }
        pool_table_release(&shared);
    }
    free(reports);
}

static void put_entry(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    const size_t group = task->entries[index].group;
    const struct fit *fit = &task->fits[task->entries[index].fit];
    const struct region_forecast *forecast = &fit->forecasts[group];
    const size_t week = rows_per_week(&task->table.clock, fit->step);
    const bool daily = week == 7 && !task->weekly;
    const size_t horizon = task->horizon != UNSET ? task->horizon : daily ? 7 : WEEKS_AHEAD;
    const double days = daily ? fit->step : fit->step * (double)week;
    double usual[7] = {0};
    double shares[7] = {0};
    double noise[7] = {0};
    double past_growth = 0;
    ptrdiff_t row;
    if (daily && series_row_at(&fit->items[group], fit->origin, &row)) {
        const double *counts = fit->items[group].values;
        level_weekday_shares(counts, (size_t)row + 1, forecast->whole, usual);
        past_growth = level_past_growth(counts, (size_t)row + 1, forecast->whole);
        if (task->rows.count > 0)
            level_weekday_noise(counts, (size_t)row + 1, forecast->whole, usual, noise);
    }
    struct output start = {0};
    double *values = task->rows.count ? cli_resize(NULL, task->rows.count, sizeof *values) : NULL;
    for (size_t ahead = 0; ahead < horizon && forecast->made; ahead++) {
        if (daily && ahead % 7 == 0)
            level_tilt_shares(usual, pooled_growth(forecast, ahead / 7) - past_growth, shares);
        put_forecast_start(values ? &start : output, groups_cells(&task->table.groups, group),
                           fit->origin, ahead + 1, fit->origin + (double)(ahead + 1) * days, days,
                           task->table.clock.is_date);
        if (!values) {
            put_real(output, daily ? shares[ahead % 7] * pooled_median(forecast, ahead / 7)
                                   : pooled_median(forecast, ahead));
            end_row(output);
            continue;
        }
        const struct outlook outlook =
            daily ? pooled_day(forecast, ahead, shares[ahead % 7], noise[ahead % 7])
                  : pooled_week(forecast, ahead);
        const size_t learnt = ahead < WEEKS_AHEAD ? ahead : WEEKS_AHEAD - 1;
        const uint16_t *ranks = fit->ranks + (group * WEEKS_AHEAD + learnt) * task->samples;
        for (size_t i = 0; i < task->rows.count; i++)
            values[i] = outlook_quantile(&outlook, task->log_odds[task->samples ? ranks[i] : i]);
        put_quantile_rows(output, &task->rows, &start, values, forecast->whole);
    }
    free(values);
    free(start.buffer.bytes);
}

static void choose_levels(struct task *task, const struct sweep *levels) {
    const size_t count = task->samples ? task->samples : levels->count;
    double *numbers = cli_allocate(count, sizeof *numbers);
    task->log_odds = cli_allocate(count, sizeof *task->log_odds);
    for (size_t i = 0; i < count; i++) {
        const double level = task->samples ? ((double)i + 0.5) / (double)count : levels->values[i];
        numbers[i] = task->samples ? (double)i + 1 : level;
        task->log_odds[i] = log(level / (1 - level));
    }
    task->rows = quantile_rows_create(numbers, count);
    free(numbers);
}

static void put_entries(struct task *task) {
    size_t short_ones = 0;
    for (const struct entry *entry = task->entries; entry < task->entries + task->entry_count;
         entry++) {
        const struct region_forecast *forecast = &task->fits[entry->fit].forecasts[entry->group];
        short_ones += !forecast->made;
        task->rows.is_marked |= !forecast->whole;
    }
    if (short_ones > 0)
        cli_note("left out %zu of %zu forecasts: samples need %d weeks in a row", short_ones,
                 task->entry_count, SAMPLES_NEED_WEEKS);
    if (task->library && task->entry_count > 0 &&
        task->fits[task->entries[task->entry_count - 1].fit].library_share == 0)
        cli_note("the library has no weight at the last origin: it does not foretell this series");
    const char *const names[] = {task->samples ? "sample" : "quantile", task->table.names[0],
                                 FRACTIONS_COLUMN};
    const bool medians = task->rows.count == 0;
    put_forecast_header(output_standard(), &task->table.groups, &task->table.clock, names + medians,
                        medians ? 1 : 2 + (size_t)task->rows.is_marked);
    jobs_run(task->entry_count, put_entry, task);
}

int main(int argc, char **argv) {
    struct task task = {.horizon = UNSET, .samples = UNSET, .seed = 1};
    struct series_columns columns = {0};
    struct sweep levels = {.text = HUB_LEVELS};
    const char *origins = "last";
    const char *library = NULL;
    bool quantiles = false;
    const struct option_spec options[] = {
        OPTION_HORIZON(&task.horizon),
        OPTION_ORIGINS(&origins),
        OPTION_FLAG("weekly", &task.weekly, "Write week totals; --horizon then counts weeks"),
        OPTION_FLAG("quantiles", &quantiles, "Write quantiles in place of the median"),
        OPTION_LEVELS(&levels),
        OPTION_COUNT("samples", &task.samples, 1, 10000,
                     "Write so many trajectories of week totals, linked across weeks and regions"),
        OPTION_TEXT("library", &library, "FILE",
                    "A second series to learn from, on its own dates and in any unit"),
        OPTION_SEED(&task.seed),
        OPTION_INCIDENT,
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("samples", "quantiles,levels");
    task.samples = task.samples == UNSET ? 0 : task.samples;
    task.weekly |= task.samples > 0;
    if (quantiles || cli_given("levels") || task.samples > 0)
        choose_levels(&task, &levels);

    struct table *input = table_open(path);
    running_totals_refuse_layout(input);
    task.table = pool_table_read(input, columns);
    running_totals_refuse(input, task.table.names[0], task.table.items, task.table.groups.count);
    task.library = library ? read_library(library) : NULL;
    if (task.table.revised)
        task.vintages =
            vintages_split(task.table.revised, task.table.items, task.table.groups.count);
    if (!cli_quiet)
        note_repairs(&task.table, origin_span_parse(origins, task.table.clock.is_date).last);
    choose_origins(&task, origins);
    run_fits(&task);
    put_entries(&task);
    return output_finish();
}
