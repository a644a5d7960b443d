/* A column of numbers in which NaN is missing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Shifts and scales to mean 0 and standard deviation 1 over the first `basis` of `count` values.
 * Missing values stay missing, and a constant becomes 0. */
void values_standardize(double *values, size_t count, size_t basis);

/* Whether the values that are not missing differ at all. */
bool values_vary(const double *values, size_t count);
