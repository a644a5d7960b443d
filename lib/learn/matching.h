/* How well a clustering agrees with known classes. */
#pragma once

#include "num/status.h"

#include <stddef.h>
#include <stdint.h>

struct agreement {
    double accuracy;          /* share of rows that are right under the best one-to-one matching */
    double balanced_accuracy; /* mean over the classes of that share, under its own best matching */
    double majority;          /* share of the largest class */
};

#define NO_CLUSTER UINT32_MAX

/* Each row has a class below `classes`, and a cluster below `clusters` or NO_CLUSTER. No class is
 * empty. It holds classes x clusters numbers. */
enum status matching_agreement(const uint32_t *class_of, const uint32_t *cluster_of, size_t rows,
                               size_t classes, size_t clusters, struct agreement *agreement);
