#include "schema/forecast_table.h"

#include <stdlib.h>

void put_forecast_header(struct output *output, const struct groups *groups,
                         const struct clock *clock, const char *const *names, size_t width) {
    put_key_names(output, groups);
    put_names(output, "origin,horizon");
    put_text(output, clock->name);
    put_text(output, "days");
    for (size_t k = 0; k < width; k++)
        put_text(output, names[k]);
    end_row(output);
}

void put_forecast_start(struct output *output, const char *keys, double origin, size_t horizon,
                        double time, double days, bool is_date) {
    put_cells(output, keys);
    put_time_of(output, origin, is_date, days);
    put_count(output, horizon);
    put_time_of(output, time, is_date, days);
    put_real(output, step_is_months(days) ? time - steps_after(time, days, -1) : days);
}

void put_forecast(struct output *output, const char *keys, const struct series *forecast,
                  bool is_date) {
    for (size_t row = 0; row < forecast->length; row++) {
        put_forecast_start(output, keys, forecast->start, row + 1, series_time(forecast, row + 1),
                           forecast->step, is_date);
        put_reals(output, forecast->values + row * forecast->width, forecast->width);
        end_row(output);
    }
}

struct series_table forecast_companion_read(const char *path, struct series_columns columns) {
    struct table *table = table_open(path);
    if (columns.by) {
        struct list keys = list_split(columns.by, ',');
        size_t kept = 0;
        for (size_t i = 0; i < keys.count; i++)
            if (table_find(table, keys.items[i]) != NO_FIELD)
                keys.items[kept++] = keys.items[i];
        columns.by = kept ? list_join((const char *const *)keys.items, kept, ",") : "none";
    }
    return series_table_read_one(table, columns);
}

static void check_times(const struct forecast_table *forecasts, const struct forecast *forecast) {
    const struct column *time = forecasts->time;
    const uint32_t *rows = forecast->rows;
    for (size_t i = 1; i < forecast->length; i++)
        if (time->numbers[rows[i]] == time->numbers[rows[i - 1]])
            table_fail(forecasts->table, rows[i], time,
                       "%s%s from this origin is also on line %zu; name the columns that tell such "
                       "rows apart with --by",
                       time_text(time->numbers[rows[i]], time->is_date),
                       groups_describe(&forecasts->groups, forecast->group),
                       table_line(forecasts->table, rows[i - 1]));
}

/* Orders each time's rows by level, and leaves the medians, stored at `medians`, as the rows. */
static void split_by_level(const struct forecast_table *forecasts, uint32_t *rows,
                           struct forecast *forecast, uint32_t *medians) {
    const double *times = forecasts->time->numbers;
    const double *levels = forecasts->quantile->numbers;
    const size_t count = forecast->length;
    forecast->quantile_rows = rows;
    forecast->rows = medians;
    forecast->length = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && times[rows[end]] == times[rows[first]]; end++)
            if (!(levels[rows[end]] > 0 && levels[rows[end]] < 1))
                table_fail(forecasts->table, rows[end], forecasts->quantile,
                           "a level must lie between 0 and 1");
        rows_sort(rows + first, end - first, levels);
        const size_t before = forecast->length;
        for (size_t i = first; i < end; i++) {
            if (i > first && levels[rows[i]] == levels[rows[i - 1]])
                table_fail(forecasts->table, rows[i], forecasts->quantile,
                           "this level is also on line %zu; name the columns that tell such rows "
                           "apart with --by",
                           table_line(forecasts->table, rows[i - 1]));
            if (levels[rows[i]] == 0.5)
                medians[forecast->length++] = rows[i];
        }
        if (forecast->length == before)
            table_fail(forecasts->table, rows[first], forecasts->quantile,
                       "the quantiles of this origin and time lack the level 0.5");
        if (first > 0 && end - first != forecast->levels)
            table_fail(forecasts->table, rows[first], forecasts->quantile,
                       "this time has %zu levels and the one before has %zu", end - first,
                       forecast->levels);
        forecast->levels = end - first;
    }
}

