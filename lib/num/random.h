/* Random streams: xoshiro256++ (Blackman and Vigna 2021).
 *
 * Stored models rebuild their reservoirs from a seed, so the numbers that these functions give
 * for a seed are part of the model formats and must not change. */
#pragma once

#include <gsl/gsl_rng.h>
#include <stdint.h>

struct random {
    uint64_t state[4];
};

/* The stream of one run of one group. `purpose` names the tool or the part of it that draws, and
 * `keys` is the group's keys as text, or "". Different arguments give unrelated streams. */
struct random random_stream(uint64_t seed, const char *purpose, const char *keys, uint64_t run);

static inline uint64_t random_rotate(uint64_t bits, int places) {
    return (bits << places) | (bits >> (64 - places));
}

static inline uint64_t random_bits(struct random *random) {
    uint64_t *state = random->state;
    const uint64_t result = random_rotate(state[0] + state[3], 23) + state[0];
    const uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = random_rotate(state[3], 45);
    return result;
}

/* Uniform on [0, 1). */
static inline double random_uniform(struct random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline double random_between(struct random *random, double low, double high) {
    return low + (high - low) * random_uniform(random);
}

/* Uniform on 0 .. bound - 1, with a bias under bound / 2^64. */
static inline uint64_t random_below(struct random *random, uint64_t bound) {
    return (uint64_t)(((__uint128_t)random_bits(random) * bound) >> 64);
}

/* The ends of a value that is drawn afresh for each run. They are equal for a fixed one. */
struct draw {
    double low, high;
};

/* Puts the items in a random order. */
void random_shuffle(struct random *random, uint32_t *items, size_t count);

/* Standard normal. */
double random_normal(struct random *random);

/* The failures before the first success, at `probability` of success above 0. A double, because
 * it may pass any integer type. */
double random_gap(struct random *random, double probability);

/* A view for GSL's distributions, which advances `random`. Nothing needs freeing. */
gsl_rng random_as_gsl(struct random *random);
