/* The numerical base against plain references and theory. */
#include "../check.h"
#include "num/blas.h"
#include "num/random.h"
#include "num/ranks.h"
#include "num/ridge.h"
#include "num/simd.h"
#include "num/sort.h"
#include "num/standardize.h"
#include "num/stats.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

/* Each bound is five standard errors. */
static void streams_have_their_moments(struct random *random) {
    enum { DRAWS = 100000 };
    static double values[3][DRAWS];
    for (size_t i = 0; i < DRAWS; i++) {
        struct random fresh = random_stream(1, "test", "", i);
        values[0][i] = random_uniform(&fresh);
        values[1][i] = random_normal(random);
        values[2][i] = random_gap(random, 0.2);
    }
    CHECK_NEAR(stats_moments(values[0], DRAWS, 1).mean, 0.5, 0.0046);
    CHECK_NEAR(gsl_stats_lag1_autocorrelation(values[0], 1, DRAWS), 0, 0.016);
    CHECK_NEAR(stats_moments(values[1], DRAWS, 1).mean, 0, 0.016);
    CHECK_NEAR(stats_moments(values[1], DRAWS, 1).deviation, 1, 0.012);
    CHECK_NEAR(stats_moments(values[2], DRAWS, 1).mean, 4, 0.071);
}

static void tanh_is_accurate(struct random *random) {
    double values[1024];
    double expected[1024];
    for (size_t i = 0; i < 1024; i++) {
        values[i] = ldexp(random_normal(random), (int)(i % 32) - 20);
        expected[i] = tanh(values[i]);
    }
    simd_tanh(values, 1024);
    for (size_t i = 0; i < 1024; i++)
        CHECK_NEAR(values[i], expected[i], 6e-16);
}

static void quantiles_agree_with_sorting(struct random *random) {
    for (size_t count = 1; count < 300; count++) {
        double values[300];
        for (size_t i = 0; i < count; i++)
            values[i] = (double)random_below(random, 1 + count % 40);
        const double level = random_uniform(random);
        const double found = stats_quantile(values, count, level);
        gsl_sort(values, 1, count);
        CHECK_NEAR(found, gsl_stats_quantile_from_sorted_data(values, 1, count, level), 1e-12);
    }
}

/* At the minimum, the gradient of the weighted and penalised loss is zero. */
static void ridge_finds_the_minimum(struct random *random, size_t features, size_t samples) {
    const double penalty = 0.3;
    const size_t width = features + 3; /* then two outputs and a weight */
    double *rows = calloc(samples * width, sizeof *rows);
    double *weights = calloc(2 * features, sizeof *weights);
    double *gradient = calloc(2 * features, sizeof *gradient);
    struct ridge *ridge = ridge_create(features, 2, samples);
    for (size_t i = 0; i < samples * width; i++)
        rows[i] = random_uniform(random);
    for (double *row = rows; row < rows + samples * width; row += width) {
        ridge_add(ridge, row, 1, row + features, row[width - 1]);
        if (row == rows + samples / 2 * width)
            CHECK(ridge_solve(ridge, 1, weights) == STATUS_OK);
    }
    CHECK(ridge_solve(ridge, penalty, weights) == STATUS_OK);
    for (const double *row = rows; row < rows + samples * width; row += width)
        for (size_t k = 0; k < 2; k++) {
            const double miss =
                cblas_ddot((int)features, row, 1, weights + k * features, 1) - row[features + k];
            cblas_daxpy((int)features, miss * row[width - 1], row, 1, gradient + k * features, 1);
        }
    for (size_t i = 0; i < 2 * features; i++)
        CHECK_NEAR(gradient[i] + penalty * weights[i], 0, 1e-9);
    ridge_free(ridge);
    free(rows);
    free(weights);
    free(gradient);
}

/* With standard normal weights, the most probable penalty is the variance of the noise. */
static void ridge_finds_the_noise(struct random *random, size_t features, double noise) {
    struct ridge *ridge = ridge_create(features, 1, 400);
    double truth[500];
    double x[500];
    for (size_t i = 0; i < features; i++)
        truth[i] = random_normal(random);
    for (int sample = 0; sample < 400; sample++) {
        for (size_t i = 0; i < features; i++)
            x[i] = random_normal(random) / (double)(1 + i * i);
        const double y = cblas_ddot((int)features, x, 1, truth, 1) + noise * random_normal(random);
        ridge_add(ridge, x, 1, &y, 1);
    }
    double penalty;
    CHECK(ridge_solve_best(ridge, &penalty, x) == STATUS_OK);
    CHECK_NEAR(log10(penalty), 2 * log10(noise), 0.1);
    ridge_free(ridge);
}

