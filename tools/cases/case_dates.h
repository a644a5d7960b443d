/* The step of a case file, and the day by which each of its periods is dated. */
#pragma once

#include "case_layout.h"
#include "case_rows.h"

/* A new array of the distinct dates, rising. */
double *case_dates_distinct(const double *dates, const uint32_t *rows, size_t count, size_t *found);

/* Returns the step, and dates weeks by their last day. `dates` are the file's, `total` of them. */
double case_dates_settle(const char *path, const struct case_layout *layout,
                         const struct groups *regions, double *dates, size_t total,
                         bool allow_silence);

/* Moves each date of a line list to the last day of its week, or the first of its month. */
void case_dates_round(const struct case_rows *rows, enum period per);
