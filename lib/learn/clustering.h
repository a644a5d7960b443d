/* The hybrid method of Mimar and Ghoshal (2021): t-SNE, then k-means on the map. */
#pragma once

#include "learn/tsne.h"

enum metric { METRIC_EUCLIDEAN, METRIC_COSINE };
enum cluster_space { CLUSTER_ON_MAP, CLUSTER_ON_ROWS };

struct clustering_settings {
    double noise; /* deviation of what is added to every value */
    bool standardize;
    size_t components; /* principal axes to keep, or 0 for the columns as they are */
    enum metric metric;
    struct tsne_settings tsne;
    enum cluster_space space;
    size_t clusters, restarts;
    bool wants_silhouette;
};

/* Equal rows are embedded once and clustered by their number, so they share a point and a cluster.
 * If all rows are equal, no noise is added to them. */
struct clustering {
    uint32_t *point_of;   /* each row's point */
    struct rows map;      /* two columns per point; no values with CLUSTER_ON_ROWS */
    uint32_t *cluster_of; /* per point */
    double perplexity;    /* as used: at most (points - 1) / 3 */
    double divergence, silhouette;
};

/* It overwrites `rows`. */
enum status clustering_create(struct rows rows, const struct clustering_settings *settings,
                              struct random *random, struct clustering *clustering);
void clustering_free(struct clustering *clustering);
