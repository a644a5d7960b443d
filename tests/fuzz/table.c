/* Any table: as a series, as the input of EDM, and as features. */
#include "../../tools/edm/edm_table.h"
#include "../../tools/learn/feature_table.h"
#include "harness.h"
#include "schema/series_table.h"

void fuzz(const char *path, const char *text, size_t size) {
    (void)text;
    if (size % 3 == 0) {
        struct series_table series =
            series_table_read(table_open(path), &(struct series_columns){0});
        series_table_bridge(&series);
    } else if (size % 3 == 1) {
        const struct edm_options options = {.neighbors = UNSET, .unordered = size % 2};
        struct edm_table data = edm_table_open(path, &options);
        edm_table_read(&data, &options);
    } else {
        const struct feature_columns columns = {.values = size % 2 ? NULL : "1:2,*,-x*"};
        struct feature_table samples = feature_table_choose(table_open(path), &columns);
        feature_table_read(&samples);
    }
}
