/* Transforms and cleaning against their invariants. */
#include "../check.h"
#include "cases/clean.h"
#include "cases/totals.h"
#include "cases/transform.h"
#include "num/random.h"

#include <string.h>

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

enum { DAYS = 40 };

static void clean_totals(const double *totals, size_t length, double *cases) {
    uint8_t repairs[DAYS];
    struct series series = {19340, 1, length, 1, cases}; /* the year turns in the middle */
    memcpy(cases, totals, length * sizeof *cases);
    totals_difference(&series, repairs);
    totals_repair(&series, *totals, repairs);
    clean_negatives(&series, NEGATIVE_ZERO);
}

/* Whatever the totals hold, a forecaster sees at each origin what it would have seen on that day.
 */
static void repairs_never_look_ahead(struct random *random) {
    for (int round = 0; round < 3000; round++) {
        double totals[DAYS] = {1000};
        double total = *totals;
        for (size_t day = 1; day < DAYS; day++) {
            total += (double)random_below(random, 30);
            const double faults[] = {0, NAN, 10 * total, floor(total / 10), total + 300};
            const size_t fault = random_below(random, 40);
            totals[day] = fault < 5 ? faults[fault] : total;
            total = fault == 5   ? 0
                    : fault == 6 ? total + 500
                    : fault == 7 ? floor(0.9 * total)
                                 : total;
        }
        double whole[DAYS];
        double known[DAYS];
        clean_totals(totals, DAYS, whole);
        for (size_t origin = 1; origin < DAYS; origin++) {
            clean_totals(totals, origin + 1, known);
            for (size_t day = 1; day <= origin && !isnan(whole[origin]); day++)
                CHECK(known[day] == whole[day] || (isnan(known[day]) && isnan(whole[day])));
        }
    }
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    transforms_invert(&random);
    spreading_keeps_the_total(&random);
    repairs_never_look_ahead(&random);
}
