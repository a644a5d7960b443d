#include "num/simd.h"

KERNEL double power_of_two(double rounded) {
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits <<= 52;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

/* With 2x = k ln 2 + y, exp(2x) is 2^k times the Pade form (even + odd) / (even - odd) of exp(y),
 * so one division gives tanh. That is faster than libmvec, and the same on every processor. */
VECTORIZED void simd_tanh(double *values, size_t count) {
    const double rounder = 0x1.8p52 + 1023; /* adding it leaves k + 1023 in the lowest bits */
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < count; i++) {
        const double floored = values[i] < -20 ? -20 : values[i];
        const double twice = 2 * (floored > 20 ? 20 : floored);
        const double rounded = twice * M_LOG2E + rounder;
        const double y = twice - (rounded - rounder) * M_LN2;
        const double power = power_of_two(rounded);
        const double square = y * y;
        const double even = 665280 + square * (75600 + square * (840 + square));
        const double odd = y * (332640 + square * (10080 + square * 42));
        values[i] =
            ((power - 1) * even + (power + 1) * odd) / ((power + 1) * even + (power - 1) * odd);
    }
}
