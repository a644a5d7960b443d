/* The parts of the learning methods against plain references. */
#include "../check.h"
#include "learn/activation.h"
#include "learn/adam.h"
#include "learn/affinity.h"
#include "learn/dense.h"
#include "learn/kmeans.h"
#include "learn/matching.h"
#include "learn/repulsion.h"
#include "learn/silhouette.h"

static struct rows any_rows(struct random *random, size_t count, size_t width) {
    struct rows rows = {count, width, calloc(count * width, sizeof(double))};
    for (size_t i = 0; i < count * width; i++)
        rows.values[i] = random_normal(random) * (double)(1 + i % width);
    rows_center(&rows);
    return rows;
}

static void activations_are_accurate(void) {
    for (int i = -4000; i <= 4000; i++) {
        const float x = (float)i * fabsf((float)i) / 1e5F;
        CHECK_NEAR(activation_tanh(x), tanh((double)x), 3e-7);
        CHECK_NEAR(activation_sigmoid(x), 1 / (1 + exp(-(double)x)), 3e-7);
    }
}

/* The loss is half the squared output, whose gradient is the output itself. */
static void dense_gradients_match_differences(struct random *random) {
    size_t count = 0;
    const struct dense layer = dense_add(3, 2, &count);
    struct adam adam;
    CHECK(adam_create(count, &adam) == STATUS_OK);
    dense_randomize(&layer, adam.parameters, random);
    float input[6] = {1, -2, 0.5F, 0, 3, 1};
    float output[4];
    float input_gradient[6];
    dense_forward(&layer, adam.parameters, input, 2, output);
    dense_backward(&layer, adam.parameters, input, output, 2, adam.gradients, input_gradient);
    for (size_t i = 0; i < count + 6; i++) {
        float *value = i < count ? &adam.parameters[i] : &input[i - count];
        const float kept = *value;
        double slope = 0;
        for (int side = -1; side <= 1; side += 2) {
            *value = kept + 0.25F * (float)side;
            dense_forward(&layer, adam.parameters, input, 2, output);
            for (size_t k = 0; k < 4; k++)
                slope += side * (double)output[k] * output[k];
        }
        *value = kept;
        CHECK_NEAR(i < count ? adam.gradients[i] : input_gradient[i - count], slope, 1e-4);
    }
    /* Adam's first step has the length of its rate. */
    const float expected = adam.parameters[0] - copysignf(0.01F, adam.gradients[0]);
    adam_step(&adam, 0.01);
    CHECK_NEAR(adam.parameters[0], expected, 1e-6);
    adam_free(&adam);
}

static void shortlists_hold_the_nearest(struct random *random, size_t count, size_t wanted) {
    struct rows rows = any_rows(random, count, 7);
    uint32_t *neighbors = calloc(count * wanted, sizeof *neighbors);
    CHECK(shortlist_neighbors(&rows, wanted, neighbors, NULL, 0) == STATUS_OK);
    for (size_t row = 0; row < count; row += 7) {
        double radius = 0;
        for (size_t k = 0; k < wanted; k++) {
            CHECK(neighbors[row * wanted + k] != row);
            radius = fmax(radius, squared_distance(rows_at(&rows, row),
                                                   rows_at(&rows, neighbors[row * wanted + k]), 7));
        }
        size_t nearer = 0;
        for (size_t other = 0; other < count; other++)
            nearer +=
                squared_distance(rows_at(&rows, row), rows_at(&rows, other), 7) < radius - 1e-5;
        CHECK(nearer <= wanted);
    }
    free(neighbors);
    free(rows.values);
}

/* On a circle all rows are alike, so the symmetric weights are each row's own. */
static void affinities_have_their_perplexity(void) {
    double values[200][2];
    for (size_t i = 0; i < 200; i++) {
        values[i][0] = cos((double)i * M_PI / 100);
        values[i][1] = sin((double)i * M_PI / 100);
    }
    struct affinities joint;
    CHECK(affinities_create(&(struct rows){200, 2, *values}, 10, NULL, 0, &joint) == STATUS_OK);
    double entropy = 0;
    for (size_t k = 0; k < joint.starts[200]; k++)
        entropy -= joint.weights[k] > 0 ? joint.weights[k] * log(200.0 * joint.weights[k]) : 0;
    CHECK_NEAR(exp(entropy), 10, 1e-3);
    affinities_free(&joint);
}

