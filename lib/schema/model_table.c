#include "schema/model_table.h"

#include "table/number.h"

#include <stdlib.h>
#include <strings.h>

static void check_name(const struct table *table, const struct column *column, size_t row,
                       const char *found, const char *format) {
    if (strcasecmp(found, format) == 0)
        return;
    const size_t family = strcspn(format, "/") + 1;
    const bool newer = strncasecmp(found, format, family) == 0 &&
                       strtol(found + family, NULL, 10) > strtol(format + family, NULL, 10);
    table_fail(table, row, column, "the model is '%.40s', but this tool reads '%s'%s", found,
               format, newer ? "; it needs a newer phasepipe" : "");
}

const struct column *model_format_column(struct table *table, const char *format) {
    if (table_find(table, "format") == NO_FIELD)
        table_fail_header(table, "not a table of %s models: it has no column 'format'", format);
    const struct column *column = table_column(table, "format", COLUMN_LABEL, NULL);
    const char *first = table_peek(table, 0, column->field);
    if (*first)
        check_name(table, column, 0, first, format);
    return column;
}

void model_check_format(const struct table *table, const struct column *column, size_t row,
                        const char *format) {
    check_name(table, column, row, labels_text(column->labels, column->ids[row]), format);
}

void model_read_vector(const struct table *table, const struct column *column, size_t row,
                       double *values, size_t count) {
    const char *text = column_text(column, row);
    size_t found = 0;
    for (bool more = true; more; found++) {
        const size_t size = (size_t)(strchrnul(text, ',') - text);
        double value;
        if (number_parse(text, size, false, &value) <= NUMBER_MISSING)
            table_fail(table, row, column, "the model is damaged: '%.*s' is not a number",
                       size < 40 ? (int)size : 40, text);
        if (found < count)
            values[found] = value;
        more = text[size] != '\0';
        text += size + 1;
    }
    if (found != count)
        table_fail(table, row, column, "the model is damaged: %zu number%s where %zu belong", found,
                   plural(found), count);
}

double model_read_number(const struct table *table, const struct column *column, size_t row,
                         double low, double high) {
    const double value = column->numbers[row];
    if (!(value >= low && value <= high))
        table_fail(table, row, column, "the model is damaged: %g is not between %g and %g", value,
                   low, high);
    return value;
}
