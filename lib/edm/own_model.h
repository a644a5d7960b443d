/* What a series' own past and the season explain of it, nonlinear effects included.
 *
 * A constant, a trend, the lags, the square of the first and the waves are regressed out. What is
 * left is a Gaussian process on the last 1, 2, 4 or 8 values, made of random Fourier features
 * (Rahimi and Recht 2007), whose depth and ridge penalty have the highest marginal likelihood.
 * Under it the errors are correlated, and basis_remove(&model->basis, column) makes them
 * independent again. */
#pragma once

#include "edm/panel.h"

enum {
    OWN_FEATURES = 60,
    OWN_DEPTHS = 4,
    OWN_PENALTIES = 21 /* in half decades from OWN_LEAST_PENALTY */
};
static const double OWN_LEAST_PENALTY = 1e-6;

/* Features that add less than this to twice the log-likelihood are left out. */
static const double OWN_LEAST_GAIN = 3;

/* A direction whose squared singular value is below this share of the penalty is left alone. */
static const double OWN_LEAST_SHRINKAGE = 0.02;

/* The Gram matrix of a depth's features, less their linear part, as Q T Q', with T tridiagonal.
 * That is enough to try every penalty, and takes a fifth of the time of its eigenvectors, which
 * only the best depth needs. */
struct gram {
    double reflectors[OWN_FEATURES * OWN_FEATURES], scales[OWN_FEATURES], diagonal[OWN_FEATURES],
        beside[OWN_FEATURES];
};

struct own_model {
    const struct panel *panel;
    size_t series, lags, wave_columns;
    const double *waves, *targets;
    size_t linear;      /* the first columns of the basis, which are regressed out whole */
    double freedom;     /* the targets, less those */
    struct basis basis; /* then the directions of the features, each with its share */

    double gain; /* twice the log-likelihood that the features add */

    size_t depths;
    double *features; /* of each depth */
    struct gram *grams;
    double *work;
};

/* The model of a series over the rows that `targets` marks, so far without features.
 * Call blas_prepare first. */
struct own_model own_model_create(const struct panel *panel, size_t series, size_t lags,
                                  const double *targets, const double *waves, size_t wave_columns,
                                  struct arena *arena);

/* Chooses the features that best explain `response`, which is 0 off the targets. The basis then
 * whitens. */
enum status own_model_fit(struct own_model *model, const double *response);
