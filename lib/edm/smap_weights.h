/* The weights of one query of an S-map. Arrays are padded to SIMD_PADDING. */
#pragma once

#include <stddef.h>

/* The distances from a query to the rows of `columns`, which lie `padded` apart. */
void smap_measure(const double *columns, size_t dimension, size_t padded, const double *query,
                  double *restrict distances);

/* Turns distances into (nearest d - d) / mean d. Only the ratios of weights matter, and so the
 * largest is 1 at any theta. All but the `used` rows have an infinite distance. */
void smap_relate(double *distances, size_t padded, size_t used);

/* Sums of w, w y and w y^2. */
struct weighted {
    double weight, first, second;
};

/* Writes the squares of the weights. */
struct weighted smap_weigh(const double *restrict related, double theta,
                           const double *restrict targets, size_t padded, double *restrict squares);
