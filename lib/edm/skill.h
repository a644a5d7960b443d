/* How well estimates match observations. */
#pragma once

#include <stddef.h>

struct skill {
    double rho; /* Pearson's correlation; NaN if either side is constant */
    double mae, rmse;
    double nrmse; /* rmse over the standard deviation of the observations */
    size_t count;
};

/* Over the pairs in which neither value is NaN. */
struct skill skill_of(const double *observed, const double *predicted, size_t count);

/* Pearson's correlation from sums of values that lie about 0. */
double skill_correlation(double count, double sum_x, double sum_y, double squares_x,
                         double squares_y, double products);
