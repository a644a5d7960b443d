/* Order statistics and means. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The value that would stand at `rank`, from 0, if they were sorted. It reorders them. */
double stats_select(double *values, size_t count, size_t rank);

/* The quantile at `level`, interpolated as in R and numpy, in linear time. It reorders `values`,
 * which may be infinite but not NaN. No values give NaN. */
double stats_quantile(double *values, size_t count, double level);

static inline double stats_median(double *values, size_t count) {
    return stats_quantile(values, count, 0.5);
}

struct moments {
    double mean;
    double deviation; /* of the population: divided by the count */
};

/* Of values[0], values[stride], ... No values give NaN. */
struct moments stats_moments(const double *values, size_t count, size_t stride);

/* Whether the values that are not NaN differ at all. */
bool stats_vary(const double *values, size_t count);
