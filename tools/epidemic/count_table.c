#include "count_table.h"

#include "schema/population_table.h"
#include "table/date.h"
#include "table/number.h"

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
        counts->columns[k] = table_column(counts->table, name, COLUMN_NUMBER, options[k]);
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

/* The first that a row of the group gives, or NaN. */
static double own_population(const struct count_table *counts, size_t group,
                             const struct column *const *parts, size_t part_count) {
    double total = NAN;
    for (size_t i = 0; i < groups_size(&counts->groups, group) && isnan(total); i++) {
        total = 0;
        for (size_t k = 0; k < part_count; k++)
            total += parts[k]->numbers[groups_rows(&counts->groups, group)[i]];
    }
    return total;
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

static void check_counts(const struct count_table *counts, size_t group) {
    const double population = counts->populations[group];
    for (size_t k = 0; k < SIR_COLUMNS; k++) {
        const struct column *column = counts->columns[k];
        for (size_t i = 0; column && i < groups_size(&counts->groups, group); i++) {
            const uint32_t row = groups_rows(&counts->groups, group)[i];
            /* Noise and corrections may carry a count somewhat past its bounds. */
            if (fabs(column->numbers[row]) >
                (k == SIR_SUSCEPTIBLE || k == SIR_RECOVERED ? 2 : 1) * population)
                table_fail(counts->table, row, column, "%g does not fit in a population of %g",
                           column->numbers[row], population);
        }
    }
}

struct count_table count_table_read(const char *path, const struct count_request *request) {
    struct table *table = table_open(path);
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

    counts.clock = counts.time ? (struct clock){counts.time->name, counts.time->is_date, false}
                               : (struct clock){.name = "time"};
    counts.from = given_time(&counts, "from", request->from, -INFINITY);
    counts.to = given_time(&counts, "to", request->to, INFINITY);
    counts.start_time = given_time(&counts, "start-time", request->start_time, NAN);
    if (counts.from > counts.to)
        cli_misuse("--to is before --from");
    counts.populations = is_file ? read_populations(&counts.groups, given)
                                 : cli_allocate(counts.groups.count, sizeof *counts.populations);
    for (size_t group = 0; group < counts.groups.count; group++) {
        if (counts.time)
            series_sort_rows(table, &counts.groups, group, counts.time,
                             "name the columns that tell such rows apart with --by");
        if (!is_file)
            counts.populations[group] =
                given ? population : own_population(&counts, group, parts, part_count);
        if (!(counts.populations[group] > 0))
            table_fail(table, *groups_rows(&counts.groups, group), NULL,
                       "no row%s gives a population above 0; give --population",
                       groups_describe(&counts.groups, group));
        check_counts(&counts, group);
    }
    return counts;
}

struct sir_row *count_table_rows(const struct count_table *counts, size_t group, size_t *length) {
    const uint32_t *sources = groups_rows(&counts->groups, group);
    const size_t count = groups_size(&counts->groups, group);
    struct sir_row *rows = cli_resize(NULL, count, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        rows[i].time = counts->time ? counts->time->numbers[sources[i]] : (double)(i + 1);
        rows[i].since = i > 0 ? rows[i - 1].time : rows[i].time - 1;
        for (size_t k = 0; k < SIR_COLUMNS; k++)
            rows[i].counts[k] = counts->columns[k] ? counts->columns[k]->numbers[sources[i]] : NAN;
    }
    if (count > 1)
        rows[0].since = 2 * rows[0].time - rows[1].time;
    *length = count;
    while (*length > 0 && rows[*length - 1].time > counts->to)
        --*length;
    return rows;
}
