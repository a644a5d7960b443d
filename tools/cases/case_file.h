/* Reads a published file of counts, in any of its shapes, into series as reported. */
#pragma once

#include "case_layout.h"
#include "case_rows.h"
#include "num/series.h"

/* Where the file has the counts of one region, or of one of its strata. */
struct case_source {
    const char *region;
    const char **strata; /* its label in each of the file's strata */
    size_t count;
    const uint32_t *rows; /* into `values` and the file's `dates`, in order of date and vintage */
    const double *values; /* NULL if each row is one case */
};

struct case_file {
    const char *path;
    struct case_layout layout;
    double step;
    const double *dates, *as_of; /* the second may be NULL */
    size_t strata_count;
    struct column **strata;
    size_t count;
    struct case_source *sources; /* sorted by region */
    size_t vintage_count;
    double *vintages; /* rising */
};

/* With `allow_silence`, a long run of dates without a row is not taken for a mistyped year. */
struct case_file case_file_read(const char *path, const struct case_columns *given,
                                bool allow_silence);

/* A source's counts from its first row to its last, as they stood on a date. The series owns its
 * values, which may be NaN, COUNT_SUPPRESSED or COUNT_ABSENT. Its length may be 0. */
struct series case_file_counts(const struct case_file *file, const struct case_source *source,
                               double as_of);
