#include "case_file.h"

#include "case_dates.h"
#include "cases/clean.h"
#include "schema/roles.h"
#include "schema/time_axis.h"
#include "table/date.h"
#include "table/number.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define ONE_REGION "all"
#define NO_REGION "unknown"

/* What agencies print in place of a count: <5, 1-4, *, X, suppressed. */
static bool is_mark(const char *cell, size_t size) {
    char text[48];
    snprintf(text, sizeof text, "%.*s", (int)size, cell);
    static const char digits[] = "0123456789";
    const char *after = text + strspn(text, digits);
    if (after > text) {
        const char *second = after + strspn(after, " -–to");
        return second > after + strspn(after, " ") && *second && !second[strspn(second, digits)];
    }
    size_t letters = 0;
    for (const char *next = text; *next; next++)
        letters += isalpha((unsigned char)*next) != 0;
    return *text == '<' || strncmp(text, "≤", strlen("≤")) == 0 ||
           (letters <= 2 && !strpbrk(text, digits)) ||
           has_word(
               text,
               "suppressed,masked,redacted,withheld,censored,unknown,null,none,not,less,fewer");
}

/* Most counts of a small region may be suppressed. */
static bool holds_counts(const struct table *table, size_t field) {
    bool counts = table_is_numeric(table, field);
    for (size_t row = 0; row < table_peek_rows(table) && !counts; row++)
        counts = number_is(table_peek(table, row, field), true);
    return counts && !table_holds_dates(table, field) && !list_has("age,sex", table->names[field]);
}

/* A rate such as 1.234 is no thousand. */
static struct column *ask_counts(struct table *table, size_t field) {
    const bool rate = is_rate_name(table->names[field]) || has_word(table->names[field], "per");
    struct column *column = table_column_at(table, field, rate ? COLUMN_NUMBER : COLUMN_COUNT);
    column->is_mark = is_mark;
    return column;
}

static struct column *ask_dates(struct table *table, const struct case_layout *layout) {
    const char *name = layout->columns.date;
    struct column *date = name && !strchr(name, ',')
                              ? table_column(table, name, COLUMN_DATE, "--date")
                              : roles_time(table, name);
    if (date && !date->is_date && list_has("date", date->name))
        date = table_column(table, date->name, COLUMN_DATE, "--date"); /* says what is wrong */
    if (!date || !date->is_date)
        table_fail_header(
            table, "name the column of dates with --date, or several such as --date year,week");
    date->may_be_missing = true;
    if (layout->mmwr)
        date->hints = (struct date_hints){DATE_WEEKS, WEEKS_MMWR};
    return date;
}

/* Whether the column has a name such as week_start, and holds days. A week that is spelt 2024-W01
 * has its last day already. */
static bool holds_first_days(const struct table *table, const struct column *date) {
    const bool named =
        has_word(date->name, "start,starting,begin,beginning,commencing,startdate,weekstart,"
                             "weekstartdate,inicio,debut,beginn,wochenbeginn");
    int32_t day;
    for (size_t row = 0; named && date->field < table->width && row < table_peek_rows(table); row++)
        for (enum date_order order = DATE_DAY_FIRST; order <= DATE_YEAR_FIRST; order++)
            if (date_parse(table_peek(table, row, date->field), order, &day))
                return true;
    return false;
}

/* Takes the names from the keys of a row. */
static struct case_source name_source(const struct case_rows *rows, size_t row) {
    const struct groups *groups = &rows->groups;
    const char **names = cli_allocate(groups->key_count, sizeof *names);
    size_t count = 0;
    for (size_t k = 0; k < groups->key_count; k++) {
        const char *name = labels_text(groups->keys[k]->labels, groups->keys[k]->ids[row]);
        if (k >= rows->region_keys)
            names[k] = name;
        else if (*name)
            names[count++] = name;
    }
    const char *nameless = rows->region_keys ? NO_REGION : ONE_REGION;
    return (struct case_source){.region = count ? list_join(names, count, ", ") : nameless,
                                .strata = names + rows->region_keys};
}

