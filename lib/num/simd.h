/* Helpers for vector loops, and vector maths. */
#pragma once

#include "num/platform.h" /* for VECTORIZED */

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A helper of a VECTORIZED function: inlined, so that it gets the caller's instruction set. */
#define KERNEL static inline __attribute__((always_inline))

/* Ends the body of a loop of unknown length that sums in an array of vector lanes. Without it GCC
 * fuses two rounds, and then keeps the sums in memory. */
#define KEEP_ROUNDS_APART __asm__ volatile("")

/* For loops that the compiler does not vectorise by itself. It is split up on narrower hardware. */
typedef float eight_floats __attribute__((vector_size(32)));

/* The same, and a pointer to it may stand anywhere in an array of doubles. */
typedef double four_doubles __attribute__((vector_size(32), aligned(8), may_alias));

/* In a loop that calls libmvec, the last, partial vector is computed by scalar code that differs in
 * the last bits. Arrays padded to this many elements give the same result wherever a value stands.
 */
enum { SIMD_PADDING = 16 };

static inline size_t simd_padded(size_t count) {
    return (count + SIMD_PADDING - 1) / SIMD_PADDING * SIMD_PADDING;
}

/* Replaces each value by its tanh, to an absolute error of 6e-16. It needs no padding. */
void simd_tanh(double *values, size_t count);

/* The exponential in single precision, for x held within -30 and 30, to a relative error of 2e-6:
 * 2^k times the Pade form (even + odd) / (even - odd) of what is left. As a fraction, it gives a
 * sigmoid or a tanh with one division. A sigmoid takes 0.44 ns so, and 0.64 ns with libmvec's expf,
 * and it needs no padding. Double precision takes libmvec's exp. */
struct fraction {
    float above, below;
};

KERNEL struct fraction simd_exp_fraction(float x) {
    const float rounder = 0x1.8p23F + 127; /* adding it leaves k + 127 in the lowest bits */
    x = x < -30 ? -30 : x;
    x = x > 30 ? 30 : x;
    float power = x * (float)M_LOG2E + rounder;
    const float y = x - (power - rounder) * (float)M_LN2;
    uint32_t bits;
    memcpy(&bits, &power, sizeof bits);
    bits <<= 23;
    memcpy(&power, &bits, sizeof bits);
    const float even = 120 + 12 * y * y;
    const float odd = y * (60 + y * y);
    return (struct fraction){power * (even + odd), even - odd};
}

/* sum += factor * values */
KERNEL void simd_add_scaled(double *restrict sum, double factor, const double *restrict values,
                            size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * values[i];
}
