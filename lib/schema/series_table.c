#include "schema/series_table.h"

#include "schema/transform_name.h"
#include "table/date.h"
#include "table/jobs.h"

#include <stdlib.h>

/* Where the rows are already the series, as in our own tables, its values are the column's. */
static void fill_series(const struct series_table *table, size_t group, const struct column *time,
                        struct gaps gaps, const struct variables *variables) {
    struct series *series = &table->items[group];
    const uint32_t *rows = groups_rows(&table->groups, group);
    const size_t count = groups_size(&table->groups, group);
    const size_t width = variables->count;
    const bool full = !time || (gaps.smallest == series->step && gaps.largest == series->step);
    *series = full ? (struct series){time ? time->numbers[*rows] : 1, series->step, .length = count}
                   : time_axis_grid(table->table, &table->groups, group, time, series->step);
    series->width = width;
    uint32_t misplaced = 0;
    for (uint32_t i = 1; i < (uint32_t)count; i++)
        misplaced |= rows[i] ^ (*rows + i);
    const bool in_place = full && width == 1 && !misplaced && !table->revised;
    series->values = in_place ? variables->columns[0]->numbers + *rows
                              : cli_resize(NULL, series->length, width * sizeof(double));
    for (size_t i = 0; i < series->length * width && !full; i++)
        series->values[i] = NAN;
    for (size_t i = 0; i < count && !in_place; i++) {
        ptrdiff_t place = (ptrdiff_t)i;
        if (!full)
            series_row_at(series, time->numbers[rows[i]], &place);
        for (size_t k = 0; k < width; k++)
            series->values[(size_t)place * width + k] = variables->columns[k]->numbers[rows[i]];
    }
    series_trim(series);
}

static const char *usual_values(const struct table *table) {
    const char *growth = transform_name_find(table);
    struct transform transform;
    if (growth && transform_name_parse(growth, &transform))
        return transform_name(&transform);
    return "cases";
}

/* A column as_of that is given another role holds no vintages. */
static const struct column *ask_as_of(struct table *table, const struct series_columns *columns,
                                      const struct column *time) {
    const size_t field = table_find(table, "as_of");
    if (time && field != NO_FIELD && !table_is_taken(table, field) &&
        !list_has(columns->by, "as_of"))
        return table_column(table, "as_of", COLUMN_TIME, NULL);
    if (columns->as_of)
        table_fail_header(table, "--as-of needs a column as_of, and a time");
    return NULL;
}

static void keep_latest(struct series_table *series, struct vintage_rows rows, const char *until) {
    rows.until = until ? time_option("as-of", until, rows.as_of->is_date) : INFINITY;
    double first = INFINITY;
    for (size_t row = 0; row < rows.table->rows && until; row++)
        first = fmin(first, rows.as_of->numbers[row]);
    if (isfinite(first) && rows.until < first)
        cli_fail("%s: --as-of %s is before the first vintage, %s", rows.table->path, until,
                 time_text(first, rows.as_of->is_date));
    series->revised = cli_allocate(1, sizeof rows);
    *series->revised = rows;
    vintage_keep_latest(series->revised, &series->groups);
}

static struct series_table read_series(struct table *table, const struct series_columns *columns,
                                       const char *usual) {
    struct column *time = roles_series_time(table, columns->time);
    const struct column *as_of = ask_as_of(table, columns, time);
    const struct variables variables =
        roles_variables_or(table, columns->values, usual, columns->by);
    struct series_table series = {
        .table = table,
        .groups = groups_choose(table, columns->by, SERIES_KEYS),
        .width = variables.count,
        .names = cli_allocate(variables.count, sizeof *series.names),
    };
    table_read(table);
    groups_form(&series.groups, table);
    if (as_of)
        keep_latest(&series, (struct vintage_rows){table, as_of, time, .variables = variables},
                    columns->as_of);
    const size_t count = series.groups.count;
    struct gaps *gaps = time ? time_axis_sort(table, &series.groups, time, REPEAT_ADVICE)
                             : cli_allocate(count, sizeof *gaps);
    series.clock = (struct clock){time ? time->name : "time", time && time->is_date,
                                  time && time->keeps_clock};
    series.items = cli_allocate(count, sizeof *series.items);
    double finest = INFINITY;
    for (size_t group = 0; group < count; group++) {
        series.items[group].step =
            time ? time_axis_step(&series.groups, group, time, gaps[group]) : 1;
        finest = fmin(finest, series.items[group].step);
    }
#pragma omp parallel for schedule(guided) if (table_is_long(table))
    for (size_t group = 0; group < count; group++) {
        if (isinf(series.items[group].step)) /* a single row has none of its own */
            series.items[group].step = isinf(finest) ? 1 : finest;
        fill_series(&series, group, time, gaps[group], &variables);
    }
    for (size_t k = 0; k < variables.count; k++) {
        series.names[k] = variables.columns[k]->name;
        if (variables.count > 1 && !as_of)
            column_release(variables.columns[k]);
    }
    free(gaps);
    return series;
}

struct series_table series_table_read(struct table *table, const struct series_columns *columns) {
    return read_series(table, columns, usual_values(table));
}

struct series_table series_table_read_one(struct table *table, struct series_columns columns) {
    const bool has_cases = table_find(table, "cases") != NO_FIELD;
    const struct series_table series =
        read_series(table, &columns, has_cases ? "cases" : usual_values(table));
    if (series.width > 1)
        table_fail_header(table, "name one column of values with --columns");
    return series;
}

void series_table_bridge(struct series_table *series) {
    series->bridged = cli_allocate(series->groups.count, sizeof *series->bridged);
    size_t filled = 0;
    for (size_t group = 0; group < series->groups.count; group++) {
        const struct series *item = &series->items[group];
        series->bridged[group] = item->values;
        if (!series_is_complete(item)) {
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
        put_time_of(output, series_time(series, row), listing->is_date, series->step);
        put_reals(output, series->values + row * series->width, series->width);
        end_row(output);
    }
}

void put_series(struct output *output, const char *keys, const struct series *series,
                bool is_date) {
    jobs_put_rows(output, series->length, put_some_rows, &(struct listing){keys, series, is_date});
}
