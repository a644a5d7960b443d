#include "schema/series_table.h"

#include "schema/transform_name.h"
#include "table/jobs.h"

#include <stdlib.h>

/* How much longer than its rows a series may become when the absent ones are filled in. */
enum { MOST_SPARSENESS = 20, ALWAYS_FILLED = 1000 };

char *time_text(double time, bool is_date) {
    struct output text = {0};
    put_time(&text, time, is_date);
    text.buffer.size--;
    return output_take_cells(&text);
}

void series_sort_rows(const struct table *table, const struct groups *groups, size_t group,
                      const struct column *time, const char *advice) {
    uint32_t *rows = groups->rows + groups->starts[group];
    const size_t count = groups_size(groups, group);
    rows_sort(rows, count, time->numbers);
    for (size_t i = 1; i < count; i++)
        if (time->numbers[rows[i]] == time->numbers[rows[i - 1]])
            table_fail(table, rows[i], time, "%s%s is also on line %zu; %s",
                       time_text(time->numbers[rows[i]], time->is_date),
                       groups_describe(groups, group), table_line(table, rows[i - 1]), advice);
}

/* The smallest gap, or infinity for a single row. Rounded times give a better step over the whole
 * span, which is then cut to 12 digits so that 0.1 is 0.1 for a series of any length. */
static double find_step(const double *times, const uint32_t *rows, size_t count) {
    double smallest = INFINITY;
    for (size_t i = 1; i < count; i++)
        if (times[rows[i]] - times[rows[i - 1]] < smallest)
            smallest = times[rows[i]] - times[rows[i - 1]];
    if (smallest == floor(smallest))
        return smallest;
    double steps = 0;
    for (size_t i = 1; i < count; i++)
        steps += round((times[rows[i]] - times[rows[i - 1]]) / smallest);
    char *rounded = cli_format("%.12g", (times[rows[count - 1]] - times[rows[0]]) / steps);
    const double step = strtod(rounded, NULL);
    free(rounded);
    return step;
}

static size_t place_row(const struct series_table *table, const struct series *series,
                        const struct column *time, uint32_t row) {
    ptrdiff_t place;
    const double value = time->numbers[row];
    if (!series_row_at(series, value, &place) ||
        (time->is_date && series_time(series, (size_t)place) != value))
        table_fail(table->table, row, time,
                   "%s is not a whole number of steps of %g after %s; the times must be evenly "
                   "spaced, or else give --time none to number the rows",
                   time_text(value, time->is_date), series->step,
                   time_text(series->start, time->is_date));
    return (size_t)place;
}

/* Gaps are bridged, so they must be real ones. */
static void check_gaps(const struct series_table *table, size_t group, const struct column *time) {
    const uint32_t *rows = groups_rows(&table->groups, group);
    const size_t count = groups_size(&table->groups, group);
    const double step = table->items[group].step;
    size_t wide = 0;
    size_t last_wide = 0;
    for (size_t i = 1; i < count; i++) {
        const double before = time->numbers[rows[i - 1]];
        const double now = time->numbers[rows[i]];
        if (now - before < 1.5 * step)
            continue;
        wide++;
        last_wide = i;
        const bool new_year = !time->is_date && step == 1 && before > 190000 && before < 210000 &&
                              fmod(now, 100) == 1 && fmod(before, 100) <= 53 && now - before < 90;
        if (new_year)
            table_fail(table->table, rows[i], time,
                       "%.0f after %.0f looks like a year and a week or month; use dates, or give "
                       "--time none to number the rows",
                       now, before);
    }
    if (count > 10 && 3 * wide > 2 * count)
        table_fail(table->table, rows[last_wide], time,
                   "most times%s are further apart than the closest two, at %g; space them evenly, "
                   "or give --time none to number the rows",
                   groups_describe(&table->groups, group), step);
}

