/* What can be settled only when a whole column has been read. */
#include "table/date.h"
#include "table/number.h"
#include "table/reader.h"

#include <math.h>
#include <stdlib.h>

static void convert_dates(const struct table *table, struct column *column) {
    const char **texts = labels_texts(column->labels);
    int32_t *days = cli_allocate(column->labels->count, sizeof *days);
    bool *missing = cli_allocate(column->labels->count, sizeof *missing);
    for (uint32_t id = 0; id < column->labels->count && column->may_be_missing; id++) {
        double value;
        missing[id] = number_parse(texts[id], strlen(texts[id]), false, &value) == NUMBER_MISSING;
        texts[id] = missing[id] ? "1970-01-01" : texts[id]; /* reads the same in every order */
    }
    size_t culprit;
    const char *complaint = date_parse_all(texts, column->labels->count, days, &culprit);
    if (complaint) {
        size_t row = 0;
        while (row + 1 < table->rows && column->ids[row] != culprit)
            row++;
        table_fail(table, row, column, "'%.60s' %s%s", texts[culprit], complaint,
                   column->type == COLUMN_TIME && culprit == 0 && !date_is(texts[0])
                       ? " or a number"
                       : "");
    }
    double *times = cli_allocate(column->labels->count, sizeof *times);
    for (uint32_t id = 0; id < column->labels->count; id++)
        times[id] =
            missing[id] ? NAN : days[id] + (column->keeps_clock ? date_clock(texts[id]) : 0);
    column->numbers = cli_resize(column->numbers, table->rows, sizeof(double));
#pragma omp parallel for if (table_is_long(table))
    for (size_t row = 0; row < table->rows; row++)
        column->numbers[row] = times[column->ids[row]];
    free(times);
    free(missing);
    free(days);
    free(texts);
}

static void check_times(const struct table *table, const struct column *column) {
    for (size_t row = 0; row < table->rows; row++)
        if (isnan(column->numbers[row]))
            table_fail(table, row, column, "the time is missing");
}

/* Where every fraction looks like 1.234, the mark may separate thousands. Counts are then in doubt,
 * and so are the numbers of a semicolon file if they stand among whole ones. */
static void check_grouping(const struct table *table, const struct column *column) {
    if ((column->spellings.forms & (NUMBER_GROUPED | NUMBER_FRACTION)) != NUMBER_GROUPED)
        return;
    const bool semicolons = table->reader->sample.separator == ';';
    if (column->type == COLUMN_COUNT || (semicolons && (column->spellings.forms & NUMBER_WHOLE))) {
        const double value = column->numbers[column->spellings.first_grouped_row];
        table_fail(table, column->spellings.first_grouped_row, column,
                   "this could be %.3f or %.0f; remove the thousands separators, or write the "
                   "decimals with two or four digits",
                   value, value * 1000);
    }
}

void reader_finish_columns(struct table *table) {
    for (size_t i = 0; i < table->reader->column_count; i++) {
        struct column *column = table->reader->columns[i];
        if (column->is_date)
            convert_dates(table, column);
        else if (column->type == COLUMN_TIME && (column->spellings.forms & NUMBER_MISSING) &&
                 !column->may_be_missing)
            check_times(table, column);
        check_grouping(table, column);
    }
}
