/* A robust regression of the next four weeks' changes, and of the size of its own errors.
 *
 * Z is the features, standardised under the rows' weights W, and a column of ones. For each week h
 * ahead, M is W on the rows whose target G is known, and G is divided by its mean size. With
 * C = Z' W Z, and from B = S = 0, it repeats REGRESSION_ROUNDS times
 *
 *   r  = G - Z B
 *   B += (C + P)^-1 (Z' M clip(r, -1, 1) - P B)                       Huber's centre
 *   S += (C + Q)^-1 (Z' M min(|r| / exp(Z S) - 1, 4) - Q S) / 2       the logarithm of the size
 *
 * P is lambda for each feature and 10 lambda for the constant; Q is lambda + 1 and 0. With N weeks
 * of evidence, lambda = (20 / N)^2 (1 + 10 N / rows).
 *
 * Two thirds of the features are the same for all regions in a week, and are stored and multiplied
 * once a week. The others are in single precision, a region to a vector lane. */
#pragma once

#include "num/status.h"

#include <stddef.h>

enum {
    WEEKS_AHEAD = 4,
    REGIONAL_FEATURES = 10,
    COMMON_FEATURES = 21,
    FEATURES = REGIONAL_FEATURES + COMMON_FEATURES,
    BLOCK_REGIONS = 16,
    REGRESSION_ROUNDS = 12,
};

/* Some regions in one week. A region is a training row if its first target is known. */
struct design_block {
    float features[REGIONAL_FEATURES][BLOCK_REGIONS]; /* all finite */
    float targets[WEEKS_AHEAD][BLOCK_REGIONS];        /* NaN if unknown */
};

struct design_week {
    double features[COMMON_FEATURES];
    double weight;             /* of each of its rows */
    size_t known[WEEKS_AHEAD]; /* how many regions have each target */
    struct design_block *blocks;
};

struct design {
    size_t week_count, block_count; /* the latter in each week */
    struct design_week *weeks;
};

/* The weeks that have a training row. */
size_t design_training_weeks(const struct design *design);

/* Regional features come first, and the constant last. All zero predicts zeros. */
struct regression {
    double low[FEATURES], high[FEATURES], mean[FEATURES], factor[FEATURES];
    double unit[WEEKS_AHEAD];
    double centre[WEEKS_AHEAD][FEATURES + 1], log_size[WEEKS_AHEAD][FEATURES + 1];
};

/* Fits `count` designs together. The rows of each weigh its share times S / (S + 100) in all, where
 * S is the sum of their own weights. `evidence` is N. */
enum status regression_fit(const struct design *designs, const double *shares, size_t count,
                           double evidence, struct regression *fit);

struct prediction {
    float change[WEEKS_AHEAD][BLOCK_REGIONS], size[WEEKS_AHEAD][BLOCK_REGIONS];
};

/* Predicts for one block of a week. Features are first held within their range in training. */
void regression_predict(const struct regression *fit, const struct design_week *week, size_t block,
                        struct prediction *prediction);
