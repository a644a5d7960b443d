/* Square sparse matrices in compressed rows. */
#pragma once

#include "num/status.h"

#include <stddef.h>
#include <stdint.h>

struct sparse {
    size_t size;
    size_t *starts; /* row i holds entries starts[i] .. starts[i + 1] - 1 */
    uint32_t *columns;
    double *values;
};

void sparse_free(struct sparse *matrix);

/* The largest modulus of an eigenvalue, to about eight digits. It is right when the leading
 * eigenvalues are a complex pair or nearly tied, and exactly 0 for a matrix without cycles. */
enum status sparse_spectral_radius(const struct sparse *matrix, double *radius);
