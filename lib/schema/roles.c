#include "schema/roles.h"

#include "cli/list.h"

struct column *roles_time(struct table *table, const char *name) {
    if (name && list_has("none", name) && table_find(table, name) == NO_FIELD)
        return NULL;
    name = name ? name : table_first_of(table, TIME_NAMES);
    return name ? table_column(table, name, COLUMN_TIME, "--time") : NULL;
}

/* A column without a name is the row index that pandas and R write. */
static bool is_variable(const struct table *table, size_t field, const char *keys) {
    const char *name = table->names[field];
    return *name && !table_is_taken(table, field) && !list_has(keys, name) &&
           !list_has(TIME_NAMES "," SERIES_KEYS ",origin,bin,replicate,phi,label", name) &&
           table_is_numeric(table, field);
}

struct variables roles_variables(struct table *table, const char *names, const char *keys) {
    const struct list list = list_split(names, ',');
    struct variables variables = {
        .columns = cli_allocate(list.count + table->width, sizeof *variables.columns)};
    for (size_t i = 0; i < list.count; i++) {
        struct column *column = table_column(table, list.items[i], COLUMN_NUMBER, "--columns");
        for (size_t k = 0; k < i; k++)
            if (variables.columns[k]->field == column->field)
                cli_misuse("--columns: '%s' is named twice", list.items[i]);
        variables.columns[variables.count++] = column;
    }
    for (size_t field = 0; field < table->width && !names; field++)
        if (is_variable(table, field, keys))
            variables.columns[variables.count++] = table_column_at(table, field, COLUMN_NUMBER);
    if (variables.count == 0)
        table_fail_header(table, "no column of numbers to work on (--columns names them)");
    return variables;
}
