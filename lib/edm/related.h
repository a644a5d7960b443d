/* A quick test of whether two columns have anything to do with each other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { RELATED_MOST_BINS = 6 };           /* on each side of the grid */
static const double RELATED_LEVEL = 0.01; /* of each of the two tests */

/* Whether two columns of ranks out of `highest` look related: by their correlation, or by a
 * chi-squared test on a grid, which also sees curved relations. `worth` is what a row counts for, 1
 * if rows are independent. */
bool ranks_look_related(const double *one, const double *other, size_t count, size_t highest,
                        double worth);
