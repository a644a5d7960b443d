#include "forecast/trend.h"

#include <math.h>

size_t trend_usual_points(enum trend_method method, size_t rows_per_week) {
    const size_t points[] = {[TREND_LINEAR] = 10,
                             [TREND_QUADRATIC] = 12,
                             [TREND_SEASONAL] = rows_per_week,
                             [TREND_FLAT] = 1};
    return points[method];
}

/* With t centred on the points, 1, t and t^2 - mean t^2 are orthogonal over them, so each
 * coefficient is a projection. */
void trend_forecast(enum trend_method method, const double *values, size_t points, size_t stride,
                    double lowest, size_t horizon, double *forecast) {
    if (method == TREND_SEASONAL) {
        for (size_t step = 0; step < horizon; step++)
            forecast[step * stride] = fmax(values[step % points * stride], lowest);
        return;
    }
    const double n = (double)points;
    const double middle = (n - 1) / 2;
    const double mean_square = (n * n - 1) / 12;
    double sums[3] = {0};
    for (size_t i = 0; i < points; i++) {
        const double t = (double)i - middle;
        sums[0] += values[i * stride];
        sums[1] += values[i * stride] * t;
        sums[2] += values[i * stride] * (t * t - mean_square);
    }
    const double slope = method == TREND_FLAT ? 0 : sums[1] / (n * mean_square);
    const double bend =
        method == TREND_QUADRATIC ? sums[2] * 15 / (n * mean_square * (n * n - 4)) : 0;
    for (size_t step = 0; step < horizon; step++) {
        const double t = (double)(points + step) - middle;
        forecast[step * stride] =
            fmax(sums[0] / n + slope * t + bend * (t * t - mean_square), lowest);
    }
}
