/* Chaotic model systems, as test data. */
#pragma once

#include "num/random.h"
#include "num/simd.h"

#include <stdbool.h>
#include <stddef.h>

enum dynamics_name {
    DYNAMICS_LORENZ,       /* Lorenz (1963), with 10, 28 and 8/3 */
    DYNAMICS_MACKEY_GLASS, /* x' = 0.2 x(t - 17) / (1 + x(t - 17)^10) - 0.1 x */
    DYNAMICS_LOGISTIC, /* x <- x (3.8 - 3.8 x - feedback y), y <- y (3.5 - 3.5 y - coupling x) */
    DYNAMICS_REPRESSILATOR, /* a ring of three genes that drives two others */
    DYNAMICS_HUISMAN,       /* five species on three resources (Huisman and Weissing 2001) */
};

enum { DYNAMICS_MOST_STATES = 344, DYNAMICS_LANES = 4 };

struct dynamics;

struct dynamics_model {
    const char *variables; /* the names of those observed, with commas */
    size_t observed;       /* they are the first of the states */
    double step;           /* of the integration */
    bool step_is_set;      /* no other step will do */
    double every, burn_in;
    double spacing; /* the mean time between snapshots */
    void (*start)(double *state, struct random *random, bool standard);
    void (*advance)(struct dynamics *system, uint64_t steps);
};

const struct dynamics_model *dynamics_model(enum dynamics_name name);

/* Copies of a model that step together, a vector lane each. */
struct dynamics {
    double step, coupling, feedback;
    size_t copies;
    uint64_t steps; /* taken so far; the caller of `advance` counts them */
    four_doubles state[DYNAMICS_MOST_STATES];
};
