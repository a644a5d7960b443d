/* Fits the normal density exp(-(x - mu)^2 / 2 sigma^2) / (sigma root 2 pi) to points. */
#pragma once

#include "num/optimize.h"

/* The area is fitted too if the points plainly show that it differs from 1 by over this share. */
#define GAUSS_AREA_TOLERANCE 0.05

/* Misses that run together are a misfit once their squares pass this share of the points'. */
#define GAUSS_MISS_TOLERANCE 0.02

struct gauss_data {
    size_t count;
    const double *x, *y; /* by x; none missing */
};

enum gauss_verdict {
    GAUSS_OK,
    GAUSS_UNCONVERGED,
    GAUSS_UNIDENTIFIED, /* a standard error is as large as sigma */
    GAUSS_MISFIT,
    GAUSS_VERDICTS
};

struct gauss_fit {
    struct point
        point; /* mu, sigma and the area; NaN if the points are too few or none is above 0 */
    double mu_error, sigma_error; /* NaN if the points do not fix the two */
    enum gauss_verdict verdict;
};

double gauss_curve(const struct gauss_fit *fit, double x);

/* By Levenberg-Marquardt from starts of its own. `trace`, which may be NULL, gets mu and sigma. */
enum status gauss_fit(const struct gauss_data *data, struct gauss_fit *fit, struct trace *trace);

/* The same by gradient descent on mu and sigma, from `start`. Its area is always 1. */
enum status gauss_fit_descend(const struct gauss_data *data, const struct descent *descent,
                              struct point start, struct gauss_fit *fit, struct trace *trace);
