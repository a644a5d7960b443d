#include "forecast/regression.h"

#include "num/simd.h"

#include <stdbool.h>
#include <stdlib.h>

enum { LANES = BLOCK_REGIONS, REGIONAL = REGIONAL_FEATURES, TERMS = FEATURES + 1 };

/* A week that has training rows, standardised. Regions that are no such row have features of 0. */
struct sample {
    const struct design_week *source;
    size_t block_count;
    struct design_block *blocks;
    double weight;
    double common[COMMON_FEATURES + 1];
};

size_t design_training_weeks(const struct design *design) {
    size_t count = 0;
    for (size_t t = 0; t < design->week_count; t++)
        count += design->weeks[t].known[0] > 0;
    return count;
}

KERNEL double lanes_sum(const float *lanes) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

KERNEL double dot(const double *left, const double *right, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

/* Lists the weeks with weights that sum to 1, and returns their number. */
static size_t list_samples(const struct design *designs, const double *shares, size_t count,
                           struct sample *samples) {
    size_t listed = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const struct design_week *weeks = designs[i].weeks;
        double sum = 0;
        for (size_t t = 0; t < designs[i].week_count; t++)
            sum += weeks[t].weight * (double)weeks[t].known[0];
        for (size_t t = 0; t < designs[i].week_count; t++)
            if (weeks[t].known[0] > 0)
                samples[listed++] =
                    (struct sample){&weeks[t], designs[i].block_count,
                                    .weight = shares[i] * weeks[t].weight / (sum + 100)};
        total += shares[i] * sum / (sum + 100);
    }
    for (size_t i = 0; i < listed; i++)
        samples[i].weight /= total;
    return listed;
}

/* Of one feature. A common one uses the first lane alone. */
struct tally {
    double sum[LANES], squares[LANES], low[LANES], high[LANES];
};

KERNEL void tally_add(struct tally *tally, size_t lane, double value, double weight) {
    tally->sum[lane] += weight * value;
    tally->squares[lane] += weight * value * value;
    const double low = weight > 0 ? value : INFINITY;
    const double high = weight > 0 ? value : -INFINITY;
    tally->low[lane] = low < tally->low[lane] ? low : tally->low[lane];
    tally->high[lane] = high > tally->high[lane] ? high : tally->high[lane];
}

VECTORIZED static void measure_features(const struct sample *samples, size_t count,
                                        struct regression *fit) {
    struct tally tallies[FEATURES];
    for (size_t k = 0; k < FEATURES; k++)
        for (size_t lane = 0; lane < LANES; lane++) {
            tallies[k].sum[lane] = tallies[k].squares[lane] = 0;
            tallies[k].low[lane] = INFINITY;
            tallies[k].high[lane] = -INFINITY;
        }
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        const struct design_week *week = sample->source;
        for (size_t k = 0; k < COMMON_FEATURES; k++)
            tally_add(&tallies[REGIONAL + k], 0, week->features[k],
                      sample->weight * (double)week->known[0]);
        for (size_t b = 0; b < sample->block_count; b++) {
            double weights[LANES];
            for (size_t lane = 0; lane < LANES; lane++)
                weights[lane] = isnan(week->blocks[b].targets[0][lane]) ? 0 : sample->weight;
            for (size_t k = 0; k < REGIONAL; k++)
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++)
                    tally_add(&tallies[k], lane, week->blocks[b].features[k][lane], weights[lane]);
        }
    }
    for (size_t k = 0; k < FEATURES; k++) {
        double squares = 0;
        fit->low[k] = INFINITY;
        fit->high[k] = -INFINITY;
        for (size_t lane = 0; lane < LANES; lane++) {
            fit->mean[k] += tallies[k].sum[lane];
            squares += tallies[k].squares[lane];
            fit->low[k] = fmin(fit->low[k], tallies[k].low[lane]);
            fit->high[k] = fmax(fit->high[k], tallies[k].high[lane]);
        }
        const double deviation = sqrt(fmax(squares - fit->mean[k] * fit->mean[k], 0));
        fit->factor[k] = fit->high[k] - fit->low[k] < 1e-9 ? 0 : 1 / (deviation + 1e-6);
    }
}

KERNEL double standardize(const struct regression *fit, size_t k, double value) {
    value = value < fit->low[k] ? fit->low[k] : value;
    value = value > fit->high[k] ? fit->high[k] : value;
    return (value - fit->mean[k]) * fit->factor[k];
}

KERNEL void standardize_common(const struct regression *fit, const struct design_week *week,
                               double *restrict common) {
    for (size_t k = 0; k < COMMON_FEATURES; k++)
        common[k] = standardize(fit, REGIONAL + k, week->features[k]);
    common[COMMON_FEATURES] = 1;
}

