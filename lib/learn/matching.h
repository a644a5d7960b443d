/* How well a clustering agrees with known classes. */
#pragma once

#include "num/status.h"

#include <stddef.h>

struct agreement {
    double accuracy;          /* share of rows that are right under the best one-to-one matching */
    double balanced_accuracy; /* mean over the classes of that share, under its own best matching */
    double majority;          /* share of the largest class */
};

/* `counts` has a row per class and a column per cluster, and `sizes` the rows of each class, which
 * may include some that are in no cluster. */
enum status matching_agreement(const double *counts, const double *sizes, size_t classes,
                               size_t clusters, struct agreement *agreement);
