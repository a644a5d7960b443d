/* k-means on weighted rows. */
#pragma once

#include "learn/rows.h"
#include "num/random.h"

/* Lloyd's iteration from k-means++ starts (Arthur and Vassilvitskii 2007); the tightest of
 * `restarts` wins. Clusters are numbered from 0 in order of first appearance. There are fewer than
 * `clusters` if there are fewer distinct rows. */
enum status kmeans_cluster(const struct rows *rows, const double *weights, size_t clusters,
                           size_t restarts, struct random *random, uint32_t *cluster_of);
