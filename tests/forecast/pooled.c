/* The pooled regression against a plain one, intervals and categories against known laws, and the
 * autoencoder. */
#include "forecast/pooled.h"
#include "../check.h"
#include "forecast/interval.h"
#include "forecast/level.h"
#include "forecast/rate_change.h"
#include "learn/autoencoder.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

/* Two blocks of regions, of which the second is not full. */
enum { BLOCKS = 2, REGIONS = 21, WEEKS = 30, TERMS = FEATURES + 1 };

struct plain_row {
    double z[TERMS], weight, targets[WEEKS_AHEAD];
};

/* Fills a design with noise, heavy tails and gaps, and lists its training rows. */
static size_t draw_design(struct random *random, struct design_week *weeks,
                          struct plain_row *rows) {
    size_t count = 0;
    for (struct design_week *week = weeks; week < weeks + WEEKS; week++) {
        week->weight = random_between(random, 0.2, 1);
        for (size_t k = 0; k < COMMON_FEATURES; k++)
            week->features[k] = k == 3 ? 1 : random_normal(random);
        for (size_t r = 0; r < (size_t)BLOCKS * BLOCK_REGIONS; r++) {
            struct design_block *block = &week->blocks[r / BLOCK_REGIONS];
            struct plain_row row = {.weight = week->weight};
            for (size_t k = 0; k < REGIONAL_FEATURES; k++)
                row.z[k] = block->features[k][r % BLOCK_REGIONS] =
                    (float)(2 + random_normal(random));
            memcpy(row.z + REGIONAL_FEATURES, week->features, sizeof week->features);
            const bool trains = r < REGIONS && random_below(random, 8) > 0;
            for (size_t h = 0; h < WEEKS_AHEAD; h++) {
                const bool known = trains && (h == 0 || random_below(random, 5) > 0);
                const double target =
                    row.z[h] - row.z[12] + pow(random_normal(random), 3) * row.z[5];
                row.targets[h] = block->targets[h][r % BLOCK_REGIONS] = known ? (float)target : NAN;
                week->known[h] += known;
            }
            if (trains)
                rows[count++] = row;
        }
    }
    return count;
}

static void standardize_rows(struct plain_row *rows, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += rows[i].weight;
    for (size_t i = 0; i < count; i++) {
        rows[i].weight /= total;
        rows[i].z[FEATURES] = 1;
    }
    for (size_t k = 0; k < FEATURES; k++) {
        double mean = 0;
        double variance = 0;
        for (size_t i = 0; i < count; i++)
            mean += rows[i].weight * rows[i].z[k];
        for (size_t i = 0; i < count; i++)
            variance += rows[i].weight * pow(rows[i].z[k] - mean, 2);
        for (size_t i = 0; i < count; i++)
            rows[i].z[k] = (rows[i].z[k] - mean) / (sqrt(variance) + 1e-6);
    }
}

/* terms += step (C + penalty)^-1 (pull - penalty terms) */
static void plain_step(const struct plain_row *rows, size_t count, double on_features,
                       double on_constant, double step, double *pull, double *terms) {
    double matrix[TERMS * TERMS] = {0};
    for (size_t k = 0; k < TERMS; k++) {
        matrix[k * TERMS + k] = k < FEATURES ? on_features : on_constant;
        pull[k] -= matrix[k * TERMS + k] * terms[k];
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j <= k; j++)
                matrix[k * TERMS + j] += rows[i].weight * rows[i].z[k] * rows[i].z[j];
    }
    gsl_matrix_view factor = gsl_matrix_view_array(matrix, TERMS, TERMS);
    gsl_vector_view solution = gsl_vector_view_array(pull, TERMS);
    CHECK(gsl_linalg_cholesky_decomp1(&factor.matrix) == 0);
    CHECK(gsl_linalg_cholesky_svx(&factor.matrix, &solution.vector) == 0);
    for (size_t k = 0; k < TERMS; k++)
        terms[k] += step * pull[k];
}

