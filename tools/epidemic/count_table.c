#include "count_table.h"

#include "schema/population_table.h"
#include "table/date.h"
#include "table/number.h"

#include <stdlib.h>

static void choose_columns(struct count_table *counts, const struct count_request *request) {
    static const char *const usual[] = {"S,susceptible", "I,infected,infectious",
                                        "R,recovered,removed", "new,cases,new_cases,incidence"};
    static const char *const options[] = {"--susceptible", "--infected", "--recovered", "--new"};
    const char *const *names = request->names;
    const bool named = names[0] || names[1] || names[2] || names[3];
    bool found = false;
    for (size_t k = 0; k < SIR_COLUMNS; k++) {
        const char *name = named ? names[k] : table_first_of(counts->table, usual[k]);
        /* New cases only repeat what S says. */
        if (!name || (!named && k == SIR_NEW && counts->columns[SIR_SUSCEPTIBLE] &&
                      request->weights.count < SIR_COLUMNS))
            continue;
        struct column *column = table_column(counts->table, name, COLUMN_NUMBER, options[k]);
        column->refuses_codes = true;
        counts->columns[k] = column;
        found = true;
    }
    if (!found)
        table_fail_header(counts->table, "no column S, I, R, new or cases; name one with "
                                         "--susceptible, --infected, --recovered or --new");
}

static void choose_weights(struct count_table *counts, const struct sweep *given) {
    size_t present = 0;
    for (size_t k = 0; k < SIR_COLUMNS; k++)
        present += counts->columns[k] != NULL;
    if (given->count > SIR_COLUMNS || (given->count && given->count < 3 && given->count != present))
        cli_misuse("--weights: give one for each of S, I and R, or for each of the %zu in use",
                   present);
    double total = 0;
    for (size_t k = 0, used = 0; k < SIR_COLUMNS; k++) {
        if (!counts->columns[k])
            continue;
        const size_t place = given->count == present ? used++ : k;
        counts->weights[k] = place < given->count               ? given->values[place]
                             : k == SIR_INFECTED && present > 1 ? 2
                                                                : 1;
        total += counts->weights[k];
    }
    if (total == 0)
        cli_misuse("--weights: every column of the table has weight 0");
}

static double given_time(const struct count_table *counts, const char *option, const char *text,
                         double otherwise) {
    return text && counts->table->rows > 0 ? time_option(option, text, counts->clock.is_date)
                                           : otherwise;
}

static double *read_populations(const struct groups *groups, const char *path) {
    const bool are_regions = groups->key_count > 0 && list_has("region", groups->keys[0]->name);
    double *populations = population_table_match(path, groups, are_regions);
    for (size_t group = 0; group < groups->count; group++)
        if (!(populations[group] > 0))
            cli_fail("%s: no population%s%s", path, groups_describe(groups, group),
                     isnan(populations[group]) ? "" : " that is above 0");
    return populations;
}

/* The first that a row of the group gives or, if `averages` and they differ, their mean; or NaN. */
static double own_population(const struct count_table *counts, size_t group,
                             const struct column *const *parts, size_t part_count, bool averages) {
    double first = NAN;
    double sum = 0;
    double rows = 0;
    for (size_t i = 0; i < groups_size(&counts->groups, group); i++) {
        double total = 0;
        for (size_t k = 0; k < part_count; k++)
            total += parts[k]->numbers[groups_rows(&counts->groups, group)[i]];
        if (isnan(total))
            continue;
        first = isnan(first) ? total : first;
        sum += total;
        rows++;
        counts->sums_vary[group] |= averages && fabs(total - first) > 1e-9 * first;
    }
    return counts->sums_vary[group] ? sum / rows : first;
}

/* The columns whose sum is the population; their count is 0 if the table does not say. */
static size_t population_parts(const struct count_table *counts, const struct column **parts) {
    static const char *const names[] = {"S", "I", "R"};
    struct table *table = counts->table;
    if (table_find(table, "population") != NO_FIELD) {
        parts[0] = table_column(table, "population", COLUMN_COUNT, NULL);
        return 1;
    }
    for (size_t k = 0; k < SIR_NEW; k++) {
        if (!counts->columns[k] && table_find(table, names[k]) == NO_FIELD)
            table_fail_header(table, "without all of S, I and R, give --population");
        parts[k] = counts->columns[k] ? counts->columns[k]
                                      : table_column(table, names[k], COLUMN_NUMBER, NULL);
    }
    return SIR_NEW;
}

/* Noise and corrections may carry S and R past the population, and a few counts far past it. */
static void check_counts(const struct count_table *counts, size_t group) {
    const double population = counts->populations[group];
    const size_t size = groups_size(&counts->groups, group);
    for (size_t k = 0; k < SIR_COLUMNS; k++) {
        const struct column *column = counts->columns[k];
        const double most = (k == SIR_SUSCEPTIBLE || k == SIR_RECOVERED ? 2 : 1) * population;
        for (size_t i = 0, above = 0; column && i < size; i++) {
            const uint32_t row = groups_rows(&counts->groups, group)[i];
            const double count = fabs(column->numbers[row]);
            if (count > 5 * most || (count > most && ++above > size / 5))
                table_fail(counts->table, row, column, "%g does not fit in a population of %g",
                           column->numbers[row], population);
        }
    }
}

