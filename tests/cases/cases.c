/* Transforms and cleaning against their invariants. */
#include "../check.h"
#include "cases/clean.h"
#include "cases/transform.h"
#include "num/random.h"

static void transforms_invert(struct random *random) {
    for (int round = 0; round < 5000; round++) {
        const struct transform transform = {round % 2 ? TRANSFORM_LOCAL : TRANSFORM_AVERAGE,
                                            1 + random_below(random, 9),
                                            random_between(random, 0.1, 3)};
        double counts[10];
        for (size_t i = 0; i < 10; i++)
            counts[i] = (double)(random_below(random, 2) * random_below(random, 100000));
        const double rate = transform_forward(&transform, counts + 9);
        CHECK_NEAR(transform_invert(&transform, counts + 9, rate), counts[9], 1e-8);
        CHECK(transform_invert(&transform, counts + 9, -1e9) == 0);
    }
}

static void spreading_keeps_the_total(struct random *random) {
    for (int round = 0; round < 2000; round++) {
        double counts[20];
        double total = 0;
        for (size_t i = 0; i < 20; i++)
            total += counts[i] = (double)random_below(random, 100) - 35;
        clean_negatives(&(struct series){0, 1, 20, 1, counts}, NEGATIVE_SPREAD);
        double kept = 0;
        for (size_t i = 0; i < 20; i++) {
            CHECK(counts[i] >= 0 && counts[i] == floor(counts[i]));
            kept += counts[i];
        }
        CHECK(kept == fmax(total, 0));
    }
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    transforms_invert(&random);
    spreading_keeps_the_total(&random);
}
