/* From a file's counts as reported to new cases per region, telling the user what was changed. */
#pragma once

#include "case_file.h"
#include "cases/clean.h"

struct case_rules {
    enum negative_rule negative;
    const char *only;  /* comma-separated regions, or NULL for all */
    const char *total; /* the name of a region to add as their sum, or NULL */
};

/* Afterwards the file has one part per region, sorted, and its counts are new cases. */
void case_series_clean(struct case_file *file, const struct case_rules *rules);
