/* Samples as the rows of a matrix, and what is done to them before they are embedded or clustered.
 */
#pragma once

#include "num/simd.h"
#include "num/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rows {
    size_t count, width;
    double *values; /* row by row, all finite */
};

static inline double *rows_at(const struct rows *rows, size_t row) {
    return rows->values + row * rows->width;
}

KERNEL double squared_distance(const double *one, const double *other, size_t width) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < width; k++)
        sum += (one[k] - other[k]) * (one[k] - other[k]);
    return sum;
}

/* Gives each column mean 0 and deviation 1. A constant column becomes 0. */
void rows_standardize(struct rows *rows);

/* Gives each row length 1, so that distances order as cosines do. A row of zeros stays. */
void rows_normalize(struct rows *rows);

/* Gives each column mean 0, and scales all by one power of two to a largest size near 1. */
void rows_center(struct rows *rows);

/* Keeps the first of each set of equal rows. Writes for each old row the one that now stands for
 * it, and for each kept row how many it stands for. */
enum status rows_merge_equal(struct rows *rows, uint32_t *kept_as, double *weights);

/* The scores of centred rows on their first `width` principal axes, as a new matrix. Axes beyond
 * the rank give 0. */
enum status rows_principal(const struct rows *rows, size_t width, struct rows *scores);
