/* Tables of the population of each region, or of other groups. */
#pragma once

#include "table/groups.h"

/* A new array: the population of each group, or NaN where the file has none. Keys are matched by
 * the columns of the same names. A single key of regions takes whichever column has most of its
 * labels; runs must not, since any numbering would fit them. Without such columns one population
 * serves all. Giving a group two, or a negative one, is an error. */
double *population_table_match(const char *path, const struct groups *groups, bool are_regions);
