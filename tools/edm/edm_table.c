#include "edm_table.h"

#include "num/standardize.h"
#include "num/stats.h"
#include "table/number.h"

#include <stdlib.h>
#include <strings.h>

static size_t parse_row(const char *text, const char *whole, const char *option) {
    double row;
    if (number_parse(text, strlen(text), false, &row) <= NUMBER_MISSING || row < 1 || row > 4e9 ||
        row != floor(row))
        cli_misuse("%s: '%s' is not a list of rows from 1, such as 1:100,201:300", option, whole);
    return (size_t)row - 1;
}

static struct ranges parse_ranges(const char *text, const char *option) {
    const struct list list = list_split(text, ',');
    const struct ranges ranges = {
        list.count, list.count ? cli_allocate(list.count, sizeof(struct range)) : NULL};
    for (size_t i = 0; i < list.count; i++) {
        char *colon = strchr(list.items[i], ':');
        if (colon)
            *colon = '\0';
        ranges.items[i].first = parse_row(list.items[i], text, option);
        ranges.items[i].last = parse_row(colon ? colon + 1 : list.items[i], text, option);
        if (ranges.items[i].last < ranges.items[i].first)
            cli_misuse("%s: a range of '%s' ends before it starts", option, text);
    }
    return ranges;
}

static void add_column(struct edm_table *data, struct column *column) {
    data->names[data->width] = column->name;
    data->columns[data->width++] = column;
}

struct edm_table edm_table_open(const char *path, const struct edm_options *options) {
    struct table *table = table_open(path);
    struct edm_table data = {.table = table,
                             .names = cli_allocate(table->width, sizeof(char *)),
                             .columns = cli_allocate(table->width, sizeof(struct column *))};
    const char *time = options->time ? options->time : table_first_of(table, TIME_NAMES);
    if (time && (options->time || !list_has(options->by, time)))
        data.time = table_column(table, time, COLUMN_TEXT, "--time");
    const char *replicate = options->replicate ? options->replicate
                            : list_has(options->by, "replicate")
                                ? NULL
                                : table_first_of(table, "replicate");
    if (replicate && strcasecmp(replicate, "none") != 0)
        data.replicate = table_column(table, replicate, COLUMN_LABEL, "--replicate");
    const struct variables variables = roles_variables(table, options->columns, options->by);
    for (size_t k = 0; k < variables.count; k++)
        add_column(&data, variables.columns[k]);
    data.variables = data.width;
    data.named = cli_allocate(table->width, sizeof(bool));
    memset(data.named, options->columns != NULL, data.variables);
    return data;
}

size_t edm_table_pick_one(struct edm_table *data, const char *name, const char *option) {
    const size_t field = table_find(data->table, name);
    size_t column = 0;
    while (column < data->width && data->columns[column]->field != field)
        column++;
    if (column == data->width)
        add_column(data, table_column(data->table, name, COLUMN_NUMBER, option));
    data->named[column] = true;
    return column;
}

struct picks edm_table_pick(struct edm_table *data, const char *names, const char *option) {
    const struct list list = list_split(names, ',');
    const struct picks picks = {list.count, cli_allocate(list.count, sizeof(size_t))};
    for (size_t i = 0; i < list.count; i++) {
        picks.items[i] = edm_table_pick_one(data, list.items[i], option);
        for (size_t k = 0; k < i; k++)
            if (picks.items[k] == picks.items[i])
                cli_misuse("%s: '%s' is named twice", option, list.items[i]);
    }
    return picks;
}

/* Brings each replicate's rows together. */
static void join_replicates(const struct edm_table *data, struct edm_group *group) {
    struct layout *layout = &group->problem.layout;
    const size_t count = layout->rows;
    double *labels = cli_allocate(count, sizeof *labels);
    uint32_t *numbers = cli_allocate(count, sizeof *numbers);
    uint32_t *rows = cli_allocate(count, sizeof *rows);
    uint32_t *replicates = cli_allocate(count, sizeof *replicates);
    size_t stacked = 0;
    size_t *first_seen = cli_allocate(data->replicate->labels->count, sizeof *first_seen);
    for (size_t i = 0; i < count; i++) {
        size_t *place = &first_seen[data->replicate->ids[group->rows[i]]];
        *place = *place ? *place : ++stacked;
        labels[i] = (double)*place;
        numbers[i] = (uint32_t)i;
    }
    rows_sort(numbers, count, labels);
    for (size_t i = 0; i < count; i++) {
        rows[i] = group->rows[numbers[i]];
        replicates[i] = data->replicate->ids[rows[i]];
    }
    *layout = (struct layout){count, replicates, numbers};
    group->rows = rows;
    free(labels);
    free(first_seen);
}