/* Fills in the samples, and the lower triangle of C. */
VECTORIZED static void form_gram(const struct regression *fit, struct sample *samples, size_t count,
                                 struct design_block *room, double gram[TERMS][TERMS]) {
    double products[REGIONAL][REGIONAL][LANES] = {0};
    for (struct sample *sample = samples; sample < samples + count; sample++) {
        sample->blocks = room;
        room += sample->block_count;
        for (size_t b = 0; b < sample->block_count; b++) {
            const struct design_block *source = &sample->source->blocks[b];
            memcpy(sample->blocks[b].targets, source->targets, sizeof source->targets);
            for (size_t k = 0; k < REGIONAL; k++)
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    const float z = (float)standardize(fit, k, source->features[k][lane]);
                    sample->blocks[b].features[k][lane] = isnan(source->targets[0][lane]) ? 0 : z;
                }
        }
        double sums[TERMS];
        for (size_t k = 0; k < REGIONAL; k++) {
            float lanes[REGIONAL + 1][LANES] = {0};
            for (size_t b = 0; b < sample->block_count; b++)
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    const float z = sample->blocks[b].features[k][lane];
                    lanes[REGIONAL][lane] += z;
                    for (size_t j = 0; j < REGIONAL; j++)
                        lanes[j][lane] += z * sample->blocks[b].features[j][lane];
                }
            sums[k] = lanes_sum(lanes[REGIONAL]);
            for (size_t j = 0; j <= k; j++)
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++)
                    products[k][j][lane] += sample->weight * lanes[j][lane];
        }
        standardize_common(fit, sample->source, sample->common);
        for (size_t k = REGIONAL; k < TERMS; k++)
            sums[k] = sample->common[k - REGIONAL] * (double)sample->source->known[0];
        for (size_t k = REGIONAL; k < TERMS; k++)
            simd_add_scaled(gram[k], sample->weight * sample->common[k - REGIONAL], sums, TERMS);
    }
    for (size_t k = 0; k < REGIONAL; k++)
        for (size_t j = 0; j <= k; j++)
            for (size_t lane = 0; lane < LANES; lane++)
                gram[k][j] += products[k][j][lane];
}

/* (C + penalty)^-1 by Gauss-Jordan, which needs no pivoting as the sum is positive definite. It is
 * not worth loading LAPACK for: that alone takes longer than a whole forecast. */
VECTORIZED static void invert(double gram[TERMS][TERMS], const double *penalty,
                              double inverse[TERMS][TERMS]) {
    for (size_t k = 0; k < TERMS; k++)
        for (size_t j = 0; j <= k; j++)
            inverse[k][j] = inverse[j][k] = gram[k][j] + (j == k ? penalty[k] : 0);
    for (size_t k = 0; k < TERMS; k++) {
        const double pivot = inverse[k][k];
        inverse[k][k] = 1;
        for (size_t j = 0; j < TERMS; j++)
            inverse[k][j] /= pivot;
        for (size_t i = 0; i < TERMS; i++) {
            if (i == k)
                continue;
            const double factor = inverse[i][k];
            inverse[i][k] = 0;
            simd_add_scaled(inverse[i], -factor, inverse[k], TERMS);
        }
    }
}

/* Z' W clip(r) and Z' W min(|r| / exp(Z S) - 1, 4), over the rows whose target is known. */
VECTORIZED static void find_pulls(const struct regression *fit, const struct sample *samples,
                                  size_t count, size_t ahead, double pulls[2][TERMS]) {
    float centre[REGIONAL];
    float log_size[REGIONAL];
    for (size_t k = 0; k < REGIONAL; k++) {
        centre[k] = (float)fit->centre[ahead][k];
        log_size[k] = (float)fit->log_size[ahead][k];
    }
    const float per_unit = (float)(1 / fit->unit[ahead]);
    float regional[2][REGIONAL][LANES] = {0};
    double common[2][COMMON_FEATURES + 1] = {0};
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        const float common_centre =
            (float)dot(sample->common, fit->centre[ahead] + REGIONAL, COMMON_FEATURES + 1);
        const float common_size =
            (float)dot(sample->common, fit->log_size[ahead] + REGIONAL, COMMON_FEATURES + 1);
        const float weight = (float)sample->weight;
        float totals[2][LANES] = {0};
        for (size_t b = 0; b < sample->block_count; b++) {
            const struct design_block *block = &sample->blocks[b];
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                float r = block->targets[ahead][lane] * per_unit - common_centre;
                float exponent = common_size;
                for (size_t k = 0; k < REGIONAL; k++) {
                    r -= centre[k] * block->features[k][lane];
                    exponent += log_size[k] * block->features[k][lane];
                }
                const struct fraction size = simd_exp_fraction(exponent);
                const float excess = fabsf(r) * size.below / size.above - 1;
                const float clipped = copysignf(fabsf(r) < 1 ? fabsf(r) : 1, r);
                const float counted = isnan(r) ? 0 : weight;
                const float on_centre = counted * clipped;
                const float on_size = counted * (excess < 4 ? excess : 4);
                totals[0][lane] += on_centre;
                totals[1][lane] += on_size;
                for (size_t k = 0; k < REGIONAL; k++) {
                    regional[0][k][lane] += on_centre * block->features[k][lane];
                    regional[1][k][lane] += on_size * block->features[k][lane];
                }
            }
            KEEP_ROUNDS_APART;
        }
        for (size_t i = 0; i < 2; i++)
            simd_add_scaled(common[i], lanes_sum(totals[i]), sample->common, COMMON_FEATURES + 1);
    }
    for (size_t i = 0; i < 2; i++)
        for (size_t k = 0; k < TERMS; k++)
            pulls[i][k] = k < REGIONAL ? lanes_sum(regional[i][k]) : common[i][k - REGIONAL];
}

