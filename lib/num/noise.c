#include "num/noise.h"

#include "num/hash.h"
#include "num/turns.h"

struct noise noise_start(struct random *random) {
    struct noise noise;
    for (size_t word = 0; word < 4; word++)
        for (size_t stream = 0; stream < NOISE_STREAMS; stream++)
            noise.state[word][stream] = hash_mix(random_bits(random));
    return noise;
}

/* With value = 2^k m and m near 1, this is k ln 2 + 2 atanh((m - 1) / (m + 1)). */
KERNEL float logarithm(float value) {
    const int32_t root_of_half = 0x3f3504f3;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int32_t exponent = (bits - root_of_half) >> 23;
    bits -= exponent * (1 << 23);
    memcpy(&value, &bits, sizeof bits);
    const float ratio = (value - 1) / (value + 1);
    const float square = ratio * ratio;
    return (float)exponent * (float)M_LN2 +
           ratio * (2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7))));
}

KERNEL void draw_bits(struct noise *restrict noise, uint64_t *restrict bits, size_t count) {
    uint64_t(*state)[NOISE_STREAMS] = noise->state;
    for (size_t first = 0; first < count; first += NOISE_STREAMS) {
#pragma GCC unroll 1 /* unrolled, it would not be vectorised */
        for (size_t i = 0; i < NOISE_STREAMS; i++) {
            struct random stream = {{state[0][i], state[1][i], state[2][i], state[3][i]}};
            bits[first + i] = random_bits(&stream);
            for (size_t word = 0; word < 4; word++)
                state[word][i] = stream.state[word];
        }
    }
}

VECTORIZED void noise_fill(struct noise *noise, float *values, size_t count) {
    enum { MOST_PAIRS = 256 };
    uint64_t bits[MOST_PAIRS];
    for (size_t first = 0; first < count; first += 2 * (size_t)MOST_PAIRS) {
        const size_t pairs = (count - first) / 2 < MOST_PAIRS ? (count - first) / 2 : MOST_PAIRS;
        float *cosines = values + first;
        float *sines = cosines + pairs;
        draw_bits(noise, bits, pairs);
        /* Two short loops overlap their iterations better than one long one. */
#pragma omp simd
        for (size_t i = 0; i < pairs; i++) {
            const float uniform = ((float)(int32_t)(bits[i] >> 33) + 0.5F) * 0x1p-31F;
            cosines[i] = sqrtf(-2 * logarithm(uniform));
            sines[i] = (float)(int32_t)bits[i] * 0x1p-32F;
        }
#pragma omp simd
        for (size_t i = 0; i < pairs; i++) {
            const float radius = cosines[i];
            cosines[i] = radius * turns_cosine(sines[i]);
            sines[i] = radius * turns_sine(sines[i]);
        }
    }
}