/* Needs the rows in order of time. */
static void refuse_running_totals(const struct count_table *counts) {
    const struct groups *groups = &counts->groups;
    const struct column *cases = counts->columns[SIR_NEW];
    struct series *items = cli_allocate(groups->count, sizeof *items);
    double *values = cli_allocate(counts->table->rows, sizeof *values);
    for (size_t i = 0; i < counts->table->rows; i++)
        values[i] = cases->numbers[groups->rows[i]];
    for (size_t group = 0; group < groups->count; group++)
        items[group] = (struct series){.length = groups_size(groups, group),
                                       .width = 1,
                                       .values = values + groups->starts[group]};
    running_totals_refuse(counts->table, cases->name, items, groups->count);
    free(values);
    free(items);
}

struct count_table count_table_read(const char *path, const struct count_request *request) {
    struct table *table = table_open(path);
    running_totals_refuse_layout(table);
    struct count_table counts = {.table = table, .time = roles_time(table, request->time)};
    choose_columns(&counts, request);
    choose_weights(&counts, &request->weights);
    const struct column *parts[SIR_NEW];
    const char *given = request->population;
    const size_t part_count = given ? 0 : population_parts(&counts, parts);
    double population = NAN;
    const bool is_file =
        given && number_parse(given, strlen(given), false, &population) == NUMBER_INVALID;
    if (given && !is_file && !(population > 0))
        cli_misuse("--population: '%s' is not above 0", given);
    counts.groups = groups_choose(table, request->by, SERIES_KEYS);
    table_read(table);
    groups_form(&counts.groups, table);

    counts.clock = (struct clock){.name = "time"};
    if (counts.time) {
        counts.gaps = time_axis_sort(table, &counts.groups, counts.time, REPEAT_ADVICE);
        counts.clock = (struct clock){.name = counts.time->name,
                                      .is_date = counts.time->is_date,
                                      .has_hours = counts.time->keeps_clock};
    }
    counts.from = given_time(&counts, "from", request->from, -INFINITY);
    counts.to = given_time(&counts, "to", request->to, INFINITY);
    counts.start_time = given_time(&counts, "start-time", request->start_time, NAN);
    if (counts.from > counts.to)
        cli_misuse("--to is before --from");
    counts.populations = is_file ? read_populations(&counts.groups, given)
                                 : cli_allocate(counts.groups.count, sizeof *counts.populations);
    counts.sums_vary = cli_allocate(counts.groups.count, sizeof *counts.sums_vary);
    for (size_t group = 0; group < counts.groups.count; group++) {
        if (!is_file)
            counts.populations[group] =
                given ? population
                      : own_population(&counts, group, parts, part_count,
                                       request->averages_population && part_count > 1);
        if (!(counts.populations[group] > 0))
            table_fail(table, *groups_rows(&counts.groups, group), NULL,
                       "no row%s gives a population above 0; give --population",
                       groups_describe(&counts.groups, group));
    }
    if (counts.columns[SIR_NEW])
        refuse_running_totals(&counts);
    for (size_t group = 0; group < counts.groups.count; group++)
        check_counts(&counts, group);
    return counts;
}

/* Sets the time of each row, and when its new cases began by either reading. */
static void place_rows(const struct count_table *counts, size_t group, struct sir_row *rows) {
    const uint32_t *sources = groups_rows(&counts->groups, group);
    const size_t count = groups_size(&counts->groups, group);
    for (size_t i = 0; i < count; i++)
        rows[i].time = counts->time ? counts->time->numbers[sources[i]] : (double)(i + 1);
    struct series grid = {.start = rows->time, .step = 1};
    if (counts->time && count > 1)
        grid.step = time_axis_step(&counts->groups, group, counts->time, counts->gaps[group]);
    bool is_even = true;
    for (size_t i = 1; i < count; i++) {
        ptrdiff_t place = 0;
        is_even = is_even && series_row_at(&grid, rows[i].time, &place);
        const bool follows_gap = rows[i].time - rows[i - 1].time > 1.5 * grid.step;
        rows[i].since = rows[i - 1].time;
        rows[i].step_start = follows_gap ? series_time(&grid, (size_t)place - 1) : rows[i].since;
    }
    rows->since = rows->step_start =
        is_even ? steps_after(grid.start, grid.step, -1) : 2 * rows->time - rows[1].time;
    for (size_t i = 1; i < count && !is_even; i++)
        rows[i].step_start = rows[i].since;
}

struct sir_row *count_table_rows(const struct count_table *counts, size_t group, size_t *length,
                                 size_t *blank) {
    const uint32_t *sources = groups_rows(&counts->groups, group);
    const size_t count = groups_size(&counts->groups, group);
    struct sir_row *rows = cli_allocate(count, sizeof *rows);
    place_rows(counts, group, rows);
    *length = *blank = 0;
    for (size_t i = 0; i < count && rows[i].time <= counts->to; i++) {
        struct sir_row *row = &rows[*length];
        *row = rows[i];
        bool has_count = false;
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            row->counts[k] = counts->columns[k] ? counts->columns[k]->numbers[sources[i]] : NAN;
            has_count = has_count || !isnan(row->counts[k]);
        }
        ++*(has_count ? length : blank);
    }
    return rows;
}
