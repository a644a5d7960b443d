#include "num/simd.h"

/* libmvec's exp and a division are several times faster than its double-precision tanh. */
VECTORIZED void simd_tanh(double *values, size_t count) {
    const size_t padded = simd_padded(count);
#pragma omp simd
    for (size_t i = 0; i < padded; i++)
        values[i] = 1 - 2 / (exp(2 * values[i]) + 1);
}
