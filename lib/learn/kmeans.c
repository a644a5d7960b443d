#include "learn/kmeans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 300, SILHOUETTE_ROWS = 2000, WORTH_THREADS = 200000 };

struct attempt {
    const struct rows *rows;
    const double *weights;
    struct rows centers;
    double *masses, *distances;
    uint32_t *cluster_of;
};

/* Draws each centre in proportion to weight times squared distance from those before it. */
static void seed_centers(struct attempt *attempt, size_t clusters, struct random *random) {
    const struct rows *rows = attempt->rows;
    for (size_t row = 0; row < rows->count; row++)
        attempt->distances[row] = 1;
    for (attempt->centers.count = 0; attempt->centers.count < clusters; attempt->centers.count++) {
        double total = 0;
        for (size_t row = 0; row < rows->count; row++)
            total += attempt->weights[row] * attempt->distances[row];
        if (total == 0)
            return;
        size_t pick = 0;
        double left = total * random_uniform(random);
        for (; pick + 1 < rows->count; pick++) {
            left -= attempt->weights[pick] * attempt->distances[pick];
            if (left < 0)
                break;
        }
        memcpy(rows_at(&attempt->centers, attempt->centers.count), rows_at(rows, pick),
               rows->width * sizeof(double));
        for (size_t row = 0; row < rows->count; row++) {
            const double distance =
                squared_distance(rows_at(rows, row), rows_at(rows, pick), rows->width);
            if (attempt->centers.count == 0 || distance < attempt->distances[row])
                attempt->distances[row] = distance;
        }
    }
}

/* Gives each row its nearest centre, and returns the weighted sum of squared distances. */
static double assign(const struct attempt *attempt) {
    const struct rows *rows = attempt->rows;
#pragma omp parallel for if (rows->count * rows->width * attempt->centers.count > WORTH_THREADS)
    for (size_t row = 0; row < rows->count; row++) {
        double least = INFINITY;
        uint32_t nearest = 0;
        for (uint32_t k = 0; k < attempt->centers.count; k++) {
            const double distance =
                squared_distance(rows_at(rows, row), rows_at(&attempt->centers, k), rows->width);
            nearest = distance < least ? k : nearest;
            least = distance < least ? distance : least;
        }
        attempt->cluster_of[row] = nearest;
        attempt->distances[row] = least;
    }
    double inertia = 0;
    for (size_t row = 0; row < rows->count; row++)
        inertia += attempt->weights[row] * attempt->distances[row];
    return inertia;
}

/* A centre without rows stays where it is. */
static void move_centers(const struct attempt *attempt) {
    const struct rows *rows = attempt->rows;
    memset(attempt->masses, 0, attempt->centers.count * sizeof(double));
    for (size_t row = 0; row < rows->count; row++)
        attempt->masses[attempt->cluster_of[row]] += attempt->weights[row];
    for (size_t k = 0; k < attempt->centers.count; k++)
        if (attempt->masses[k] > 0)
            memset(rows_at(&attempt->centers, k), 0, rows->width * sizeof(double));
    for (size_t row = 0; row < rows->count; row++) {
        double *center = rows_at(&attempt->centers, attempt->cluster_of[row]);
        const double share = attempt->weights[row] / attempt->masses[attempt->cluster_of[row]];
        for (size_t k = 0; k < rows->width; k++)
            center[k] += share * rows_at(rows, row)[k];
    }
}

enum status kmeans_cluster(const struct rows *rows, const double *weights, size_t clusters,
                           size_t restarts, struct random *random, uint32_t *cluster_of) {
    clusters = clusters < rows->count ? clusters : rows->count;
    double *numbers = calloc(clusters * (rows->width + 1) + rows->count + 1, sizeof *numbers);
    uint32_t *labels = calloc(rows->count + clusters + 1, sizeof *labels);
    double best = INFINITY;
    for (size_t restart = 0; restart < restarts && numbers && labels; restart++) {
        struct attempt attempt = {rows,
                                  weights,
                                  {0, rows->width, numbers + clusters + rows->count},
                                  numbers,
                                  numbers + clusters,
                                  labels};
        seed_centers(&attempt, clusters, random);
        double inertia = assign(&attempt);
        double before = INFINITY;
        for (int round = 0; round < MOST_ROUNDS && inertia < before * (1 - 1e-6); round++) {
            before = inertia;
            move_centers(&attempt);
            inertia = assign(&attempt);
        }
        if (restart > 0 && inertia >= best)
            continue;
        best = inertia;
        uint32_t *renamed = memset(labels + rows->count, 0, clusters * sizeof *labels);
        for (uint32_t row = 0, seen = 0; row < rows->count; row++) {
            if (!renamed[labels[row]])
                renamed[labels[row]] = ++seen;
            cluster_of[row] = renamed[labels[row]] - 1;
        }
    }
    const bool ready = numbers && labels;
    free(numbers);
    free(labels);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

enum status kmeans_silhouette(const struct rows *rows, const double *weights,
                              const uint32_t *cluster_of, size_t clusters, double *silhouette) {
    double *masses = calloc(2 * clusters, sizeof *masses);
    if (!masses)
        return STATUS_NO_MEMORY;
    double *sums = masses + clusters;
    for (size_t row = 0; row < rows->count; row++)
        masses[cluster_of[row]] += weights[row];
    const size_t sampled = rows->count < SILHOUETTE_ROWS ? rows->count : SILHOUETTE_ROWS;
    double total = 0;
    double total_weight = 0;
    for (size_t i = 0; i < sampled; i++) {
        const size_t row = i * rows->count / sampled;
        memset(sums, 0, clusters * sizeof *sums);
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
        total += alone ? 0 : weights[row] * (nearest - within) / fmax(nearest, within);
        total_weight += weights[row];
    }
    *silhouette = total / total_weight;
    free(masses);
    return STATUS_OK;
}
