#include "schema/roles.h"

#include "cli/options.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { NAMES_SHOWN = 8, FEWEST_SUMMED = 5 };

static bool has_role(const struct table *table, size_t field, const char *keys) {
    const char *name = table->names[field];
    return table_is_taken(table, field) || list_has(keys, name) || strcmp(name, "t") == 0 ||
           list_has(TIME_NAMES "," SERIES_KEYS ",origin,bin,replicate,phi,label", name);
}

/* A first column that goes 0, 1, 2 or 1, 2, 3 is an id, whatever it is called. */
static bool numbers_rows(const struct table *table, size_t field) {
    const long first = strtol(table_peek(table, 0, field), NULL, 10);
    return field == 0 && table->width > 1 && (first == 0 || first == 1) &&
           strtod(table_peek(table, 1, field), NULL) == (double)first + 1 &&
           roles_counter_direction(table, field) > 0;
}

static bool is_variable(const struct table *table, size_t field, const char *keys) {
    return !has_role(table, field, keys) && !roles_is_id(table->names[field]) &&
           !list_has("node", table->names[field]) && table_is_numeric(table, field) &&
           !numbers_rows(table, field) &&
           (strlen(table_peek(table, 0, field)) < strlen("20200301") ||
            !table_holds_dates(table, field));
}

/* A column by its name, or else by its place from 1. */
static size_t find_end(const struct table *table, const char *name) {
    const size_t field = table_find(table, name);
    const size_t place = name[strspn(name, "0123456789")] ? 0 : strtoul(name, NULL, 10);
    return field != NO_FIELD ? field : place > 0 && place <= table->width ? place - 1 : NO_FIELD;
}

struct choice {
    size_t *fields, count;
    bool *chosen; /* by field */
};

static void choose(struct choice *choice, size_t field, bool wanted) {
    if (wanted && !choice->chosen[field])
        choice->fields[choice->count++] = field;
    if (!wanted && choice->chosen[field]) {
        size_t kept = 0;
        for (size_t i = 0; i < choice->count; i++)
            if (choice->fields[i] != field)
                choice->fields[kept++] = choice->fields[i];
        choice->count = kept;
    }
    choice->chosen[field] = wanted;
}

static void choose_matches(const struct table *table, const char *pattern, const char *keys,
                           bool wanted, struct choice *choice) {
    size_t matches = 0;
    for (size_t field = 0; field < table->width; field++)
        if (fnmatch(pattern, table->names[field], FNM_CASEFOLD) == 0 &&
            (!wanted || is_variable(table, field, keys))) {
            choose(choice, field, wanted);
            matches++;
        }
    if (matches == 0 && strcmp(pattern, "*") != 0)
        table_fail_header(table, "no column '%s' (--columns names another)", pattern);
}

static void choose_item(const struct table *table, char *item, bool first, const char *keys,
                        struct choice *choice) {
    const bool wanted = !*item || !strchr("-!", *item) || table_find(table, item) != NO_FIELD;
    if (!wanted && first)
        choose_matches(table, "*", keys, true, choice);
    item += !wanted;
    const size_t field = table_find(table, item);
    char *colon = strchr(item, ':');
    if (field != NO_FIELD) {
        if (wanted && choice->chosen[field])
            cli_misuse("--columns: '%s' is named twice", item);
        choose(choice, field, wanted);
    } else if (colon) {
        *colon = '\0';
        const size_t from = find_end(table, item);
        const size_t to = colon[1] ? find_end(table, colon + 1) : table->width - 1;
        if (from == NO_FIELD || to == NO_FIELD || to < from)
            table_fail_header(table, "--columns: '%s:%s' is no range of columns", item, colon + 1);
        for (size_t between = from; between <= to; between++)
            choose(choice, between, wanted && !table_is_taken(table, between));
    } else {
        choose_matches(table, item, keys, wanted, choice);
    }
}