static void repulsion_matches_all_pairs(struct random *random, size_t count, float angle,
                                        double tolerance) {
    struct place *places = calloc(2 * count, sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[i] = (struct place){(float)(20 * random_normal(random)), (float)(i % 3 * 30)};
    struct repulsion tree;
    CHECK(repulsion_create(count, &tree) == STATUS_OK);
    repulsion_sort(&tree, places);
    repulsion_fit(&tree, places);
    double total = 0;
    for (size_t leaf = 0; leaf < tree.leaves; leaf++)
        total += repulsion_of_leaf(&tree, leaf, angle, places + count);
    double exact_total = -(double)count;
    double sizes[2] = {0};
    for (size_t i = 0; i < count; i++) {
        double force = 0;
        for (size_t j = 0; j < count; j++) {
            const double x = places[i].x - places[j].x;
            const double y = places[i].y - places[j].y;
            exact_total += 1 / (1 + x * x + y * y);
            force += x / (1 + x * x + y * y) / (1 + x * x + y * y);
        }
        sizes[0] += fabs(force - places[count + i].x);
        sizes[1] += fabs(force);
    }
    CHECK_NEAR(total / exact_total, 1, tolerance);
    CHECK_NEAR(sizes[0] / sizes[1], 0, tolerance);
    repulsion_free(&tree);
    free(places);
}

/* Keeping all axes is a rotation, whichever side of the matrix is longer. */
static void principal_axes_keep_distances(struct random *random, size_t count, size_t width) {
    struct rows rows = any_rows(random, count, width);
    struct rows scores;
    CHECK(rows_principal(&rows, width, &scores) == STATUS_OK);
    double squares[2] = {0};
    for (size_t row = 0; row < count; row++) {
        CHECK_NEAR(squared_distance(scores.values, rows_at(&scores, row), width),
                   squared_distance(rows.values, rows_at(&rows, row), width), 1e-9);
        for (size_t k = 0; k < 2; k++)
            squares[k] += rows_at(&scores, row)[k] * rows_at(&scores, row)[k];
    }
    CHECK(squares[0] > squares[1]);
    free(rows.values);
    free(scores.values);
}

static void kmeans_counts_weights(struct random *random) {
    const struct rows line = {4, 1, (double[]){0, 4, 9, 10}};
    uint32_t clusters[4];
    CHECK(kmeans_cluster(&line, (double[]){1, 1, 1, 1}, 2, 10, random, clusters) == STATUS_OK);
    CHECK(clusters[0] == 0 && clusters[1] == 0 && clusters[2] == 1 && clusters[3] == 1);
    double silhouette;
    CHECK(silhouette_mean(&line, (double[]){1, 1, 1, 1}, clusters, 2, &silhouette) == STATUS_OK);
    CHECK_NEAR(silhouette, (5.5 / 9.5 + 1.5 / 5.5 + 6 / 7.0 + 7 / 8.0) / 4, 1e-14);
    CHECK(kmeans_cluster(&line, (double[]){100, 100, 1, 1}, 2, 10, random, clusters) == STATUS_OK);
    CHECK(clusters[1] == 1);
}

static double best_by_search(const double *counts, size_t classes, size_t clusters, unsigned used) {
    if (classes == 0)
        return 0;
    double best = best_by_search(counts + clusters, classes - 1, clusters, used);
    for (size_t k = 0; k < clusters; k++)
        if (!(used >> k & 1))
            best = fmax(best, counts[k] + best_by_search(counts + clusters, classes - 1, clusters,
                                                         used | 1U << k));
    return best;
}

static void matchings_are_the_best(struct random *random) {
    for (int round = 0; round < 300; round++) {
        const size_t classes = 1 + random_below(random, 5);
        const size_t clusters = 1 + random_below(random, 5);
        double counts[25] = {0};
        uint32_t class_of[250];
        uint32_t cluster_of[250];
        for (uint32_t row = 0; row < 50 * classes; row++) {
            const uint32_t cluster = (uint32_t)random_below(random, clusters + 1);
            class_of[row] = row / 50;
            cluster_of[row] = cluster < clusters ? cluster : NO_CLUSTER;
            if (cluster < clusters)
                counts[row / 50 * clusters + cluster]++;
        }
        struct agreement agreement;
        CHECK(matching_agreement(class_of, cluster_of, 50 * classes, classes, clusters,
                                 &agreement) == STATUS_OK);
        CHECK_NEAR(agreement.accuracy * 50 * (double)classes,
                   best_by_search(counts, classes, clusters, 0), 1e-9);
        CHECK_NEAR(agreement.balanced_accuracy, agreement.accuracy, 1e-12);
    }
}

/* Lloyd's fixed point: no row is nearer to another cluster's mean than to its own. */
static void kmeans_settles(struct random *random, size_t width, size_t clusters) {
    enum { ROWS = 300 };
    static double values[ROWS * 9];
    double weights[ROWS];
    uint32_t cluster_of[ROWS];
    const struct rows rows = {ROWS, width, values};
    for (size_t i = 0; i < ROWS * width; i++)
        values[i] = random_normal(random);
    for (size_t row = 0; row < ROWS; row++)
        weights[row] = (double)(1 + random_below(random, 3));
    CHECK(kmeans_cluster(&rows, weights, clusters, 3, random, cluster_of) == STATUS_OK);
    double means[20][9] = {{0}};
    double masses[20] = {0};
    for (size_t row = 0; row < ROWS; row++)
        masses[cluster_of[row]] += weights[row];
    for (size_t i = 0; i < ROWS * width; i++)
        means[cluster_of[i / width]][i % width] +=
            weights[i / width] * values[i] / masses[cluster_of[i / width]];
    for (size_t row = 0; row < ROWS; row++)
        for (size_t other = 0; other < clusters; other++)
            CHECK(squared_distance(rows_at(&rows, row), means[cluster_of[row]], width) <=
                  squared_distance(rows_at(&rows, row), means[other], width) + 1e-12);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    activations_are_accurate();
    dense_gradients_match_differences(&random);
    shortlists_hold_the_nearest(&random, 5, 4);
    shortlists_hold_the_nearest(&random, 1300, 30);
    affinities_have_their_perplexity();
    repulsion_matches_all_pairs(&random, 77, 0, 1e-5);
    repulsion_matches_all_pairs(&random, 2000, 0.7F, 0.05);
    principal_axes_keep_distances(&random, 30, 5);
    principal_axes_keep_distances(&random, 5, 30);
    kmeans_counts_weights(&random);
    for (size_t width = 1; width <= 9; width += 4)
        for (size_t clusters = 1; clusters < 20; clusters += 1 + clusters / 3)
            kmeans_settles(&random, width, clusters);
    matchings_are_the_best(&random);
}
