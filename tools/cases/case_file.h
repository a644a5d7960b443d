/* Reads a published file of counts, in any of its three shapes, into series as reported. */
#pragma once

#include "case_layout.h"
#include "num/series.h"

/* One region's counts, or one of the rows that add up to them. */
struct case_part {
    const char *region;
    bool starts_blank;    /* it has rows before its first count */
    struct series counts; /* trimmed; NaN where nothing was reported */
};

struct case_file {
    const char *path;
    struct case_layout layout;
    double first_date;
    size_t count;
    struct case_part *parts; /* sorted by region */
};

struct case_file case_file_read(const char *path, const struct case_columns *given);