static void the_regression_agrees_with_a_plain_one(struct random *random, size_t h) {
    static struct design_block blocks[WEEKS][BLOCKS];
    static struct plain_row rows[WEEKS * REGIONS];
    struct design_week weeks[WEEKS] = {0};
    for (size_t t = 0; t < WEEKS; t++)
        weeks[t].blocks = blocks[t];
    const size_t count = draw_design(random, weeks, rows);
    struct regression fit;
    CHECK(regression_fit(&(struct design){WEEKS, BLOCKS, weeks}, &(double){1}, 1, 200, &fit) ==
          STATUS_OK);

    standardize_rows(rows, count);
    double weight = 0;
    double unit = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(rows[i].targets[h])) {
            weight += rows[i].weight;
            unit += rows[i].weight * fabs(rows[i].targets[h]);
        }
    unit = unit / weight + 1e-6;
    const double lambda = 0.01 * (1 + 2000 / (double)count);
    double centre[TERMS] = {0};
    double log_size[TERMS] = {0};
    for (size_t round = 0; round < REGRESSION_ROUNDS; round++) {
        double pulls[2][TERMS] = {0};
        for (const struct plain_row *row = rows; row < rows + count; row++) {
            double miss = row->targets[h] / unit;
            double exponent = 0;
            for (size_t k = 0; k < TERMS; k++) {
                miss -= row->z[k] * centre[k];
                exponent += row->z[k] * log_size[k];
            }
            for (size_t k = 0; k < TERMS && !isnan(miss); k++) {
                pulls[0][k] += row->z[k] * row->weight / weight * fmax(fmin(miss, 1), -1);
                pulls[1][k] +=
                    row->z[k] * row->weight / weight * fmin(fabs(miss) / exp(exponent) - 1, 4);
            }
        }
        plain_step(rows, count, lambda, 10 * lambda, 1, pulls[0], centre);
        plain_step(rows, count, lambda + 1, 0, 0.5, pulls[1], log_size);
    }
    CHECK_NEAR(fit.unit[h], unit, 1e-5);
    for (size_t k = 0; k < TERMS; k++) {
        CHECK_NEAR(fit.centre[h][k], centre[k], 1e-5);
        CHECK_NEAR(fit.log_size[h][k], log_size[k], 1e-5);
    }
}

static void categories_follow_the_law_behind_the_quantiles(struct random *random) {
    enum { LEVELS = 19 };
    const struct outlook outlook = {
        {2000, 20}, random_between(random, 0.4, 1.2), random_between(random, 0.01, 0.1)};
    double levels[LEVELS];
    double values[LEVELS];
    for (size_t i = 0; i < LEVELS; i++) {
        levels[i] = (double)(i + 1) / (LEVELS + 1);
        values[i] = outlook_quantile(&outlook, log(levels[i] / (1 - levels[i])));
    }
    const double last = values[random_below(random, LEVELS)];
    double chances[RATE_CATEGORIES];
    rate_change_chances(levels, values, LEVELS, last, 4, 70.2, chances);
    const double cuts[] = {-70.5, -9.5, 9.5, 70.5, INFINITY};
    double sum = 0;
    for (size_t i = 0; i < RATE_CATEGORIES; i++) {
        const double scaled = scale_apply(outlook.scale, last + cuts[i]);
        CHECK(chances[i] >= 0);
        sum += chances[i];
        CHECK_NEAR(sum,
                   last + cuts[i] <= 0
                       ? 0
                       : 1 / (1 + exp((outlook.centre - scaled) / (0.72 * outlook.spread))),
                   0.01);
    }
}

