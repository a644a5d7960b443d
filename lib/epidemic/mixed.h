/* An outbreak in a well-mixed crowd, event by event (Gillespie 1977), and what is reported of it.
 */
#pragma once

#include "epidemic/sir_ode.h"
#include "num/random.h"

/* Moves whole numbers of people on by `span` units of time. */
void mixed_advance(struct sir_model model, double span, struct random *random,
                   struct sir_state *state);

enum count_noise { NOISE_NONE, NOISE_POISSON, NOISE_NEGATIVE_BINOMIAL };

/* A count whose mean is `share` of the people. Without noise each is counted with that chance. The
 * negative binomial's variance is mean + mean^2 / dispersion. */
double mixed_report(double people, double share, enum count_noise noise, double dispersion,
                    struct random *random);
