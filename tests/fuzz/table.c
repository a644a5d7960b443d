/* Any table, as a series and as published counts. */
#include "../../tools/cases/case_series.h"
#include "harness.h"
#include "schema/series_table.h"

void fuzz(const char *path, const char *text, size_t size) {
    (void)text;
    if (size % 2) {
        struct series_table series =
            series_table_read(table_open(path), &(struct series_columns){0});
        series_table_bridge(&series);
        return;
    }
    const struct case_columns columns = {.kind = (enum count_kind)(size / 2 % 3),
                                         .wide = size % 14 == 0};
    struct case_file file = case_file_read(path, &columns);
    case_series_clean(&file, &(struct case_rules){NEGATIVE_SPREAD, .total = "sum"});
}
