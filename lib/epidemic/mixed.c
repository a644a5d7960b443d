#include "epidemic/mixed.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Waiting times have no memory, so the one that passes the end of the span can be dropped. */
void mixed_advance(struct sir_model model, double span, struct random *random,
                   struct sir_state *state) {
    const double contact = model.beta / model.population;
    struct sir_state now = *state;
    while (now.infected > 0) {
        const double rate = contact * now.susceptible + model.gamma;
        span += log(1 - random_uniform(random)) / (rate * now.infected);
        if (span < 0)
            break;
        const int infects = random_uniform(random) * rate >= model.gamma;
        now.susceptible -= infects;
        now.cases += infects;
        now.infected += 2 * infects - 1;
        now.recovered += 1 - infects;
    }
    *state = now;
}

double mixed_report(double people, double share, enum count_noise noise, double dispersion,
                    struct random *random) {
    const gsl_rng source = random_as_gsl(random);
    if (noise == NOISE_NONE)
        return share < 1 ? gsl_ran_binomial(&source, share, (unsigned)people) : people;
    const double factor =
        noise == NOISE_POISSON ? 1 : gsl_ran_gamma(&source, dispersion, 1 / dispersion);
    return gsl_ran_poisson(&source, people * share * factor);
}
