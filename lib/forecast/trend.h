/* Baseline forecasts (Alexander 2021, section 4.2.4). */
#pragma once

#include <stddef.h>

enum trend_method { TREND_LINEAR, TREND_QUADRATIC, TREND_SEASONAL, TREND_FLAT };

/* Continues `points` values, `stride` apart and oldest first, for `horizon` steps: by their
 * least-squares line (2 or more points) or parabola (3 or more), by repeating them, or by their
 * mean. The forecast is written with the same stride, and never below `lowest`. */
void trend_forecast(enum trend_method method, const double *values, size_t points, size_t stride,
                    double lowest, size_t horizon, double *forecast);

/* The usual number of points: 10, 12, the rows in a week, and 1. */
size_t trend_usual_points(enum trend_method method, size_t rows_per_week);