/* A spreadsheet's merged cells leave most rows without a region. */
static void check_blank_regions(const struct case_rows *rows) {
    const struct groups *groups = &rows->groups;
    for (size_t group = 0; group < groups->count && rows->region_keys > 0; group++) {
        const uint32_t row = *groups_rows(groups, group);
        bool blank = true;
        for (size_t k = 0; k < rows->region_keys; k++)
            blank = blank && !*labels_text(groups->keys[k]->labels, groups->keys[k]->ids[row]);
        const size_t size = groups_size(groups, group);
        if (blank && 2 * size > groups->starts[groups->count])
            table_fail(rows->table, row, groups->keys[0],
                       "the region is empty, as in most rows; fill it in, or name another column "
                       "with --region");
        if (blank)
            cli_note("took %zu row%s without a region for the region '" NO_REGION
                     "', such as line %zu",
                     size, plural(size), table_line(rows->table, row));
    }
}

static void read_rows(struct case_rows *rows, const struct case_columns *names) {
    case_rows_ask(rows, names->region, names->where, names->strata, !names->line_list);
    table_read(rows->table);
    if (!rows->date->is_date)
        rows->date->numbers = cli_allocate(rows->table->rows, sizeof(double));
    case_rows_select(rows);
    case_dates_round(rows, names->per);
    case_rows_group(rows, names->line_list || !rows->date->is_date);
    check_blank_regions(rows);
}

/* A row per date, with a column per region or with one column and rows per region. */
static void read_by_row(struct case_rows *rows, struct case_file *file, bool allow_silence) {
    struct table *table = rows->table;
    const struct case_columns *names = &file->layout.columns;
    if (file->layout.as_of) {
        struct column *as_of = table_column(table, file->layout.as_of, COLUMN_DATE, NULL);
        as_of->hints = (struct date_hints){DATE_WEEKS, WEEKS_MMWR};
        rows->as_of = as_of;
    }
    rows->date = ask_dates(table, &file->layout);
    /* In a line list it is the illness that starts. */
    file->layout.first_days = !names->line_list && holds_first_days(table, rows->date);
    struct column **values = cli_allocate(table->width, sizeof *values);
    size_t width = !names->wide;
    if (names->value && table_find(table, names->value) == NO_FIELD)
        table_fail_header(table, "no column '%s' (--value names another)", names->value);
    if (names->value)
        *values = ask_counts(table, table_find(table, names->value));
    for (size_t field = 0; field < table->width && names->wide; field++)
        if (!roles_is_row_index(table->names[field]) && !table_is_taken(table, field) &&
            !list_has(TIME_NAMES, table->names[field]) && holds_counts(table, field))
            values[width++] = ask_counts(table, table_find(table, table->names[field]));
    if (width == 0)
        table_fail_header(table, "--wide found no column of counts");
    read_rows(rows, names);

    const struct groups *groups = &rows->groups;
    file->dates = rows->date->numbers;
    file->step = case_dates_settle(file->path, &file->layout, groups, rows->date->numbers,
                                   table->rows, allow_silence);
    if (!names->line_list)
        case_rows_split(rows, true);
    if (rows->as_of) {
        file->as_of = rows->as_of->numbers;
        file->vintages = case_dates_distinct(file->as_of, groups->rows,
                                             groups->starts[groups->count], &file->vintage_count);
    }
    file->sources = cli_allocate(groups->count * width, sizeof *file->sources);
    for (size_t group = 0; group < groups->count; group++) {
        struct case_source source = name_source(rows, *groups_rows(groups, group));
        source.rows = groups_rows(groups, group);
        source.count = groups_size(groups, group);
        for (size_t k = 0; k < width; k++) {
            source.region = names->wide ? values[k]->name : source.region;
            source.values = values[k] ? values[k]->numbers : NULL;
            file->sources[file->count++] = source;
        }
    }
    free(values);
}