static void the_level_ignores_when_cases_are_reported(struct random *random) {
    enum { DAYS = 300 };
    double reported[DAYS];
    double held = 0;
    for (size_t day = 0; day < DAYS; day++) {
        held += 100;
        reported[day] = day < 7 || held >= 600 || random_below(random, 2) ? held : 0;
        held -= reported[day];
    }
    double counts[DAYS];
    double levels[DAYS];
    CHECK(level_track(reported, DAYS, 7, true, counts, levels) == STATUS_OK);
    for (size_t day = 6; day < DAYS; day++)
        CHECK_NEAR(levels[day], 700, 1e-9);
}

/* Errors are normal or Laplace, and regions differ threefold in their noise. */
static void intervals_cover_what_they_say(struct random *random, bool normal) {
    enum { MANY = 100, STEPS = 150, SETTLED = 50 };
    struct interval_pool pool = {0};
    struct fading_mean own[MANY] = {{0}};
    double inside[2] = {0};
    for (size_t week = 0; week < STEPS; week++) {
        const double pooled = interval_pooled_scale(&pool, 1, NAN);
        const struct interval_shape shape = interval_shape(&pool);
        for (size_t r = 0; r < MANY; r++) {
            const double noise =
                normal ? random_normal(random)
                       : log((1 - random_uniform(random)) / (1 - random_uniform(random)));
            const struct interval_outcome outcome = {
                5000, 5000 * (1 + (r % 2 ? 0.02 : 0.06) * noise), interval_scale(&own[r], pooled),
                (double)week, 1};
            for (size_t i = 0; i < 2 && week >= SETTLED; i++) {
                const double reach = outcome.scale * interval_reach(shape, i ? 0.95 : 0.75);
                inside[i] += interval_count(5000, -reach) <= outcome.truth &&
                             outcome.truth <= interval_count(5000, reach);
            }
            interval_learn(&pool, &own[r], &outcome);
        }
    }
    CHECK_NEAR(inside[0] / (MANY * (STEPS - SETTLED)), 0.5, 0.05);
    CHECK_NEAR(inside[1] / (MANY * (STEPS - SETTLED)), 0.9, 0.03);
}

static void an_autoencoder_recovers_a_plane(struct random *random, size_t rows) {
    enum { WIDTH = 10, MOST = 200, HIDDEN = 16 };
    float data[MOST * WIDTH] = {0};
    for (size_t row = 0; row < rows; row++) {
        const double a = random_between(random, -1, 1);
        const double b = random_between(random, -1, 1);
        for (size_t i = 0; i < WIDTH; i++)
            data[row * WIDTH + i] = (float)(a * sin((double)i) + b * cos((double)i));
    }
    struct coder decoder;
    float codes[MOST * 2];
    double errors[MOST];
    const struct autoencoder_settings settings = {HIDDEN, 2, 1000, 0.01, 1};
    CHECK(autoencoder_fit(&settings, data, rows, WIDTH, &decoder, codes, errors) == STATUS_OK);
    for (size_t row = 0; row < rows; row++) {
        float hidden[HIDDEN];
        float decoded[WIDTH];
        autoencoder_decode(&decoder, codes + 2 * row, 1, hidden, decoded);
        double error = 0;
        for (size_t i = 0; i < WIDTH; i++)
            error += pow(decoded[i] - data[row * WIDTH + i], 2) / WIDTH;
        CHECK_NEAR(errors[row], error, 1e-6);
        CHECK(error < 0.01); /* of a variance of 1/3 */
    }
    free(decoder.parameters);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    the_regression_agrees_with_a_plain_one(&random, 0);
    the_regression_agrees_with_a_plain_one(&random, WEEKS_AHEAD - 1);
    for (size_t i = 0; i < 100; i++)
        categories_follow_the_law_behind_the_quantiles(&random);
    the_level_ignores_when_cases_are_reported(&random);
    intervals_cover_what_they_say(&random, true);
    intervals_cover_what_they_say(&random, false);
    an_autoencoder_recovers_a_plane(&random, 50);
    an_autoencoder_recovers_a_plane(&random, 200);
}
