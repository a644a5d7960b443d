#include "num/sparse.h"

#include "num/blas.h"
#include "num/random.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { KRYLOV = 24, FILTER_STEPS = 64, MOST_ROUNDS = 4000 };

void sparse_free(struct sparse *matrix) {
    free(matrix->starts);
    free(matrix->columns);
    free(matrix->values);
}

static void multiply(const struct sparse *matrix, const double *vector, double *product) {
    for (size_t row = 0; row < matrix->size; row++) {
        double sum = 0;
        for (size_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++)
            sum += matrix->values[k] * vector[matrix->columns[k]];
        product[row] = sum;
    }
}

/* Scales to unit length and returns the length that it had. */
static double normalize(double *vector, size_t size) {
    const double length = sqrt(cblas_ddot((int)size, vector, 1, vector, 1));
    if (length > 0)
        cblas_dscal((int)size, 1 / length, vector, 1);
    return length;
}

/* Power iteration, which leaves little but the leading eigenvectors. False if nothing is left. */
static bool filter(const struct sparse *matrix, double *vector, double *scratch) {
    for (int step = 0; step < FILTER_STEPS; step += 2) {
        multiply(matrix, vector, scratch);
        multiply(matrix, scratch, vector);
        if (normalize(vector, matrix->size) == 0)
            return false;
    }
    return true;
}

/* Arnoldi's process from basis[0], which tells those eigenvectors apart. Returns the largest
 * modulus of a Ritz value. */
static double largest_ritz_value(const struct sparse *matrix, double *basis) {
    const size_t size = matrix->size;
    double hessenberg[KRYLOV][KRYLOV + 1] = {{0}}; /* by columns */
    int order = 0;
    for (bool spanned = false; order < KRYLOV && !spanned; order++) {
        double *next = basis + (size_t)(order + 1) * size;
        multiply(matrix, next - size, next);
        const double length = cblas_dnrm2((int)size, next, 1);
        for (int pass = 0; pass < 2; pass++)
            for (int i = 0; i <= order; i++) {
                const double *earlier = basis + (size_t)i * size;
                const double overlap = cblas_ddot((int)size, earlier, 1, next, 1);
                cblas_daxpy((int)size, -overlap, earlier, 1, next, 1);
                hessenberg[order][i] += overlap;
            }
        hessenberg[order][order + 1] = normalize(next, size);
        spanned = hessenberg[order][order + 1] <= 1e-10 * length;
    }
    double real[KRYLOV];
    double imaginary[KRYLOV];
    double work[KRYLOV];
    const int one = 1;
    const int stride = KRYLOV + 1;
    const int room = KRYLOV;
    int failed;
    LAPACK_dhseqr("E", "N", &order, &one, &order, hessenberg[0], &stride, real, imaginary, work,
                  &one, work, &room, &failed);
    double largest = 0;
    for (int i = 0; i < order && !failed; i++)
        largest = fmax(largest, hypot(real[i], imaginary[i]));
    return failed ? NAN : largest;
}

enum status sparse_spectral_radius(const struct sparse *matrix, double *radius) {
    blas_prepare();
    double *basis = calloc((KRYLOV + 1) * matrix->size, sizeof *basis);
    if (!basis)
        return STATUS_NO_MEMORY;
    struct random random = random_stream(0, "spectral radius", "", 0);
    for (size_t i = 0; i < matrix->size; i++)
        basis[i] = random_between(&random, -1, 1);

    enum status status = STATUS_NO_CONVERGENCE;
    *radius = NAN;
    for (int round = 0; round < MOST_ROUNDS && status != STATUS_OK; round++) {
        const double previous = *radius;
        const bool alive = filter(matrix, basis, basis + matrix->size);
        *radius = alive ? largest_ritz_value(matrix, basis) : 0;
        if (fabs(*radius - previous) <= 1e-9 * *radius)
            status = STATUS_OK;
    }
    free(basis);
    return status;
}
