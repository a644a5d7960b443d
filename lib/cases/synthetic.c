#include "cases/synthetic.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdbool.h>

void synthetic_waves(struct random *random, size_t days, double *level) {
    double from = -2;
    bool rising = true;
    for (size_t day = 0; day < days; rising = !rising) {
        const size_t length = (rising ? 35 : 50) + random_below(random, 50);
        const double to = (rising ? 1 : -1) * random_between(random, 0.3, 1.5);
        for (size_t i = 0; i < length && day < days; i++)
            level[day++] = from + (to - from) * (1 - cos(M_PI * (double)i / (double)length)) / 2;
        from = to;
    }
}

enum schedule { EVERY_DAY, WEEKDAYS, ONCE_A_WEEK };

static bool reports_on(enum schedule schedule, size_t weekday, size_t weekly_day) {
    return schedule == EVERY_DAY || (schedule == WEEKDAYS ? weekday < 5 : weekday == weekly_day);
}

void synthetic_region(struct random *random, const double *shared, size_t days,
                      size_t first_weekday, double *cases) {
    static const double weekday_effect[] = {-0.2, 0.1, 0.2, 0.25, 0.2, -0.1, -0.45};
    const gsl_rng generator = random_as_gsl(random);
    const double size = random_between(random, log(30), log(3000));
    const size_t lag = random_below(random, SYNTHETIC_LONGEST_LAG);
    const double weekday_strength = random_between(random, 0.3, 1.3);
    const double noise = random_between(random, 0.04, 0.15);
    const double kind = random_uniform(random);
    const enum schedule schedule = kind < 0.7 ? EVERY_DAY : kind < 0.92 ? WEEKDAYS : ONCE_A_WEEK;
    const size_t weekly_day = random_below(random, 5);

    synthetic_waves(random, days, cases);
    double held = 0;
    double total = 0;
    for (size_t day = 0; day < days; day++) {
        const size_t weekday = (first_weekday + day) % 7;
        const double mean = exp(size + shared[day + lag] + 0.3 * cases[day] +
                                weekday_strength * weekday_effect[weekday] +
                                gsl_ran_gaussian_ziggurat(&generator, noise));
        held += gsl_ran_poisson(&generator, mean);
        const double event = random_uniform(random);
        if (event < 0.002)
            held += round(4 * mean);
        else if (event < 0.005)
            held -= fmin(round(2 * mean), total + held);
        cases[day] = reports_on(schedule, weekday, weekly_day) && event < 0.99 ? held : 0;
        held -= cases[day];
        total += cases[day];
    }
}
