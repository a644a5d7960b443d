/* The least-squares problem of one query of an S-map, solved two ways. */
#pragma once

#include "edm/embedding.h"

/* The library as u = [1, whitened z, y - mean y]. Its products u_a u_b do not depend on the query,
 * so the normal equations of many queries are one matrix product with their squared weights.
 * Whitening takes out the poor conditioning that close lags of a smooth series bring. */
struct smap_basis {
    size_t dimension, product_count;
    double *means;    /* of z, then of y */
    double *triangle; /* R, by columns, in z - mean z = R' (whitened z) */
    double *products; /* per row, those with b <= a; NULL if the library is singular or too large */
};

struct smap_basis smap_basis_create(const struct embedding *embedding, struct arena *arena);

/* Solves from the weighted sums of the products, which it overwrites. False if that would lose too
 * many digits. */
bool smap_fit_quickly(const struct smap_basis *basis, double *sums, double *coefficients);

/* Solves by orthogonal factors, over `count` rows of the library: `rows`, or else the first.
 * `squares` are those of their weights. */
enum status smap_fit_carefully(const struct embedding *embedding, const uint32_t *rows,
                               const double *squares, size_t count, double *coefficients);