static void fill_series(const struct series_table *table, size_t group, const struct column *time,
                        const struct variables *variables) {
    struct series *series = &table->items[group];
    const uint32_t *rows = groups_rows(&table->groups, group);
    const size_t count = groups_size(&table->groups, group);
    series->width = variables->count;
    series->start = time ? time->numbers[rows[0]] : 1;
    series->length = time ? place_row(table, series, time, rows[count - 1]) + 1 : count;
    if (series->length > ALWAYS_FILLED + MOST_SPARSENESS * count)
        table_fail(table->table, rows[count - 1], time,
                   "only %zu of the %zu times%s up to this one have a row; the times must be "
                   "evenly spaced",
                   count, series->length, groups_describe(&table->groups, group));
    if (time)
        check_gaps(table, group, time);
    series->values = cli_resize(NULL, series->length, series->width * sizeof(double));
    for (size_t i = 0; i < series->length * series->width; i++)
        series->values[i] = NAN;
    for (size_t i = 0; i < count; i++) {
        const size_t place = time ? place_row(table, series, time, rows[i]) : i;
        for (size_t k = 0; k < series->width; k++)
            series->values[place * series->width + k] = variables->columns[k]->numbers[rows[i]];
    }
    series_trim(series);
}

static const char *usual_values(const struct table *table) {
    const char *growth = transform_name_find(table);
    struct transform transform;
    if (growth && transform_name_parse(growth, &transform))
        return transform_name(&transform);
    return table_find(table, "cases") != NO_FIELD ? "cases" : NULL;
}

struct series_table series_table_read(struct table *table, const struct series_columns *columns) {
    const struct column *time = roles_time(table, columns->time);
    const struct variables variables = roles_variables(
        table, columns->values ? columns->values : usual_values(table), columns->by);
    struct series_table series = {
        .table = table,
        .groups = groups_choose(table, columns->by, SERIES_KEYS),
        .clock = {time ? time->name : "time", time && time->is_date},
        .width = variables.count,
        .names = cli_allocate(variables.count, sizeof *series.names),
    };
    table_read(table);
    groups_form(&series.groups, table);
    series.items = cli_allocate(series.groups.count, sizeof *series.items);

    double finest = INFINITY;
#pragma omp parallel for schedule(guided) reduction(min : finest) if (table_is_long(table))
    for (size_t group = 0; group < (time ? series.groups.count : 0); group++) {
        series_sort_rows(table, &series.groups, group, time,
                         "name the columns that tell such rows apart with --by, or another --time");
        series.items[group].step = find_step(time->numbers, groups_rows(&series.groups, group),
                                             groups_size(&series.groups, group));
        finest = fmin(finest, series.items[group].step);
    }
#pragma omp parallel for schedule(guided) if (table_is_long(table))
    for (size_t group = 0; group < series.groups.count; group++) {
        if (!time || isinf(series.items[group].step))
            series.items[group].step = isinf(finest) ? 1 : finest;
        fill_series(&series, group, time, &variables);
    }
    for (size_t k = 0; k < variables.count; k++) {
        series.names[k] = variables.columns[k]->name;
        column_release(variables.columns[k]);
    }
    return series;
}

struct series_table series_table_read_one(struct table *table, struct series_columns columns) {
    if (!columns.values && table_find(table, "cases") != NO_FIELD)
        columns.values = "cases";
    const struct series_table series = series_table_read(table, &columns);
    if (series.width > 1)
        table_fail_header(table, "name one column of values with --columns");
    return series;
}

void series_table_bridge(struct series_table *series) {
    series->bridged = cli_allocate(series->groups.count, sizeof *series->bridged);
    size_t filled = 0;
    for (size_t group = 0; group < series->groups.count; group++) {
        const struct series *item = &series->items[group];
        size_t row = 0;
        while (row < item->length && series_is_observed(item, row))
            row++;
        series->bridged[group] = item->values;
        if (row < item->length) {
            series->bridged[group] = cli_allocate(item->length, item->width * sizeof(double));
            filled += series_bridge(item, series->bridged[group]);
        }
    }
    if (filled > 0)
        cli_note("bridged %zu missing value%s with straight lines", filled, plural(filled));
}

struct listing {
    const char *keys;
    const struct series *series;
    bool is_date;
};

static void put_some_rows(const void *context, size_t first, size_t end, struct output *output) {
    const struct listing *listing = context;
    const struct series *series = listing->series;
    const size_t key_size = strlen(listing->keys);
    for (size_t row = first; row < end; row++) {
        buffer_append(&output->buffer, listing->keys, key_size);
        put_time(output, series_time(series, row), listing->is_date);
        put_reals(output, series->values + row * series->width, series->width);
        end_row(output);
    }
}

void put_series(struct output *output, const char *keys, const struct series *series,
                bool is_date) {
    jobs_put_rows(output, series->length, put_some_rows, &(struct listing){keys, series, is_date});
}
