#include "num/random.h"

#include "num/hash.h"

#include <math.h>

struct random random_stream(uint64_t seed, const char *purpose, const char *keys, uint64_t run) {
    uint64_t name = hash_mix(seed ^ hash_bytes(purpose, strlen(purpose)));
    name = hash_mix(name ^ hash_bytes(keys, strlen(keys)));
    name = hash_mix(name ^ run);
    struct random random;
    for (size_t i = 0; i < 4; i++)
        random.state[i] = hash_mix(name + (i + 1) * 0x9e3779b97f4a7c15U);
    return random;
}

double random_normal(struct random *random) {
    const double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

double random_gap(struct random *random, double probability) {
    return floor(log(1 - random_uniform(random)) / log1p(-probability));
}

static unsigned long draw_integer(void *random) {
    return random_bits(random) >> 32;
}

static double draw_uniform(void *random) {
    return random_uniform(random);
}

gsl_rng random_as_gsl(struct random *random) {
    static const gsl_rng_type type = {.name = "xoshiro256++",
                                      .max = UINT32_MAX,
                                      .size = sizeof(struct random),
                                      .get = draw_integer,
                                      .get_double = draw_uniform};
    return (gsl_rng){.type = &type, .state = random};
}
