/* Shifting and scaling a column to mean 0 and standard deviation 1. NaN is missing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A column whose deviation is below this share of its mean differs only by rounding. */
static const double STANDARDIZE_ROUNDING = 1e-13;

/* A standardised value is (value - center) / spread. */
struct scaling {
    double center, spread;
    bool constant; /* or empty; the spread is then 1 */
};

/* The scaling of values[0], values[stride], ..., which may have any finite size. */
struct scaling standardize_measure(const double *values, size_t count, size_t stride);

/* Standardises `count` values in place, by the scaling of the first `basis` of them. Missing values
 * stay missing, and a constant becomes 0. */
void standardize(double *values, size_t count, size_t stride, size_t basis);