/* Sets the unit of one week's targets, and returns the weight of the rows that have one. */
VECTORIZED static double measure_targets(const struct sample *samples, size_t count, size_t ahead,
                                         double *unit) {
    double weight = 0;
    double sum = 0;
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        float sizes[LANES] = {0};
        for (size_t b = 0; b < sample->block_count; b++)
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const float target = sample->blocks[b].targets[ahead][lane];
                sizes[lane] += isnan(target) ? 0 : fabsf(target);
            }
        sum += sample->weight * lanes_sum(sizes);
        weight += sample->weight * (double)sample->source->known[ahead];
    }
    *unit = (weight > 0 ? sum / weight : 0) + 1e-6;
    return weight;
}

static void solve(struct sample *samples, size_t count, struct design_block *room, double lambda,
                  struct regression *fit) {
    measure_features(samples, count, fit);
    double gram[TERMS][TERMS] = {0};
    form_gram(fit, samples, count, room, gram);
    double penalties[2][TERMS];
    for (size_t k = 0; k < TERMS; k++) {
        penalties[0][k] = k < FEATURES ? lambda : 10 * lambda;
        penalties[1][k] = k < FEATURES ? lambda + 1 : 0;
    }
    double inverses[2][TERMS][TERMS];
    for (size_t i = 0; i < 2; i++)
        invert(gram, penalties[i], inverses[i]);
    for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++) {
        const double weight = measure_targets(samples, count, ahead, &fit->unit[ahead]);
        for (size_t round = 0; round < REGRESSION_ROUNDS && weight > 0; round++) {
            double pulls[2][TERMS];
            find_pulls(fit, samples, count, ahead, pulls);
            for (size_t i = 0; i < 2; i++) {
                double *terms = i == 0 ? fit->centre[ahead] : fit->log_size[ahead];
                for (size_t k = 0; k < TERMS; k++)
                    pulls[i][k] = pulls[i][k] / weight - penalties[i][k] * terms[k];
                for (size_t k = 0; k < TERMS; k++)
                    simd_add_scaled(terms, pulls[i][k] / (double)(i + 1), inverses[i][k], TERMS);
            }
        }
    }
}

enum status regression_fit(const struct design *designs, const double *shares, size_t count,
                           double evidence, struct regression *fit) {
    *fit = (struct regression){0};
    size_t weeks = 0;
    size_t blocks = 0;
    for (size_t i = 0; i < count; i++) {
        weeks += designs[i].week_count;
        blocks += designs[i].week_count * designs[i].block_count;
    }
    struct sample *samples = malloc((weeks + 1) * sizeof *samples);
    struct design_block *room = malloc((blocks + 1) * sizeof *room);
    const enum status status = samples && room ? STATUS_OK : STATUS_NO_MEMORY;
    const size_t listed = status == STATUS_OK ? list_samples(designs, shares, count, samples) : 0;
    double rows = 0;
    for (size_t i = 0; i < listed; i++)
        rows += (double)samples[i].source->known[0];
    if (listed > 0)
        solve(samples, listed, room, pow(20 / evidence, 2) * (1 + 10 * evidence / rows), fit);
    free(room);
    free(samples);
    return status;
}

VECTORIZED void regression_predict(const struct regression *fit, const struct design_week *week,
                                   size_t block, struct prediction *prediction) {
    double common[COMMON_FEATURES + 1];
    standardize_common(fit, week, common);
    double regional[REGIONAL][LANES];
    for (size_t k = 0; k < REGIONAL; k++)
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++)
            regional[k][lane] = standardize(fit, k, week->blocks[block].features[k][lane]);
    for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++) {
        const double *centre = fit->centre[ahead];
        const double *log_size = fit->log_size[ahead];
        const double common_centre = dot(common, centre + REGIONAL, COMMON_FEATURES + 1);
        const double common_size = dot(common, log_size + REGIONAL, COMMON_FEATURES + 1);
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            double change = common_centre;
            double exponent = common_size;
            for (size_t k = 0; k < REGIONAL; k++) {
                change += centre[k] * regional[k][lane];
                exponent += log_size[k] * regional[k][lane];
            }
            const struct fraction size = simd_exp_fraction((float)exponent);
            prediction->change[ahead][lane] = (float)(fit->unit[ahead] * change);
            prediction->size[ahead][lane] = (float)fit->unit[ahead] * size.above / size.below;
        }
    }
}
