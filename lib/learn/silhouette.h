/* How well a clustering separates its rows. */
#pragma once

#include "learn/rows.h"

/* The mean silhouette (Rousseeuw 1987) of rows that each stand for `weights` equal ones, over at
 * most 2,000 evenly spread rows. NaN for a single cluster. */
enum status silhouette_mean(const struct rows *rows, const double *weights,
                            const uint32_t *cluster_of, size_t clusters, double *silhouette);
