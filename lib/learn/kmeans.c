/* Hamerly's (2010) bounds spare most rows the search for their nearest centre. */
#include "learn/kmeans.h"

#include "num/simd.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 300, WORTH_THREADS = 5000, LANES = 8 };

/* A row's distance from its own centre is at most `upper`, and from any other at least `lower`. */
struct bounds {
    double upper, lower;
};

struct attempt {
    const struct rows *rows;
    const double *weights;
    size_t clusters, padded;
    double *centers;  /* coordinate by coordinate, `padded` of each, so that they fill vectors */
    struct rows sums; /* of each cluster's weighted rows */
    double *masses, *moves, *distances; /* per cluster */
    struct bounds *bounds;
    uint32_t *cluster_of;
};

static bool attempt_create(const struct rows *rows, const double *weights, size_t clusters,
                           struct attempt *attempt) {
    const size_t padded = (clusters / LANES + 1) * LANES;
    double *numbers = calloc(padded * (2 * rows->width + 3), sizeof *numbers);
    *attempt = (struct attempt){rows,
                                weights,
                                clusters,
                                padded,
                                numbers,
                                .bounds = calloc(rows->count + 1, sizeof(struct bounds)),
                                .cluster_of = calloc(rows->count + 1, sizeof(uint32_t))};
    if (!numbers || !attempt->bounds || !attempt->cluster_of)
        return false;
    attempt->sums = (struct rows){clusters, rows->width, numbers + padded * rows->width};
    attempt->masses = numbers + 2 * padded * rows->width;
    attempt->moves = attempt->masses + padded;
    attempt->distances = attempt->moves + padded;
    return true;
}

static void attempt_free(struct attempt *attempt) {
    free(attempt->centers);
    free(attempt->bounds);
    free(attempt->cluster_of);
}

/* Enters a row in a cluster's sums, or with a sign of -1 takes it out. */
KERNEL void count_row(const struct attempt *attempt, size_t row, uint32_t cluster, double sign) {
    const double weight = sign * attempt->weights[row];
    attempt->masses[cluster] += weight;
    simd_add_scaled(rows_at(&attempt->sums, cluster), weight, rows_at(attempt->rows, row),
                    attempt->rows->width);
}

/* A row drawn in proportion to weight times `upper`, or the count of rows if all those are 0. */
static size_t draw_row(const struct attempt *attempt, struct random *random) {
    const size_t count = attempt->rows->count;
    double left = 0;
    for (size_t row = 0; row < count; row++)
        left += attempt->weights[row] * attempt->bounds[row].upper;
    if (left == 0)
        return count;
    left *= random_uniform(random);
    size_t pick = 0;
    while (pick + 1 < count && (left -= attempt->weights[pick] * attempt->bounds[pick].upper) >= 0)
        pick++;
    return pick;
}

/* Draws each centre by its squared distance from those before it, and gives each row its nearest.
 */
static void seed_centers(struct attempt *attempt, struct random *random) {
    const struct rows *rows = attempt->rows;
    for (size_t row = 0; row < rows->count; row++)
        attempt->bounds[row].upper = 1;
    for (uint32_t cluster = 0; cluster < attempt->clusters; cluster++) {
        const size_t pick = draw_row(attempt, random);
        if (pick == rows->count) {
            attempt->clusters = cluster;
            break;
        }
        for (size_t k = 0; k < rows->width; k++)
            attempt->centers[k * attempt->padded + cluster] = rows_at(rows, pick)[k];
        for (size_t row = 0; row < rows->count; row++) {
            const double distance =
                squared_distance(rows_at(rows, row), rows_at(rows, pick), rows->width);
            if (cluster == 0 || distance < attempt->bounds[row].upper) {
                attempt->bounds[row].upper = distance;
                attempt->cluster_of[row] = cluster;
            }
        }
    }
    for (size_t row = 0; row < rows->count; row++) {
        attempt->bounds[row].upper = INFINITY;
        count_row(attempt, row, attempt->cluster_of[row], 1);
    }
}

/* Moves each centre to the mean of its rows, if it has any. Returns how much that lowers the
 * inertia. */
static double move_centers(const struct attempt *attempt) {
    double gain = 0;
    for (size_t cluster = 0; cluster < attempt->clusters; cluster++) {
        double squares = 0;
        for (size_t k = 0; k < attempt->rows->width && attempt->masses[cluster] > 0; k++) {
            double *center = &attempt->centers[k * attempt->padded + cluster];
            const double mean = rows_at(&attempt->sums, cluster)[k] / attempt->masses[cluster];
            squares += (mean - *center) * (mean - *center);
            *center = mean;
        }
        attempt->moves[cluster] = sqrt(squares);
        gain += attempt->masses[cluster] * squares;
    }
    return gain;
}

