/* Published counts, in each of their shapes. */
#include "../../tools/cases/case_regions.h"
#include "harness.h"

void fuzz(const char *path, const char *text, size_t size) {
    const bool line_list = size % 11 == 0;
    const struct case_columns columns = {.where = strstr(text, "type") ? "type=cases" : NULL,
                                         .kind =
                                             line_list ? COUNTS_NEW : (enum count_kind)(size % 3),
                                         .wide = !line_list && size % 7 == 0,
                                         .line_list = line_list,
                                         .per = line_list ? (enum period)(size % 3) : PER_UNSET};
    struct case_rules rules = {.absent = ABSENT_UNSET,
                               .blank = ABSENT_MISSING,
                               .negative = size % 2 ? NEGATIVE_SPREAD : NEGATIVE_ZERO,
                               .suppressed = NAN,
                               .total = "sum"};
    const struct case_file file = case_file_read(path, &columns, false);
    case_regions_clean(&file, &rules, INFINITY);
    if (file.vintage_count > 0)
        case_regions_clean(&file, &rules, *file.vintages);
}
