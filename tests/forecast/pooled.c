/* The pooled forecaster against a plain refit, intervals against known laws, and the autoencoder.
 */
#include "forecast/pooled.h"
#include "../check.h"
#include "forecast/interval.h"
#include "forecast/level.h"
#include "learn/autoencoder.h"
#include "num/random.h"
#include "num/ridge.h"

#include <string.h>

/* Enough regions for two bands, of which the second ends inside a vector. */
enum { REGIONS = 301, WEEKS = 30, NODES = 12 };

/* Weekly counts without zeros or backlogs, so that the level is the count. */
static void agrees_with_a_plain_refit(struct random *random, enum pooled_model model) {
    double counts[REGIONS][WEEKS];
    double level[REGIONS][WEEKS];
    double common[WEEKS] = {0};
    for (size_t t = 0; t < WEEKS; t++) {
        double weights = 0;
        for (size_t r = 0; r < REGIONS; r++) {
            counts[r][t] = t ? counts[r][t - 1] * exp(random_between(random, -0.6, 0.6)) : 300;
            level[r][t] = log(counts[r][t] + 7);
            const double weight = counts[r][t] / (counts[r][t] + 100);
            common[t] += t ? weight * 2 * tanh((level[r][t] - level[r][t - 1]) / 2) : 0;
            weights += weight;
        }
        common[t] /= weights;
    }
    struct pooled_settings settings = pooled_defaults();
    settings.model = model;
    settings.design.nodes = NODES;
    settings.design.inputs = 2;
    struct reservoir reservoir;
    CHECK(reservoir_create(&settings.design, &reservoir) == STATUS_OK);
    const size_t size = model == POOLED_LINEAR ? 8 : NODES;
    static double features[REGIONS][WEEKS][NODES];
    memset(features, 0, sizeof features);
    for (size_t r = 0; r < REGIONS; r++) {
        struct reservoir_run run;
        CHECK(reservoir_run_create(&reservoir, 1, &run) == STATUS_OK);
        for (size_t t = 1; t < WEEKS; t++) {
            run.input[0] = level[r][t] - level[r][t - 1];
            run.input[1] = common[t];
            reservoir_step(&run);
            for (size_t i = 0; i < size; i++)
                features[r][t][i] = model == POOLED_RESERVOIR ? run.state[i]
                                    : i < 2                   ? tanh(run.input[i])
                                                              : features[r][t - 1][i - 2];
        }
        reservoir_run_free(&run);
    }
    reservoir_free(&reservoir);

    const uint32_t origin = 20;
    double totals[REGIONS][POOLED_WEEKS];
    struct pooled_region regions[REGIONS];
    double expected[REGIONS];
    for (size_t r = 0; r < REGIONS; r++) {
        regions[r] = (struct pooled_region){counts[r], 0, WEEKS, 1, &origin, totals[r]};
        expected[r] = level[r][origin];
    }
    CHECK(pooled_forecast(&settings, 1, regions, REGIONS) == STATUS_OK);
    for (size_t h = 1; h <= POOLED_WEEKS; h++) {
        struct ridge *ridge = ridge_create(size, 1, 1000);
        const double limit = (double)h / 2;
        for (size_t r = 0; r < REGIONS; r++)
            for (size_t t = 2; t + h <= origin; t++) {
                const double target =
                    fmax(fmin(level[r][t + h] - level[r][t], limit), -limit) -
                    fmax(fmin(level[r][t + h - 1] - level[r][t], limit - 0.5), 0.5 - limit);
                ridge_add(ridge, features[r][t], 1, &target, counts[r][t] / (counts[r][t] + 100));
            }
        double readout[NODES];
        CHECK(ridge_solve(ridge, 10, readout) == STATUS_OK);
        ridge_free(ridge);
        for (size_t r = 0; r < REGIONS; r++) {
            for (size_t i = 0; i < size; i++)
                expected[r] += pow(0.7, (double)h - 1) * readout[i] * features[r][origin][i];
            CHECK_NEAR(log(totals[r][h - 1] + 7), expected[r], 1e-10);
        }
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
    CHECK(level_track(reported, DAYS, 7, counts, levels) == STATUS_OK);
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
    agrees_with_a_plain_refit(&random, POOLED_RESERVOIR);
    agrees_with_a_plain_refit(&random, POOLED_LINEAR);
    the_level_ignores_when_cases_are_reported(&random);
    intervals_cover_what_they_say(&random, true);
    intervals_cover_what_they_say(&random, false);
    an_autoencoder_recovers_a_plane(&random, 50);
    an_autoencoder_recovers_a_plane(&random, 200);
}
