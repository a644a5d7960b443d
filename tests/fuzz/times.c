/* Calendar times under each kind of header. Whatever is taken for a series must hold all its rows,
 * at rising times that lead back to those rows. */
#include "harness.h"
#include "schema/series_table.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz(const char *path, const char *text, size_t size) {
    static const char *const headers[] = {"date",      "week",        "month",
                                          "year,week", "year,month",  "year,month,day",
                                          "date,time", "year,quarter"};
    const bool has_returns = strchr(text, '\r'); /* those rows have other counts */
    FILE *file = fopen(path, "w");
    fprintf(file, "cases,%s\n1,", headers[size ? (unsigned char)*text % 8 : 0]);
    for (text += *text != '\0'; *text; text++)
        fprintf(file, *text == '\n' ? "%c1," : "%c", *text);
    fclose(file);
    const struct series_table table =
        series_table_read(table_open(path), &(struct series_columns){0});
    if (strcmp(table.names[0], "cases") != 0) /* the text made a header of its own */
        return;
    size_t observed = 0;
    for (size_t row = 0; table.groups.count == 1 && row < table.items->length; row++) {
        const double time = series_time(table.items, row);
        ptrdiff_t place;
        observed += series_is_observed(table.items, row);
        if (table.clock.is_date &&
            (!series_row_at(table.items, time, &place) || (size_t)place != row))
            abort();
    }
    if (table.groups.count == 1 && !has_returns && observed != table.table->rows)
        abort();
}