/* The dates that head `count` columns, and their order. */
static uint32_t *read_headings(const struct table *table, struct case_file *file,
                               const char *const *headings, size_t count, bool allow_silence) {
    int32_t *days = cli_allocate(count, sizeof *days);
    size_t culprit;
    const char *complaint = date_parse_all(headings, count, days, &culprit);
    if (complaint)
        table_fail_header(table, "the heading '%s' %s", headings[culprit], complaint);
    double *dates = cli_allocate(count, sizeof *dates);
    uint32_t *order = cli_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        dates[i] = days[i];
        order[i] = i;
    }
    free(days);
    rows_sort(order, count, dates);
    for (size_t i = 1; i < count; i++)
        if (dates[order[i]] == dates[order[i - 1]])
            table_fail_header(table, "the headings '%s' and '%s' are one date",
                              headings[order[i - 1]], headings[order[i]]);
    file->dates = dates;
    file->step = case_dates_settle(
        file->path, &file->layout,
        &(struct groups){.count = 1, .starts = (size_t[]){0, count}, .rows = order}, dates, count,
        allow_silence);
    return order;
}

/* A column per date. */
static void read_by_date(struct case_rows *rows, struct case_file *file, bool allow_silence) {
    struct table *table = rows->table;
    const struct column **columns = cli_allocate(table->width, sizeof *columns);
    const char **headings = cli_allocate(table->width, sizeof *headings);
    size_t count = 0;
    for (size_t field = 0; field < table->width; field++) {
        const char *name = table->names[field];
        /* A mistyped date must be reported, not taken for some other column. */
        if (date_is(name) || (isdigit((unsigned char)*name) && strpbrk(name, "/-."))) {
            headings[count] = name;
            columns[count++] = ask_counts(table, field);
        }
    }
    const uint32_t *order = read_headings(table, file, headings, count, allow_silence);
    rows->date = cli_allocate(1, sizeof *rows->date);
    read_rows(rows, &file->layout.columns);
    const struct groups *groups = &rows->groups;
    if (rows->region_keys == 0 && groups->starts[groups->count] > 1)
        table_fail_header(table, "name the column of regions with --region");
    case_rows_split(rows, false);

    file->count = groups->starts[groups->count];
    file->sources = cli_allocate(file->count, sizeof *file->sources);
    for (size_t i = 0; i < file->count; i++) {
        double *values = cli_allocate(count, sizeof *values);
        for (size_t k = 0; k < count; k++)
            values[k] = columns[k]->numbers[groups->rows[i]];
        const struct case_source named = name_source(rows, groups->rows[i]);
        file->sources[i] = (struct case_source){named.region, named.strata, count, order, values};
    }
    free(headings);
    free(columns);
}

static int compare_sources(const void *left, const void *right) {
    return strcmp(((const struct case_source *)left)->region,
                  ((const struct case_source *)right)->region);
}

struct case_file case_file_read(const char *path, const struct case_columns *given,
                                bool allow_silence) {
    struct case_rows rows = {.table = table_open(path)};
    struct case_file file = {.path = rows.table->path,
                             .layout = case_layout_find(rows.table, given)};
    (file.layout.by_date ? read_by_date : read_by_row)(&rows, &file, allow_silence);
    file.strata = rows.groups.keys + rows.region_keys;
    file.strata_count = rows.groups.key_count - rows.region_keys;
    qsort(file.sources, file.count, sizeof *file.sources, compare_sources);
    return file;
}

struct series case_file_counts(const struct case_file *file, const struct case_source *source,
                               double as_of) {
    const uint32_t *row = source->rows;
    const uint32_t *end = row + source->count;
    while (file->as_of && row < end && file->as_of[*row] > as_of)
        row++;
    while (file->as_of && row < end && file->as_of[end[-1]] > as_of)
        end--;
    if (row == end)
        return (struct series){0};
    const double start = file->dates[*row];
    const double step = file->step;
    const size_t length = (size_t)steps_between(start, step, file->dates[end[-1]]) + 1;
    double *counts = cli_resize(NULL, length, sizeof *counts);
    for (size_t i = 0; i < length; i++)
        counts[i] = COUNT_ABSENT;
    for (; row < end; row++) {
        if (file->as_of && file->as_of[*row] > as_of)
            continue;
        const double date = file->dates[*row];
        double *count =
            counts + (size_t)(step == 1 ? date - start : steps_between(start, step, date));
        const bool adds = file->layout.columns.line_list && *count != COUNT_ABSENT;
        *count = (adds ? *count : 0) + (source->values ? source->values[*row] : 1);
    }
    return (struct series){start, step, length, 1, counts};
}