static void sorting_is_stable(struct random *random, size_t count, int kind) {
    static double values[20000];
    static uint32_t items[20000];
    static uint32_t place_of[20000];
    for (uint32_t i = 0; i < count; i++) {
        const double normal = random_normal(random);
        const double kinds[] = {normal, round(normal), exp(300 * normal), 1 + 1e-15 * normal,
                                i % 100 ? round(1e3 * normal) : copysign(INFINITY, normal)};
        values[i] = kinds[kind];
        items[i] = i;
    }
    random_shuffle(random, items, count);
    for (uint32_t i = 0; i < count; i++)
        place_of[items[i]] = i;
    CHECK(sort_by_value(items, count, values) == STATUS_OK);
    for (size_t i = 1; i < count; i++)
        CHECK(values[items[i - 1]] < values[items[i]] ||
              (values[items[i - 1]] == values[items[i]] &&
               place_of[items[i - 1]] < place_of[items[i]]));
}

static void newcomers_find_their_places(struct random *random) {
    double values[600];
    double expected[600];
    for (size_t i = 0; i < 600; i++)
        expected[i] = values[i] = round(30 * random_normal(random));
    for (size_t sorted = 0, count = 0; count < 600; count += random_below(random, 20)) {
        CHECK(sort_in_newcomers(values, sorted, count) == STATUS_OK);
        gsl_sort(expected, 1, count);
        for (size_t i = 0; i < count; i++)
            CHECK(values[i] == expected[i]);
        sorted = count;
    }
}

static void ranks_give_worked_values(void) {
    double q[5], p;
    CHECK(!ranks_benjamini_hochberg((double[]){0.04, NAN, 0.01, 0.03, 0.5}, 5, q));
    CHECK(isnan(q[1]) && q[0] == q[3] && q[4] == 0.5);
    CHECK_NEAR(q[0], 0.16 / 3, 1e-15);
    CHECK_NEAR(q[2], 0.04, 1e-15);
    /* Signed ranks 1, -2.5, 2.5, 4 and 5: a sum of 10, and squares of 54.5. */
    CHECK(!ranks_wilcoxon((double[]){1, -2, 2, 0, 3, 4}, 6, &p));
    CHECK_NEAR(p, erfc(9 / sqrt(109)), 1e-15);
}

static void any_size_is_standardized(void) {
    for (int power = -1000; power <= 1000; power += 500) {
        double values[] = {ldexp(1, power), NAN, ldexp(3, power), ldexp(5, power)};
        standardize(values, 4, 1, 3);
        CHECK(values[0] == -1 && isnan(values[1]) && values[2] == 1 && values[3] == 3);
    }
    static double constant[100000];
    for (size_t i = 0; i < 100000; i++)
        constant[i] = 0.1;
    CHECK(standardize_measure(constant, 100000, 1).constant);
}

int main(void) {
    ranks_give_worked_values();
    any_size_is_standardized();
    struct random random = random_stream(1, "test", "", 0);
    streams_have_their_moments(&random);
    tanh_is_accurate(&random);
    quantiles_agree_with_sorting(&random);
    for (size_t count = 0; count < 20000; count += 1 + count / 2)
        for (int kind = 0; kind < 5; kind++)
            sorting_is_stable(&random, count, kind);
    newcomers_find_their_places(&random);
    const size_t shapes[][2] = {{1, 1}, {5, 4}, {5, 5}, {40, 3}, {7, 1300}, {600, 700}};
    for (size_t i = 0; i < 6; i++)
        ridge_finds_the_minimum(&random, shapes[i][0], shapes[i][1]);
    for (size_t features = 100; features <= 500; features += 400) {
        ridge_finds_the_noise(&random, features, 1e-3);
        ridge_finds_the_noise(&random, features, 1e-2);
    }
}