static void split_by_origin(struct forecast_table *forecasts, const struct column *origin,
                            const struct series_table *series) {
    const struct groups *groups = &forecasts->groups;
    const double *times = forecasts->time->numbers;
    size_t capacity = 0;
    if (forecasts->quantile)
        forecasts->medians = cli_allocate(forecasts->table->rows, sizeof *forecasts->medians);
    size_t median_count = 0;
    forecasts->starts = cli_allocate(groups->count + 1, sizeof *forecasts->starts);
    for (size_t group = 0; group < groups->count; group++) {
        uint32_t *rows = groups->rows + groups->starts[group];
        const size_t count = groups_size(groups, group);
        if (origin)
            rows_sort(rows, count, origin->numbers);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count &&
                   (!origin || origin->numbers[rows[end]] == origin->numbers[rows[first]]))
                end++;
            rows_sort(rows + first, end - first, times);
            const uint32_t own = series ? forecasts->series_of[group] : NO_LABEL;
            const double step = own == NO_LABEL ? 1 : series->items[own].step;
            struct forecast forecast = {.group = group,
                                        .origin = origin
                                                      ? origin->numbers[rows[first]]
                                                      : steps_after(times[rows[first]], step, -1),
                                        .rows = rows + first,
                                        .length = end - first};
            if (forecasts->quantile) {
                split_by_level(forecasts, rows + first, &forecast,
                               forecasts->medians + median_count);
                median_count += forecast.length;
            }
            check_times(forecasts, &forecast);
            forecasts->items = cli_reserve(forecasts->items, &capacity, forecasts->count + 1,
                                           sizeof *forecasts->items);
            forecasts->items[forecasts->count++] = forecast;
        }
        forecasts->starts[group + 1] = forecasts->count;
    }
}

/* Many runs may share one series, but many regions or graphs cannot. */
static void check_places(const struct forecast_table *forecasts,
                         const struct series_table *series) {
    for (size_t k = 0; k < forecasts->groups.key_count; k++) {
        const struct column *key = forecasts->groups.keys[k];
        if (list_has("region,graph", key->name) && key->labels->count > 1 &&
            table_find(series->table, key->name) == NO_FIELD)
            table_fail_header(series->table, "no column '%s', but %s has %u of them", key->name,
                              forecasts->table->path, key->labels->count);
    }
}

struct forecast_table forecast_table_read(struct table *table, const char *value, const char *by,
                                          const struct series_table *series, bool or_series) {
    const struct clock clock = series ? series->clock : (struct clock){"date", true, false};
    const enum column_type time_type = clock.is_date ? COLUMN_DATE : COLUMN_TIME;
    struct forecast_table forecasts = {.table = table};
    struct column *origin = or_series && table_find(table, "origin") == NO_FIELD
                                ? NULL
                                : table_column(table, "origin", time_type, NULL);
    struct column *time = table_column(table, clock.name, time_type, series ? "--time" : NULL);
    time->keeps_clock = clock.has_hours;
    if (origin)
        origin->keeps_clock = clock.has_hours;
    forecasts.time = time;
    forecasts.value = table_column(table, value, COLUMN_NUMBER, NULL);
    if (table_find(table, "days") != NO_FIELD)
        forecasts.days = table_column(table, "days", COLUMN_NUMBER, NULL);
    if (table_find(table, "quantile") != NO_FIELD)
        forecasts.quantile = table_column(table, "quantile", COLUMN_NUMBER, NULL);
    forecasts.groups = groups_choose(table, by, SERIES_KEYS);
    table_read(table);
    if (series && table->rows > 0 && forecasts.time->is_date != series->clock.is_date)
        table_fail(table, 0, forecasts.time, "these are dates, but %s has numbers for times",
                   series->table->path);
    groups_form(&forecasts.groups, table);
    if (series)
        check_places(&forecasts, series);
    if (series)
        forecasts.series_of =
            groups_match(&forecasts.groups, table, &series->groups, series->table);
    split_by_origin(&forecasts, origin, series);
    if (origin)
        column_release(origin);
    return forecasts;
}

bool forecast_truth(const struct forecast_table *forecasts, uint32_t row,
                    const struct series *truth, double *sum) {
    const double days = forecasts->days ? forecasts->days->numbers[row] : truth->step;
    const double steps = round(days / truth->step);
    if (!(steps >= 1 && steps < 1e9 &&
          fabs(days / truth->step - steps) < (step_is_months(truth->step) ? 0.1 : 1e-3)))
        table_fail(forecasts->table, row, forecasts->days,
                   "%g is not a whole number of the truth's steps of %g", days, truth->step);
    ptrdiff_t last;
    const double time = forecasts->time->numbers[row];
    if (!series_row_at(truth, time, &last))
        table_fail(forecasts->table, row, forecasts->time, "%s falls between the truth's times",
                   time_text(time, forecasts->time->is_date));
    if (last + 1 < (ptrdiff_t)steps || last >= (ptrdiff_t)truth->length)
        return false;
    *sum = 0;
    for (ptrdiff_t i = last + 1 - (ptrdiff_t)steps; i <= last; i++)
        *sum += truth->values[i];
    return true;
}