/* Writes the squared distances of a row from all centres. */
KERNEL void measure_row(const struct attempt *attempt, size_t row) {
    const double *values = rows_at(attempt->rows, row);
    for (size_t first = 0; first < attempt->clusters; first += LANES) {
        four_doubles sums[2] = {{0}};
        for (size_t k = 0; k < attempt->rows->width; k++)
            for (size_t half = 0; half < 2; half++) {
                const double *centers = attempt->centers + k * attempt->padded + first + 4 * half;
                const four_doubles gaps = *(const four_doubles *)centers - values[k];
                sums[half] += gaps * gaps;
            }
        *(four_doubles *)(attempt->distances + first) = sums[0];
        *(four_doubles *)(attempt->distances + first + 4) = sums[1];
    }
}

/* Gives a row its nearest centre, and returns how much that lowers the inertia. */
KERNEL double reassign(const struct attempt *attempt, size_t row) {
    measure_row(attempt, row);
    const double *distances = attempt->distances;
    const uint32_t own = attempt->cluster_of[row];
    const double before = distances[own];
    attempt->distances[own] = INFINITY;
    double rival = INFINITY;
#pragma omp simd reduction(min : rival)
    for (size_t cluster = 0; cluster < attempt->clusters; cluster++)
        rival = distances[cluster] < rival ? distances[cluster] : rival;
    if (before <= rival) {
        attempt->bounds[row] = (struct bounds){sqrt(before), sqrt(rival)};
        return 0;
    }
    uint32_t nearest = 0;
    while (distances[nearest] != rival)
        nearest++;
    attempt->bounds[row] = (struct bounds){sqrt(rival), sqrt(rival)};
    attempt->cluster_of[row] = nearest;
    count_row(attempt, row, own, -1);
    count_row(attempt, row, nearest, 1);
    return attempt->weights[row] * (before - rival);
}

VECTORIZED static double reassign_rows(const struct attempt *attempt) {
    double longest = 0;
    for (size_t cluster = 0; cluster < attempt->clusters; cluster++)
        longest = fmax(longest, attempt->moves[cluster]);
    double gain = 0;
    for (size_t row = 0; row < attempt->rows->count; row++) {
        struct bounds *bounds = &attempt->bounds[row];
        bounds->upper += attempt->moves[attempt->cluster_of[row]];
        bounds->lower -= longest;
        if (bounds->upper > bounds->lower)
            gain += reassign(attempt, row);
    }
    return gain;
}

/* The weighted sum of the rows' squared distances from their centres. */
static double find_inertia(const struct attempt *attempt) {
    double inertia = 0;
    for (size_t row = 0; row < attempt->rows->count; row++) {
        const double *center = attempt->centers + attempt->cluster_of[row];
        double squares = 0;
        for (size_t k = 0; k < attempt->rows->width; k++) {
            const double gap = rows_at(attempt->rows, row)[k] - center[k * attempt->padded];
            squares += gap * gap;
        }
        inertia += attempt->weights[row] * squares;
    }
    return inertia;
}

/* Returns the final inertia. */
static double settle(const struct attempt *attempt) {
    double inertia = find_inertia(attempt);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double moved = move_centers(attempt);
        const double reassigned = reassign_rows(attempt);
        if (reassigned == 0 || moved + reassigned <= 1e-6 * inertia)
            break;
        inertia -= moved + reassigned;
    }
    return find_inertia(attempt);
}

/* `moves` is no longer needed, and holds the new names. */
static void name_by_appearance(const struct attempt *attempt, uint32_t *cluster_of) {
    double *names = memset(attempt->moves, 0, attempt->clusters * sizeof *names);
    for (uint32_t row = 0, seen = 0; row < attempt->rows->count; row++) {
        if (names[attempt->cluster_of[row]] == 0)
            names[attempt->cluster_of[row]] = ++seen;
        cluster_of[row] = (uint32_t)names[attempt->cluster_of[row]] - 1;
    }
}

enum status kmeans_cluster(const struct rows *rows, const double *weights, size_t clusters,
                           size_t restarts, struct random *random, uint32_t *cluster_of) {
    clusters = clusters < rows->count ? clusters : rows->count;
    const uint64_t seed = random_bits(random);
    double best = INFINITY;
    size_t winner = SIZE_MAX;
    bool ready = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ready) if (rows->count * clusters > WORTH_THREADS)
    for (size_t restart = 0; restart < restarts; restart++) {
        struct attempt attempt;
        ready = attempt_create(rows, weights, clusters, &attempt) && ready;
        if (ready) {
            struct random own = random_stream(seed, "k-means", "", restart);
            seed_centers(&attempt, &own);
            const double inertia = settle(&attempt);
#pragma omp critical(kmeans_cluster)
            if (inertia < best || (inertia == best && restart < winner)) {
                best = inertia;
                winner = restart;
                name_by_appearance(&attempt, cluster_of);
            }
        }
        attempt_free(&attempt);
    }
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