char *variables_describe(const struct variables *variables) {
    const char *names[NAMES_SHOWN];
    const size_t shown = variables->count < NAMES_SHOWN ? variables->count : NAMES_SHOWN;
    for (size_t k = 0; k < shown; k++)
        names[k] = variables->columns[k + 1 < shown ? k : variables->count - 1]->name;
    if (shown < variables->count)
        names[shown - 2] = "...";
    return cli_format("%zu column%s: %s", variables->count, plural(variables->count),
                      list_join(names, shown, ", "));
}

static void note_choice(const struct table *table, const char *keys, struct variables *variables) {
    size_t left_out = 0;
    const char *example = NULL;
    for (size_t field = table->width; field-- > 0;)
        if (!has_role(table, field, keys) && !roles_is_row_index(table->names[field])) {
            example = table->names[field];
            left_out++;
        }
    variables->noted = left_out > 0;
    if (left_out > 0)
        cli_note("took %s; left out '%s'%s; --columns names others", variables_describe(variables),
                 example, left_out > 1 ? cli_format(" and %zu more", left_out - 1) : "");
}

struct variables roles_variables_or(struct table *table, const char *names, const char *usual,
                                    const char *keys) {
    const bool is_usual = !names && usual && table_find(table, usual) != NO_FIELD;
    const struct list list = list_split(is_usual ? usual : names, ',');
    struct choice choice = {cli_allocate(table->width, sizeof(size_t)), 0,
                            cli_allocate(table->width, sizeof(bool))};
    if (!names && !is_usual)
        choose_matches(table, "*", keys, true, &choice);
    for (size_t i = 0; i < list.count; i++)
        choose_item(table, list.items[i], i == 0, keys, &choice);
    if (choice.count == 0)
        table_fail_header(table, "no column of numbers to work on (--columns names them)");
    struct variables variables = {choice.count,
                                  cli_allocate(choice.count, sizeof *variables.columns), false};
    for (size_t k = 0; k < choice.count; k++) {
        struct column *column = table_column_at(table, choice.fields[k], COLUMN_NUMBER);
        column->refuses_codes = true;
        variables.columns[k] = column;
    }
    /* A column that is named is written as it was asked for. */
    for (size_t i = 0; i < list.count; i++) {
        const size_t field = table_find(table, list.items[i]);
        for (size_t k = 0; k < choice.count; k++)
            if (choice.fields[k] == field)
                variables.columns[k]->name = list.items[i];
    }
    if (!names)
        note_choice(table, keys, &variables);
    free(choice.fields);
    free(choice.chosen);
    return variables;
}

struct variables roles_variables(struct table *table, const char *names, const char *keys) {
    return roles_variables_or(table, names, NULL, keys);
}

/* Totals may be rounded. Small whole numbers can add up by chance, so the row must also stand out.
 */
static bool is_sum_of_others(const struct table *table, const struct variables *variables,
                             size_t row) {
    bool stands_out = false;
    for (size_t k = 0; k < variables->count; k++) {
        const double *values = variables->columns[k]->numbers;
        double sum = 0;
        double largest = 0;
        for (size_t other = 0; other < table->rows; other++)
            if (other != row && !isnan(values[other])) {
                sum += values[other];
                largest = fabs(values[other]) > largest ? fabs(values[other]) : largest;
            }
        if (fabs(values[row] - sum) > 1e-3 * (fabs(sum) + largest))
            return false;
        stands_out |= fabs(values[row]) > 2.5 * largest;
    }
    return stands_out;
}

void variables_refuse_totals(const struct table *table, const struct variables *variables) {
    for (size_t row = 0; row < table->rows && table->rows > FEWEST_SUMMED; row += table->rows - 1)
        if (is_sum_of_others(table, variables, row))
            table_fail(table, row, NULL,
                       "this is the sum of the other rows, so it is a row of totals, not of data; "
                       "remove it");
}
