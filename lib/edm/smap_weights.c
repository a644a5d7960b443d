#include "edm/smap_weights.h"

#include "num/simd.h"

#include <string.h>

/* Sums keep so many parts, so that they vectorise and are the same under every instruction set. */
enum { LANES = SIMD_PADDING };

/* Weights stop at the exponential of this, so that their squares times the data stay normal. */
static const double LOWEST_EXPONENT = -300;

KERNEL double sum_lanes(const double *parts) {
    double sum = 0;
    for (size_t i = 0; i < LANES; i++)
        sum += parts[i];
    return sum;
}

VECTORIZED void smap_measure(const double *columns, size_t dimension, size_t padded,
                             const double *query, double *restrict distances) {
    for (size_t first = 0; first < padded; first += LANES) {
        double squares[LANES];
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++)
            squares[i] = (columns[first + i] - query[0]) * (columns[first + i] - query[0]);
        for (size_t axis = 1; axis < dimension; axis++) {
            const double *values = columns + axis * padded + first;
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                squares[i] += (values[i] - query[axis]) * (values[i] - query[axis]);
            KEEP_ROUNDS_APART;
        }
        for (size_t i = 0; i < LANES; i++)
            distances[first + i] = sqrt(squares[i]);
    }
}

VECTORIZED void smap_relate(double *distances, size_t padded, size_t used) {
    double sums[LANES] = {0};
    double least[LANES];
    memcpy(least, distances, sizeof least);
    for (const double *part = distances; part < distances + padded; part += LANES)
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++) {
            sums[i] += part[i] < INFINITY ? part[i] : 0;
            least[i] = part[i] < least[i] ? part[i] : least[i];
        }
    double nearest = INFINITY;
    for (size_t i = 0; i < LANES; i++)
        nearest = least[i] < nearest ? least[i] : nearest;
    const double scale = sum_lanes(sums) > 0 ? (double)used / sum_lanes(sums) : 1;
    for (size_t i = 0; i < padded; i++)
        distances[i] = (nearest - distances[i]) * scale;
}

VECTORIZED struct weighted smap_weigh(const double *restrict related, double theta,
                                      const double *restrict targets, size_t padded,
                                      double *restrict squares) {
    for (size_t i = 0; i < padded; i++)
        squares[i] = theta * related[i] > LOWEST_EXPONENT ? theta * related[i] : LOWEST_EXPONENT;
#pragma omp simd
    for (size_t i = 0; i < padded; i++)
        squares[i] = exp(squares[i]);
    double zeroth[LANES] = {0}, first[LANES] = {0}, second[LANES] = {0};
    for (size_t start = 0; start < padded; start += LANES)
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++) {
            const double weight = related[start + i] > -INFINITY ? squares[start + i] : 0;
            const double product = weight * targets[start + i];
            zeroth[i] += weight;
            first[i] += product;
            second[i] += product * targets[start + i];
            squares[start + i] = weight * weight;
        }
    return (struct weighted){sum_lanes(zeroth), sum_lanes(first), sum_lanes(second)};
}
