/* Simplex in single precision, with a vector lane for each of many estimates.
 *
 * A key is a squared distance whose lowest bits give way to the place of its row. That leaves 15
 * bits of the square at 256 rows, and 8 at 32,768. */
#pragma once

#include "num/simd.h"

#include <stdint.h>
#include <string.h>

enum { KEY_LANES = 16, KEY_STRIDE = 4 /* keys that sink together */ };

static const float KEY_FAR = 1e30F;

/* Squares are never negative, so their bits have the same order as they do. */
KERNEL int32_t float_bits(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The bits that hold a place among so many rows. */
KERNEL int32_t key_mask(size_t rows) {
    int32_t mask = KEY_STRIDE - 1;
    while ((size_t)mask < rows - 1)
        mask = 2 * mask + 1;
    return mask;
}

KERNEL int32_t key_pack(float square, int32_t mask, size_t place) {
    return (float_bits(square) & ~mask) | (int32_t)place;
}

KERNEL float key_distance(int32_t key, int32_t mask) {
    const int32_t bits = key & ~mask;
    float square;
    memcpy(&square, &bits, sizeof square);
    return sqrtf(square);
}

KERNEL void keys_clear(int32_t nearest[][KEY_LANES], size_t count, int32_t mask) {
    for (size_t k = 0; k == 0 || k < count; k++)
        for (size_t i = 0; i < KEY_LANES; i++)
            nearest[k][i] = key_pack(KEY_FAR, mask, 0);
}

/* Keeps the `count` smallest keys, rising. New ones sink through them with no branch. */
KERNEL void keys_sink(int32_t nearest[][KEY_LANES], size_t count,
                      int32_t keys[KEY_STRIDE][KEY_LANES]) {
    for (size_t k = 0; k < count; k++) {
#pragma omp simd simdlen(KEY_LANES)
        for (size_t i = 0; i < KEY_LANES; i++) {
            int32_t held = nearest[k][i];
#pragma GCC unroll 4
            for (size_t step = 0; step < KEY_STRIDE; step++) {
                const int32_t key = keys[step][i];
                keys[step][i] = key > held ? key : held;
                held = key < held ? key : held;
            }
            nearest[k][i] = held;
        }
        KEEP_ROUNDS_APART;
    }
}

/* The weighted means of the responses at the places of the nearest. */
KERNEL void keys_estimate(int32_t nearest[][KEY_LANES], size_t neighbors, int32_t mask,
                          const float *responses, float *estimates) {
    float least[KEY_LANES], scale[KEY_LANES], sum[KEY_LANES], total[KEY_LANES];
#pragma omp simd
    for (size_t i = 0; i < KEY_LANES; i++) {
        least[i] = key_distance(nearest[0][i], mask);
        scale[i] = 1 / (least[i] + 1e-20F);
        sum[i] = responses[nearest[0][i] & mask];
        total[i] = 1;
    }
    for (size_t k = 1; k < neighbors; k++) {
#pragma omp simd
        for (size_t i = 0; i < KEY_LANES; i++) {
            const struct fraction decay =
                simd_exp_fraction((least[i] - key_distance(nearest[k][i], mask)) * scale[i]);
            const float weight = decay.above / decay.below;
            sum[i] += weight * responses[nearest[k][i] & mask];
            total[i] += weight;
        }
    }
#pragma omp simd
    for (size_t i = 0; i < KEY_LANES; i++)
        estimates[i] = sum[i] / total[i];
}
