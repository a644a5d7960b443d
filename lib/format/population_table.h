/* Tables of the population of each region. */
#pragma once

#include "format/series_table.h"

/* A new array: the population of each group of a series with one key. The regions are in whichever
 * column has most of their names. Having none of them is an error; a few that are missing get NaN,
 * and a note. */
double *population_table_match(const char *path, const struct series_table *series);
