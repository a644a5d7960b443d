/* From a file's counts as reported to new cases per region, telling the user what was changed. */
#pragma once

#include "case_file.h"
#include "cases/clean.h"
#include "cases/totals.h"

enum absent_rule { ABSENT_UNSET = -1, ABSENT_ZERO, ABSENT_MISSING };

struct case_rules {
    enum count_kind kind;
    enum absent_rule absent, blank;
    enum negative_rule negative;
    double suppressed; /* the value of a mark or a code, or NaN */
    const char *total; /* the name of a region to add as the sum of all, or NULL */
};

/* A count that is not as a plain reading gives it. */
struct case_change {
    size_t row;
    enum repair repair;
    double reported;
};

struct case_region {
    const char *name;
    struct series cases;
    size_t change_count;
    struct case_change *changes; /* in order of row */
};

struct case_regions {
    size_t count;
    struct case_region *items; /* sorted by name */
};

/* Cleans the file as it stood on a date. It fills in what the rules leave open, so that other
 * vintages are read alike. */
struct case_regions case_regions_clean(const struct case_file *file, struct case_rules *rules,
                                       double as_of);
void case_regions_free(struct case_regions *regions);
