/* Orthonormal columns, to take out of other columns what a regression on them would explain.
 * They do without BLAS, which would cost edm-ccm 200 MB of address space. */
#pragma once

#include "edm/arena.h"

#include <stdbool.h>

/* A column that keeps less than this share of its squares is no new direction. */
static const double BASIS_LEAST_SHARE = 1e-12;

struct basis {
    size_t rows, count;
    double *columns;
    double *shares; /* how much of each direction basis_remove takes out; 1 unless it is changed */
};

/* An empty basis with room for `most` columns. */
struct basis basis_create(size_t rows, size_t most, struct arena *arena);

static inline double *basis_column(const struct basis *basis, size_t column) {
    return basis->columns + column * basis->rows;
}

double basis_dot(const struct basis *basis, const double *one, const double *other);

/* Takes the basis out of `values`, in place. */
void basis_remove(const struct basis *basis, double *values);

/* Adds what is new in one * other, and says whether anything was. `other` may be NULL. */
bool basis_add(struct basis *basis, const double *one, const double *other);
