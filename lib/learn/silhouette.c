#include "learn/silhouette.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 2000, WORTH_THREADS = 500 };

/* `masses` are the clusters' weights, and `sums` is a zero for each. */
static double silhouette_of(const struct rows *rows, size_t row, const double *weights,
                            const uint32_t *cluster_of, size_t clusters, const double *masses,
                            double *sums) {
    for (size_t other = 0; other < rows->count; other++)
        sums[cluster_of[other]] +=
            weights[other] *
            sqrt(squared_distance(rows_at(rows, row), rows_at(rows, other), rows->width));
    const uint32_t own = cluster_of[row];
    const double within = sums[own] / (masses[own] - 1);
    double nearest = NAN;
    for (size_t k = 0; k < clusters; k++)
        nearest = k == own ? nearest : fmin(nearest, sums[k] / masses[k]);
    const bool alone = masses[own] == 1 && !isnan(nearest);
    return alone ? 0 : (nearest - within) / fmax(nearest, within);
}

enum status silhouette_mean(const struct rows *rows, const double *weights,
                            const uint32_t *cluster_of, size_t clusters, double *silhouette) {
    double *masses = calloc(clusters, sizeof *masses);
    if (!masses)
        return STATUS_NO_MEMORY;
    for (size_t row = 0; row < rows->count; row++)
        masses[cluster_of[row]] += weights[row];
    const size_t sampled = rows->count < MOST_ROWS ? rows->count : MOST_ROWS;
    double each[MOST_ROWS] = {0};
    bool ready = true;
#pragma omp parallel for reduction(&& : ready) if (rows->count > WORTH_THREADS)
    for (size_t i = 0; i < sampled; i++) {
        double *sums = calloc(clusters, sizeof *sums);
        ready = ready && sums;
        if (sums)
            each[i] = silhouette_of(rows, i * rows->count / sampled, weights, cluster_of, clusters,
                                    masses, sums);
        free(sums);
    }
    double total = 0;
    double total_weight = 0;
    for (size_t i = 0; i < sampled; i++) {
        total += weights[i * rows->count / sampled] * each[i];
        total_weight += weights[i * rows->count / sampled];
    }
    *silhouette = total / total_weight;
    free(masses);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
