#include "edm/basis.h"

#include "num/simd.h"

#include <math.h>

struct basis basis_create(size_t rows, size_t most, struct arena *arena) {
    return (struct basis){rows, 0, ARENA_TAKE(arena, rows * most, double),
                          ARENA_TAKE(arena, most, double)};
}

/* The sum has a fixed number of parts, so it is the same under every instruction set. */
KERNEL double dot(const double *one, const double *other, size_t count) {
    double parts[SIMD_PADDING] = {0}, sum = 0;
    size_t row = 0;
    for (; row + SIMD_PADDING <= count; row += SIMD_PADDING)
#pragma omp simd simdlen(SIMD_PADDING)
        for (size_t i = 0; i < SIMD_PADDING; i++)
            parts[i] += one[row + i] * other[row + i];
    for (; row < count; row++)
        sum += one[row] * other[row];
    for (size_t i = 0; i < SIMD_PADDING / 4; i++)
        sum += (parts[i] + parts[i + 8]) + (parts[i + 4] + parts[i + 12]);
    return sum;
}

VECTORIZED double basis_dot(const struct basis *basis, const double *one, const double *other) {
    return dot(one, other, basis->rows);
}

VECTORIZED void basis_remove(const struct basis *basis, double *values) {
    for (size_t k = 0; k < basis->count; k++) {
        const double *column = basis_column(basis, k);
        simd_add_scaled(values, -basis->shares[k] * dot(column, values, basis->rows), column,
                        basis->rows);
    }
}

bool basis_add(struct basis *basis, const double *one, const double *other) {
    double *column = basis_column(basis, basis->count);
    for (size_t row = 0; row < basis->rows; row++)
        column[row] = other ? one[row] * other[row] : one[row];
    const double before = basis_dot(basis, column, column);
    basis_remove(basis, column);
    basis_remove(basis, column); /* takes out what rounding left */
    const double after = basis_dot(basis, column, column);
    if (!(after > BASIS_LEAST_SHARE * before))
        return false;
    const double scale = 1 / sqrt(after);
    for (size_t row = 0; row < basis->rows; row++)
        column[row] *= scale;
    basis->shares[basis->count++] = 1;
    return true;
}
