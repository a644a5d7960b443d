#include "num/standardize.h"

#include <math.h>

struct scaling standardize_measure(const double *values, size_t count, size_t stride) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(values[i * stride]) > largest ? fabs(values[i * stride]) : largest;
    /* A power of two changes no digit, and keeps the squares from overflowing or vanishing. */
    const double unit = isnormal(largest) ? ldexp(1, -ilogb(largest)) : 1;
    double known = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        known += !isnan(values[i * stride]);
        sum += isnan(values[i * stride]) ? 0 : unit * values[i * stride];
    }
    const double mean = known > 0 ? sum / known : 0;
    double excess = 0; /* what rounding left of the mean in a long sum */
    for (size_t i = 0; i < count; i++) {
        const double offset = isnan(values[i * stride]) ? 0 : unit * values[i * stride] - mean;
        excess += offset;
        squares += offset * offset;
    }
    const double deviation = sqrt(squares / known);
    const bool constant =
        !(deviation > STANDARDIZE_ROUNDING * fabs(mean) + 2 * fabs(excess) / known);
    return (struct scaling){mean / unit, constant ? 1 : deviation / unit, constant};
}

void standardize(double *values, size_t count, size_t stride, size_t basis) {
    const struct scaling scaling = standardize_measure(values, basis, stride);
    const double spread = scaling.constant ? INFINITY : scaling.spread;
    for (size_t i = 0; i < count; i++)
        values[i * stride] = (values[i * stride] - scaling.center) / spread;
}
