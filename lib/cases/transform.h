/* Growth rates of counts, and back (Alexander 2021, section 4.2.1).
 *
 * With z = count + shift and window m:
 *   average  u(t) = (z(t) - z(t-m)) / (z(t-1) + ... + z(t-m))
 *   local    u(t) = sum_{k=0..m} c_k z(t-k) / level,   c_k = 6 (m - 2k) / (m (m+1) (m+2)),
 *            level = max(sum_{k=1..m} w_k z(t-k), half the mean of those z, 1),
 *            w_k = (4m + 4 - 6k) / (m (m+1))
 * Without its floors the level would fall to zero or below after a burst of cases. */
#pragma once

#include <stddef.h>

enum transform_method { TRANSFORM_AVERAGE, TRANSFORM_LOCAL };

struct transform {
    enum transform_method method;
    size_t window;
    double shift;
};

/* u(t) from count[0] and the `window` counts before it. Negative counts are taken as 0. It is NaN
 * where the divisor is 0, which needs a shift of 0. */
double transform_forward(const struct transform *transform, const double *count);

/* The count, never negative, that has this rate after the `window` counts before count[0]. It is
 * NaN if it is not finite. */
double transform_invert(const struct transform *transform, const double *count, double rate);
