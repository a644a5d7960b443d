/* Joins the strata of each region, so that no case counts twice. */
#pragma once

#include "case_file.h"
#include "cases/strata.h"

/* The counts of a region, or of one of its strata. */
struct case_part {
    const char *region;
    const char **strata;
    struct series counts;
};

/* Leaves one part per region, sorted, and returns how many. A stratum that is the total of the
 * others, by its name or by its counts, is taken in their place, and so is a range of ages that
 * holds others. The rest are summed if they are plainly parts of one count, and else refused. A
 * suppressed count becomes `suppressed` only once the totals are known. */
size_t case_parts_join(const struct case_file *file, struct case_part *parts, size_t count,
                       enum strata_rule rule, double suppressed);

/* Aligns these parts, and returns a new array of their series, which share their values. */
struct series *case_parts_align(struct case_part *parts, size_t count);
