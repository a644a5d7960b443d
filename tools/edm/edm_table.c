#include "edm_table.h"

#include "num/standardize.h"
#include "num/stats.h"
#include "table/number.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_STEPS_PER_ROW = 16 };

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
    column->refuses_codes = true;
    data->names[data->width] = column->name;
    data->columns[data->width++] = column;
}

struct edm_table edm_table_open(const char *path, const struct edm_options *options) {
    struct table *table = table_open(path);
    struct edm_table data = {.table = table,
                             .names = cli_allocate(table->width, sizeof(char *)),
                             .columns = cli_allocate(table->width, sizeof(struct column *))};
    data.time = roles_series_time(table, options->time);
    const char *usual = table_first_of(table, REPLICATE_NAMES);
    const char *replicate = options->replicate                       ? options->replicate
                            : usual && !list_has(options->by, usual) ? usual
                                                                     : NULL;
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

/* A stretch is one replicate of one group. A group's stretches follow each other. */
struct stretches {
    struct groups groups;
    uint32_t *order;  /* by group, then by first appearance */
    size_t *starts;   /* of each group in `order`, and one more for the end */
    uint32_t *places; /* of each row of the table in its stretch */
    bool has_gaps;    /* absent times become rows */
};

static bool has_values(const struct edm_table *data, uint32_t row) {
    size_t k = 0;
    while (k < data->width && isnan(data->columns[k]->numbers[row]))
        k++;
    return k < data->width;
}

static struct stretches find_stretches(const struct edm_table *data, bool unordered) {
    const struct groups *groups = &data->groups;
    struct stretches found = {.groups.keys =
                                  cli_allocate(groups->key_count + 1, sizeof *groups->keys),
                              .starts = cli_allocate(groups->count + 1, sizeof *found.starts),
                              .places = cli_allocate(data->table->rows, sizeof *found.places)};
    for (; found.groups.key_count < groups->key_count; found.groups.key_count++)
        found.groups.keys[found.groups.key_count] = groups->keys[found.groups.key_count];
    if (data->replicate)
        found.groups.keys[found.groups.key_count++] = data->replicate;
    groups_form(&found.groups, data->table);
    uint32_t *owners = groups_match(&found.groups, data->table, groups, data->table);
    double *keys = cli_allocate(found.groups.count, sizeof *keys);
    found.order = cli_allocate(found.groups.count, sizeof *found.order);
    for (uint32_t i = 0; i < found.groups.count; i++) {
        found.order[i] = i;
        keys[i] = owners[i];
        found.starts[owners[i] + 1]++;
    }
    rows_sort(found.order, found.groups.count, keys);
    for (size_t group = 0; group < groups->count; group++)
        found.starts[group + 1] += found.starts[group];
    const char *advice = "name the column that tells such rows apart with --by, to treat them one "
                         "by one, or with --replicate, to pool them; or give --time none";
    if (data->time)
        free(time_axis_sort(data->table, &found.groups, data->time, unordered ? NULL : advice));
    found.has_gaps = data->time && !unordered;
    free(keys);
    free(owners);
    return found;
}

/* Appends a stretch's rows and times. Rows without values at its ends are left out, as absent ones
 * would be. Without `rows` it only counts. */
static size_t lay_stretch(const struct edm_table *data, const struct stretches *stretches,
                          uint32_t stretch, size_t length, uint32_t *rows, double *times,
                          uint32_t *replicates) {
    const uint32_t *own = groups_rows(&stretches->groups, stretch);
    size_t count = groups_size(&stretches->groups, stretch);
    for (; data->time && count > 1 && !has_values(data, *own); count--)
        own++;
    while (data->time && count > 1 && !has_values(data, own[count - 1]))
        count--;
    for (size_t i = 0; i < count; i++) {
        const bool placed = i > 0 && stretches->has_gaps;
        const size_t steps = placed ? stretches->places[own[i]] - stretches->places[own[i - 1]] : 1;
        for (size_t step = 1; step <= steps && rows; step++) {
            rows[length + step - 1] = step == steps ? own[i] : NO_LABEL;
            if (times)
                times[length + step - 1] = step == steps ? data->time->numbers[own[i]] : NAN;
            if (replicates)
                replicates[length + step - 1] = data->replicate->ids[own[i]];
        }
        length += steps;
    }
    return length;
}

/* NULL if the replicates are scattered over so long a time that they share no calendar. */
static const uint32_t *count_steps(const double *times, size_t count, double step) {
    double first = INFINITY, last = -INFINITY;
    for (size_t row = 0; row < count; row++) {
        first = fmin(first, times[row]);
        last = fmax(last, times[row]);
    }
    if (!(steps_between(first, step, last) < fmin(MOST_STEPS_PER_ROW * (double)count, 1e9)))
        return NULL;
    uint32_t *steps = cli_resize(NULL, count, sizeof *steps);
    for (size_t row = 0; row < count; row++)
        steps[row] = (uint32_t)lround(steps_between(first, step, times[row]));
    return steps;
}

static void lay_group(const struct edm_table *data, const struct stretches *stretches, size_t index,
                      struct edm_group *group) {
    const uint32_t *members = stretches->order + stretches->starts[index];
    const size_t count = stretches->starts[index + 1] - stretches->starts[index];
    group->step = stretches->has_gaps
                      ? time_axis_place_uneven(data->table, &stretches->groups, members, count,
                                               data->time, stretches->places)
                      : 1;
    size_t length = 0;
    for (size_t k = 0; k < count; k++)
        length = lay_stretch(data, stretches, members[k], length, NULL, NULL, NULL);
    uint32_t *rows = cli_resize(NULL, length, sizeof *rows);
    double *times = data->time ? cli_resize(NULL, length, sizeof *times) : NULL;
    uint32_t *replicates = data->replicate ? cli_resize(NULL, length, sizeof *replicates) : NULL;
    for (size_t k = 0, laid = 0; k < count; k++)
        laid = lay_stretch(data, stretches, members[k], laid, rows, times, replicates);
    for (size_t row = 1; row < length && times; row++)
        if (isnan(times[row]))
            times[row] = steps_after(times[row - 1], group->step, 1);
    /* Without a time, rows keep the numbers that they have among their group's in the file. */
    uint32_t *numbers = replicates && !times ? cli_resize(NULL, length, sizeof *numbers) : NULL;
    for (uint32_t i = 0; i < length && numbers; i++)
        stretches->places[groups_rows(&data->groups, index)[i]] = i;
    for (size_t i = 0; i < length && numbers; i++)
        numbers[i] = stretches->places[rows[i]];
    group->problem.layout = (struct layout){length, replicates, numbers,
                                            replicates && times && stretches->has_gaps
                                                ? count_steps(times, length, group->step)
                                                : NULL};
    group->rows = rows;
    group->times = times;
}

/* Returns how many rows are absent. */
static size_t fill_group(const struct edm_table *data, bool standardized, struct edm_group *group) {
    const size_t count = group->problem.layout.rows;
    size_t absent = 0;
    bool in_place = true;
    for (size_t i = 0; i < count; i++) {
        absent += group->rows[i] == NO_LABEL;
        in_place &= group->rows[i] == group->rows[0] + i;
    }
    group->raw = cli_allocate(data->width, sizeof *group->raw);
    group->columns = cli_allocate(data->width, sizeof *group->columns);
    for (size_t k = 0; k < data->width; k++) {
        group->raw[k] = data->columns[k]->numbers + group->rows[0];
        if (!in_place) {
            double *values = cli_resize(NULL, count, sizeof *values);
            for (size_t i = 0; i < count; i++)
                values[i] =
                    group->rows[i] == NO_LABEL ? NAN : data->columns[k]->numbers[group->rows[i]];
            group->raw[k] = values;
        }
        group->columns[k] = group->raw[k];
        if (standardized) {
            double *values = cli_resize(NULL, count, sizeof *values);
            standardize(memcpy(values, group->raw[k], count * sizeof *values), count, 1, count);
            group->columns[k] = values;
        }
    }
    return absent;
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
    if (!data->time)
        variables_refuse_totals(data->table,
                                &(struct variables){data->width, data->columns, false});
    data->items = cli_allocate(data->groups.count, sizeof *data->items);
    const struct stretches stretches = find_stretches(data, options->unordered);
    size_t absent = 0;
    size_t laid = 0;
    for (size_t i = 0; i < data->groups.count; i++) {
        data->items[i].problem = problem;
        lay_group(data, &stretches, i, &data->items[i]);
        absent += fill_group(data, options->standardize, &data->items[i]);
        laid += data->items[i].problem.layout.rows;
    }
    size_t missing = 0;
    for (size_t k = 0; k < data->width; k++)
        for (size_t row = 0; row < data->table->rows; row++)
            missing += isnan(data->columns[k]->numbers[row]) ? 1 : 0;
    if (missing > 0 && !options->unordered)
        cli_note("the table lacks %zu value%s; states that need one are left out", missing,
                 plural(missing));
    const size_t empty = data->table->rows + absent - laid;
    if (absent > 0)
        cli_note("took %zu absent time%s as missing rows", absent, plural(absent));
    if (empty > 0)
        cli_note("left out %zu row%s without values at the ends of the series", empty,
                 plural(empty));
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