static void fill_group(const struct edm_table *data, bool standardized, struct edm_group *group) {
    const size_t count = group->problem.layout.rows;
    group->raw = cli_allocate(data->width, sizeof *group->raw);
    group->columns = cli_allocate(data->width, sizeof *group->columns);
    for (size_t k = 0; k < data->width; k++) {
        group->raw[k] = data->columns[k]->numbers;
        if (data->groups.count > 1 || data->replicate) {
            double *values = cli_resize(NULL, count, sizeof *values);
            for (size_t i = 0; i < count; i++)
                values[i] = data->columns[k]->numbers[group->rows[i]];
            group->raw[k] = values;
        }
        group->columns[k] = group->raw[k];
        if (standardized) {
            double *values = cli_resize(NULL, count, sizeof *values);
            standardize(memcpy(values, group->raw[k], count * sizeof *values), count, 1, count);
            group->columns[k] = values;
        }
    }
}

static bool varies_at_all(const struct edm_table *data, size_t column) {
    return data->table->rows == 0 || stats_vary(data->columns[column]->numbers, data->table->rows);
}

static _Noreturn void refuse_constant(const struct edm_table *data, size_t column) {
    if (data->table->rows == 1)
        cli_fail("%s: one row is too small a library", data->table->path);
    cli_fail("%s: column '%s' is constant or empty, so it has no dynamics to work on",
             data->table->path, data->names[column]);
}

/* Squared distances must neither overflow nor vanish. */
static void check_scale(const struct edm_table *data, size_t column) {
    const double *values = data->columns[column]->numbers;
    size_t largest = 0;
    for (size_t row = 1; row < data->table->rows; row++)
        largest =
            fabs(values[row]) > fabs(values[largest]) || isnan(values[largest]) ? row : largest;
    if (data->table->rows &&
        (fabs(values[largest]) > 1e100 || (fabs(values[largest]) < 1e-100 && values[largest] != 0)))
        table_fail(data->table, largest, data->columns[column],
                   "the largest value, %g, must be within 1e-100 and 1e100; rescale the column",
                   values[largest]);
}

void edm_table_read(struct edm_table *data, const struct edm_options *options) {
    struct problem problem = {.library = parse_ranges(options->library, "--library"),
                              .predict = parse_ranges(options->predict, "--predict"),
                              .exclusion = options->exclusion,
                              .neighbors = options->neighbors == UNSET ? 0 : options->neighbors};
    data->groups = groups_choose(data->table, options->by, SERIES_KEYS);
    table_read(data->table);
    groups_form(&data->groups, data->table);
    for (size_t k = 0; k < data->width; k++) {
        if (data->named[k] && !varies_at_all(data, k))
            refuse_constant(data, k);
        check_scale(data, k);
    }
    data->items = cli_allocate(data->groups.count, sizeof *data->items);
    for (size_t i = 0; i < data->groups.count; i++) {
        problem.layout.rows = groups_size(&data->groups, i);
        data->items[i] = (struct edm_group){problem, groups_rows(&data->groups, i), NULL, NULL};
        if (data->replicate)
            join_replicates(data, &data->items[i]);
        fill_group(data, options->standardize, &data->items[i]);
    }
}

struct picks edm_table_varying(const struct edm_table *data) {
    struct picks picks = {0, cli_allocate(data->variables, sizeof(size_t))};
    size_t constant = 0;
    for (size_t k = data->variables; k-- > 0;)
        constant = varies_at_all(data, k) ? constant : k;
    for (size_t k = 0; k < data->variables; k++)
        if (varies_at_all(data, k))
            picks.items[picks.count++] = k;
    if (picks.count == 0)
        refuse_constant(data, 0);
    const size_t left_out = data->variables - picks.count;
    if (left_out)
        cli_note("left out %zu constant or empty column%s, such as '%s'", left_out,
                 plural(left_out), data->names[constant]);
    return picks;
}

bool edm_omit(struct edm_omissions *omissions, size_t group, char *reason) {
    if (!reason)
        return false;
    if (omissions->count++ == 0)
        *omissions = (struct edm_omissions){1, group, reason};
    else
        free(reason);
    return true;
}

void edm_report_omissions(const struct edm_table *data, const struct edm_omissions *omissions,
                          size_t results) {
    if (omissions->count == 0)
        return;
    if (results == 0)
        cli_fail("%s: %s", data->table->path, omissions->reason);
    cli_note("left out %zu result%s; for the first%s, %s", omissions->count,
             plural(omissions->count), groups_describe(&data->groups, omissions->group),
             omissions->reason);
}
