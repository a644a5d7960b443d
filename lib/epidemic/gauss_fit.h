/* Fits the normal density exp(-(x - mu)^2 / 2 sigma^2) / (sigma root 2 pi) to points. */
#pragma once

#include "num/optimize.h"

#include <stdbool.h>

struct gauss_data {
    size_t count;
    const double *x, *y; /* none missing */
};

struct gauss_fit {
    struct point point; /* mu and sigma; all NaN if the points are too few or none is above 0 */
    double mu_error, sigma_error; /* NaN if the points do not fix the two */
    bool converged;
};

double gauss_density(double x, double mu, double sigma);

/* By Levenberg-Marquardt from starts of its own. `trace`, which may be NULL, gets mu and sigma. */
enum status gauss_fit(const struct gauss_data *data, struct gauss_fit *fit, struct trace *trace);

/* The same by gradient descent on mu and sigma, from `start`. */
enum status gauss_fit_descend(const struct gauss_data *data, const struct descent *descent,
                              struct point start, struct gauss_fit *fit, struct trace *trace);

/* A fit is unidentified if a standard error is as large as sigma. */
enum gauss_verdict { GAUSS_OK, GAUSS_UNCONVERGED, GAUSS_UNIDENTIFIED };
enum gauss_verdict gauss_judge(const struct gauss_fit *fit);
