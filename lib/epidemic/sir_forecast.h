/* The SIR equations as a forecaster. */
#pragma once

#include "num/status.h"

#include <stddef.h>

/* Fits the rates to `length` rows of S, I and R, one unit of time apart, and solves on from the
 * last. Writes `horizon` values of I. Counts that give no rates stay as they are. */
enum status sir_forecast(const double *counts, size_t length, size_t horizon, double *infected);
