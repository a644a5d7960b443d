#include "case_file.h"

#include "schema/series_table.h"
#include "schema/spelling.h"
#include "table/date.h"

#include <stdlib.h>

#define ONE_REGION "all"

enum { LONGEST_SILENCE = 300 };

/* What the gaps between a series' dates show. */
struct spacing {
    double smallest;
    size_t gaps, weeks; /* all, and those of exactly seven days */
    double off_week;    /* a date that is no whole number of weeks after the one before, or 0 */
};

static void note_gap(struct spacing *spacing, double gap, double date) {
    spacing->smallest = gap < spacing->smallest ? gap : spacing->smallest;
    spacing->gaps++;
    spacing->weeks += gap == 7;
    if (spacing->off_week == 0 && (int64_t)gap % 7 != 0)
        spacing->off_week = date;
}

static double settle_step(const struct table *table, const struct spacing *spacing) {
    if (isfinite(spacing->smallest) && spacing->smallest > 7)
        cli_fail("%s: the dates are %g or more days apart, but counts must be daily or weekly; if "
                 "the dates were misread, give --date-format",
                 table->path, spacing->smallest);
    if (spacing->off_week != 0 && spacing->smallest > 1 && 2 * spacing->weeks > spacing->gaps)
        cli_fail("%s: the counts are weekly, but %s falls on another weekday than the date before "
                 "it; give each week the same day",
                 table->path, time_text(spacing->off_week, true));
    return spacing->off_week != 0 || isinf(spacing->smallest) ? 1 : 7;
}

/* Finds the first date. A mistyped year would add years of zeros, and shows as a long silence. */
static double check_span(const struct table *table, const struct column *date) {
    double first = INFINITY;
    double last = -INFINITY;
    for (size_t row = 0; row < table->rows; row++) {
        first = date->numbers[row] < first ? date->numbers[row] : first;
        last = date->numbers[row] > last ? date->numbers[row] : last;
    }
    if (table->rows == 0)
        return 0;
    const size_t span = (size_t)(last - first) + 1;
    size_t *row_on = cli_allocate(span, sizeof *row_on);
    for (size_t row = 0; row < table->rows; row++)
        row_on[(size_t)(date->numbers[row] - first)] = row + 1;
    for (size_t day = 1, before = 0; day < span; day++) {
        if (!row_on[day])
            continue;
        if (day - before > LONGEST_SILENCE)
            table_fail(table, row_on[day] - 1, date,
                       "no date lies between %s on line %zu and %s; is a year mistyped?",
                       time_text(first + (double)before, true),
                       table_line(table, row_on[before] - 1), time_text(first + (double)day, true));
        before = day;
    }
    free(row_on);
    return first;
}

/* Counts on a grid, from values[rows[i]] at dates[rows[i]] in order of date. */
static struct series lay_out(const double *dates, const double *values, const uint32_t *rows,
                             size_t count, double step) {
    struct series series = {.start = dates[rows[0]], .step = step, .width = 1};
    series.length = (size_t)((dates[rows[count - 1]] - series.start) / step) + 1;
    series.values = cli_resize(NULL, series.length, sizeof(double));
    for (size_t i = 0; i < series.length; i++)
        series.values[i] = NAN;
    for (size_t i = 0; i < count; i++)
        series.values[(size_t)((dates[rows[i]] - series.start) / step)] = values[rows[i]];
    series_trim(&series);
    return series;
}

static struct groups choose_regions(struct table *table, const char *names) {
    const struct list list = list_split(names, ',');
    for (size_t i = 0; i < list.count; i++)
        if (table_find(table, list.items[i]) == NO_FIELD)
            table_fail_header(table, "no column '%s' (--region names another)", list.items[i]);
    return groups_choose(table, NULL, names);
}

static const char *region_of(const struct table *table, const struct groups *regions, size_t row) {
    const char **names = cli_allocate(regions->key_count, sizeof *names);
    size_t count = 0;
    for (size_t k = 0; k < regions->key_count; k++) {
        names[count] = labels_text(regions->keys[k]->labels, regions->keys[k]->ids[row]);
        count += *names[count] != '\0';
    }
    if (count == 0 && regions->key_count > 0)
        table_fail(table, row, regions->keys[0], "the region is empty");
    const char *region = count ? list_join(names, count, ", ") : ONE_REGION;
    free(names);
    return region;
}

