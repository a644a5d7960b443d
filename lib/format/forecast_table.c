#include "format/forecast_table.h"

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

void put_forecast(struct output *output, const char *keys, const struct series *forecast,
                  bool is_date) {
    for (size_t row = 0; row < forecast->length; row++) {
        put_cells(output, keys);
        put_time(output, forecast->start, is_date);
        put_count(output, row + 1);
        put_time(output, series_time(forecast, row + 1), is_date);
        put_real(output, forecast->step);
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

static void split_by_origin(struct forecast_table *forecasts, const struct column *origin,
                            const struct series_table *series) {
    const struct groups *groups = &forecasts->groups;
    const double *times = forecasts->time->numbers;
    size_t capacity = 0;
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
            const uint32_t own = forecasts->series_of[group];
            const double step = own == NO_LABEL ? 1 : series->items[own].step;
            const struct forecast forecast = {
                group, origin ? origin->numbers[rows[first]] : times[rows[first]] - step,
                rows + first, end - first};
            check_times(forecasts, &forecast);
            forecasts->items = cli_reserve(forecasts->items, &capacity, forecasts->count + 1,
                                           sizeof *forecasts->items);
            forecasts->items[forecasts->count++] = forecast;
        }
        forecasts->starts[group + 1] = forecasts->count;
    }
}

struct forecast_table forecast_table_read(struct table *table, const char *value, const char *by,
                                          const struct series_table *series, bool or_series) {
    const enum column_type time_type = series->clock.is_date ? COLUMN_DATE : COLUMN_TIME;
    struct forecast_table forecasts = {.table = table};
    const struct column *origin = or_series && table_find(table, "origin") == NO_FIELD
                                      ? NULL
                                      : table_column(table, "origin", time_type, NULL);
    forecasts.time = table_column(table, series->clock.name, time_type, "--time");
    forecasts.value = table_column(table, value, COLUMN_NUMBER, NULL);
    if (table_find(table, "days") != NO_FIELD)
        forecasts.days = table_column(table, "days", COLUMN_NUMBER, NULL);
    forecasts.groups = groups_choose(table, by, SERIES_KEYS);
    table_read(table);
    if (table->rows > 0 && forecasts.time->is_date != series->clock.is_date)
        table_fail(table, 0, forecasts.time, "these are dates, but %s has numbers for times",
                   series->table->path);
    groups_form(&forecasts.groups, table);
    forecasts.series_of = groups_match(&forecasts.groups, table, &series->groups, series->table);
    split_by_origin(&forecasts, origin, series);
    return forecasts;
}
