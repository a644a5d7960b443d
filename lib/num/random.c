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

/* Fisher and Yates, with places drawn a batch ahead so that their memory is fetched at once. */
void random_shuffle(struct random *random, uint32_t *items, size_t count) {
    enum { BATCH = 32 };
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t size = count - first < BATCH ? count - first : BATCH;
        size_t places[BATCH];
        for (size_t i = 0; i < size; i++) {
            places[i] = random_below(random, first + i + 1);
            __builtin_prefetch(&items[places[i]], 1);
        }
        for (size_t i = 0; i < size; i++) {
            const uint32_t held = items[first + i];
            items[first + i] = items[places[i]];
            items[places[i]] = held;
        }
    }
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