/* A row per date, with a column per region or with one column and rows per region. */
static void read_by_row(struct table *table, struct case_file *file) {
    const struct case_columns *names = &file->layout.columns;
    const struct column *date = table_column(table, names->date, COLUMN_DATE, "--date");
    struct column **values = cli_allocate(table->width, sizeof *values);
    size_t width = 0;
    if (!names->wide)
        values[width++] = table_column(table, names->value, COLUMN_COUNT, "--value");
    for (size_t field = 0; field < table->width && names->wide; field++)
        if (*table->names[field] && !table_is_taken(table, field) &&
            !list_has(TIME_NAMES, table->names[field]) && table_is_numeric(table, field))
            values[width++] =
                table_column_at(table, table_find(table, table->names[field]), COLUMN_COUNT);
    if (width == 0)
        table_fail_header(table, "--wide found no column of counts");
    struct groups regions = choose_regions(table, names->region);
    table_read(table);
    for (size_t k = 0; k < regions.key_count; k++)
        spelling_unify_regions(table, regions.keys[k], date);
    groups_form(&regions, table);

    file->first_date = check_span(table, date);
    struct spacing spacing = {.smallest = INFINITY};
    for (size_t group = 0; group < regions.count; group++) {
        series_sort_rows(table, &regions, group, date,
                         "name the columns that tell such rows apart with --region");
        const uint32_t *rows = groups_rows(&regions, group);
        for (size_t i = 1; i < groups_size(&regions, group); i++)
            note_gap(&spacing, date->numbers[rows[i]] - date->numbers[rows[i - 1]],
                     date->numbers[rows[i]]);
    }
    const double step = settle_step(table, &spacing);
    file->count = regions.count * width;
    file->parts = cli_allocate(file->count, sizeof *file->parts);
#pragma omp parallel for if (table_is_long(table))
    for (size_t i = 0; i < file->count; i++) {
        const uint32_t *rows = groups_rows(&regions, i / width);
        file->parts[i] = (struct case_part){names->wide ? cli_format("%s", values[i]->name)
                                                        : region_of(table, &regions, *rows),
                                            isnan(values[i % width]->numbers[*rows]),
                                            lay_out(date->numbers, values[i % width]->numbers, rows,
                                                    groups_size(&regions, i / width), step)};
    }
    free(values);
}

/* The dates that head `count` columns, and their order. */
static double read_headings(const struct table *table, const char *const *headings, size_t count,
                            double *dates, uint32_t *order) {
    int32_t *days = cli_allocate(count, sizeof *days);
    size_t culprit;
    const char *complaint = date_parse_all(headings, count, days, &culprit);
    if (complaint)
        table_fail_header(table, "the heading '%s' %s", headings[culprit], complaint);
    for (size_t i = 0; i < count; i++) {
        dates[i] = days[i];
        order[i] = (uint32_t)i;
    }
    free(days);
    rows_sort(order, count, dates);
    struct spacing spacing = {.smallest = INFINITY};
    for (size_t i = 1; i < count; i++) {
        const double gap = dates[order[i]] - dates[order[i - 1]];
        if (gap == 0 || gap > LONGEST_SILENCE)
            table_fail_header(table, "the headings '%s' and '%s' are %s", headings[order[i - 1]],
                              headings[order[i]], gap == 0 ? "one date" : "too far apart");
        note_gap(&spacing, gap, dates[order[i]]);
    }
    return settle_step(table, &spacing);
}

/* A column per date. */
static void read_by_date(struct table *table, struct case_file *file) {
    const struct column **columns = cli_allocate(table->width, sizeof *columns);
    const char **headings = cli_allocate(table->width, sizeof *headings);
    size_t count = 0;
    for (size_t field = 0; field < table->width; field++) {
        const char *name = table->names[field];
        /* A mistyped date must be reported, not taken for some other column. */
        if (date_is(name) || (*name >= '0' && *name <= '9' && strpbrk(name, "/-."))) {
            headings[count] = name;
            columns[count++] = table_column_at(table, field, COLUMN_COUNT);
        }
    }
    double *dates = cli_allocate(count, sizeof *dates);
    uint32_t *order = cli_allocate(count, sizeof *order);
    const double step = read_headings(table, headings, count, dates, order);
    const struct groups regions = choose_regions(table, file->layout.columns.region);
    table_read(table);
    if (regions.key_count == 0 && table->rows > 1)
        table_fail_header(table, "name the column of regions with --region");
    for (size_t k = 0; k < regions.key_count; k++)
        spelling_unify_regions(table, regions.keys[k], NULL);

    file->first_date = dates[order[0]];
    file->count = table->rows;
    file->parts = cli_allocate(file->count, sizeof *file->parts);
    double *values = cli_allocate(count, sizeof *values);
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t i = 0; i < count; i++)
            values[i] = columns[i]->numbers[row];
        file->parts[row] =
            (struct case_part){region_of(table, &regions, row), isnan(values[order[0]]),
                               lay_out(dates, values, order, count, step)};
    }
    free(values);
    free(order);
    free(dates);
    free(headings);
    free(columns);
}

static int compare_parts(const void *left, const void *right) {
    return strcmp(((const struct case_part *)left)->region,
                  ((const struct case_part *)right)->region);
}

struct case_file case_file_read(const char *path, const struct case_columns *given) {
    struct table *table = table_open(path);
    struct case_file file = {.path = table->path, .layout = case_layout_find(table, given)};
    if (file.layout.by_date)
        read_by_date(table, &file);
    else
        read_by_row(table, &file);
    qsort(file.parts, file.count, sizeof *file.parts, compare_parts);
    bool reported = file.count == 0;
    for (size_t i = 0; i < file.count; i++)
        reported |= file.parts[i].counts.length > 0;
    if (!reported)
        table_fail_header(table, "every count is missing (--value names another column)");
    table_close(table);
    return file;
}
