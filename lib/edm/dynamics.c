#include "edm/dynamics.h"

#include "num/simd.h"

enum { RINGS = 3, GENES = 9, SPECIES = 5, RESOURCES = 3, DELAY_STEPS = 170, MOST_EQUATIONS = 21 };

typedef void slope_function(const double *state, double *slope);

/* The classical fourth-order Runge-Kutta method. */
KERNEL void integrate(struct dynamics *system, uint64_t steps, slope_function *slope_at,
                      size_t size) {
    const double step = system->step;
    double *state = system->state;
    for (system->steps += steps; steps > 0; steps--) {
        double slopes[4][MOST_EQUATIONS], trial[MOST_EQUATIONS];
        slope_at(state, slopes[0]);
        for (size_t stage = 1; stage < 4; stage++) {
            for (size_t i = 0; i < size; i++)
                trial[i] = state[i] + (stage < 3 ? step / 2 : step) * slopes[stage - 1][i];
            slope_at(trial, slopes[stage]);
        }
        for (size_t i = 0; i < size; i++)
            state[i] +=
                step / 6 * (slopes[0][i] + 2 * slopes[1][i] + 2 * slopes[2][i] + slopes[3][i]);
    }
}

static double nudged(double value, struct random *random, bool standard) {
    return standard ? value : value * random_between(random, 0.99, 1.01);
}

static void start_lorenz(double *state, struct random *random, bool standard) {
    (void)standard;
    for (size_t i = 0; i < 3; i++)
        state[i] = random_between(random, -10, 10) + (i == 2 ? 25 : 0);
}

static void lorenz_slope(const double *state, double *slope) {
    slope[0] = 10 * (state[1] - state[0]);
    slope[1] = state[0] * (28 - state[2]) - state[1];
    slope[2] = state[0] * state[1] - 8.0 / 3 * state[2];
}

static void advance_lorenz(struct dynamics *system, uint64_t steps) {
    integrate(system, steps, lorenz_slope, 3);
}

/* The state is x, then a ring of its past values, each followed by its slope. */
static void start_mackey_glass(double *state, struct random *random, bool standard) {
    (void)standard;
    state[0] = random_between(random, 0.5, 1.3);
    for (size_t i = 0; i <= DELAY_STEPS; i++)
        state[1 + 2 * i] = state[0];
}

static double production(double delayed) {
    const double fifth = delayed * delayed * delayed * delayed * delayed;
    return 0.2 * delayed / (1 + fifth * fifth);
}

/* Runge-Kutta, with the delayed value at half a step from a cubic through its neighbours. */
static void advance_mackey_glass(struct dynamics *system, uint64_t steps) {
    const double step = system->step;
    double *state = system->state;
    for (; steps > 0; steps--, system->steps++) {
        double *now = state + 1 + 2 * (system->steps % (DELAY_STEPS + 1));
        const double *early = state + 1 + 2 * ((system->steps + 1) % (DELAY_STEPS + 1));
        const double *late = state + 1 + 2 * ((system->steps + 2) % (DELAY_STEPS + 1));
        const double middle =
            production((early[0] + late[0]) / 2 + step * (early[1] - late[1]) / 8);
        const double x = state[0];
        const double first = production(early[0]) - 0.1 * x;
        const double second = middle - 0.1 * (x + step / 2 * first);
        const double third = middle - 0.1 * (x + step / 2 * second);
        const double fourth = production(late[0]) - 0.1 * (x + step * third);
        now[0] = x;
        now[1] = first;
        state[0] = x + step / 6 * (first + 2 * second + 2 * third + fourth);
    }
}

static void start_logistic(double *state, struct random *random, bool standard) {
    (void)standard;
    state[0] = random_between(random, 0.2, 0.7);
    state[1] = random_between(random, 0.2, 0.7);
}

static void advance_logistic(struct dynamics *system, uint64_t steps) {
    for (system->steps += steps; steps > 0; steps--) {
        const double x = system->state[0];
        const double y = system->state[1];
        system->state[0] = x * (3.8 - 3.8 * x - system->feedback * y);
        system->state[1] = y * (3.5 - 3.5 * y - system->coupling * x);
    }
}

/* The state is the nine messengers, their proteins, and each ring's signal. */
static void start_repressilator(double *state, struct random *random, bool standard) {
    for (size_t i = 0; i < 2 * GENES; i++)
        state[i] = nudged((double)(i % 3 + 1), random, standard);
}

static double cube(double value) {
    return value * value * value;
}

/* Chaos fills a thin band of these parameters, so they must not be rounded. */
static void repressilator_slope(const double *state, double *slope) {
    static const double alpha[RINGS] = {205, 151, 107}, beta[RINGS] = {1.9, 1.2, 0.9};
    static const double kappa[RINGS] = {6, 5, 5}, secretion[RINGS] = {0.37, 0.52, 0.48};
    const double drive[RINGS] = {0, 0.4 * state[GENES], 0.3 * state[GENES + 2]};
    for (size_t ring = 0; ring < RINGS; ring++) {
        const double *messenger = state + 3 * ring;
        const double *protein = messenger + GENES;
        const double signal = state[2 * GENES + ring];
        double *change = slope + 3 * ring;
        change[0] = -messenger[0] + alpha[ring] / (1 + cube(protein[2]));
        change[1] = -messenger[1] + alpha[ring] / (1 + cube(protein[0]) + cube(drive[ring]));
        change[2] = -messenger[2] + alpha[ring] / (1 + cube(protein[1])) +
                    kappa[ring] * signal / (1 + signal);
        for (size_t gene = 0; gene < 3; gene++)
            change[GENES + gene] = beta[ring] * (messenger[gene] - protein[gene]);
        slope[2 * GENES + ring] = -3 * signal + secretion[ring] * protein[1];
    }
}

static void advance_repressilator(struct dynamics *system, uint64_t steps) {
    integrate(system, steps, repressilator_slope, 2 * GENES + RINGS);
}

static void start_huisman(double *state, struct random *random, bool standard) {
    for (size_t i = 0; i < SPECIES + RESOURCES; i++)
        state[i] = nudged(i < SPECIES ? 0.1 : 10, random, standard);
}

static void huisman_slope(const double *state, double *slope) {
    static const double half_saturation[RESOURCES][SPECIES] = {{0.20, 0.05, 0.50, 0.05, 0.50},
                                                               {0.15, 0.06, 0.05, 0.50, 0.30},
                                                               {0.15, 0.50, 0.30, 0.06, 0.05}};
    static const double content[RESOURCES][SPECIES] = {{0.20, 0.10, 0.10, 0.10, 0.10},
                                                       {0.10, 0.20, 0.10, 0.10, 0.20},
                                                       {0.10, 0.10, 0.20, 0.20, 0.10}};
    const double *resource = state + SPECIES;
    for (size_t j = 0; j < RESOURCES; j++)
        slope[SPECIES + j] = 0.25 * (10 - resource[j]);
    for (size_t i = 0; i < SPECIES; i++) {
        double growth = INFINITY;
        for (size_t j = 0; j < RESOURCES; j++) {
            const double allowed = resource[j] / (half_saturation[j][i] + resource[j]);
            growth = allowed < growth ? allowed : growth;
        }
        slope[i] = state[i] * (growth - 0.25);
        for (size_t j = 0; j < RESOURCES; j++)
            slope[SPECIES + j] -= content[j][i] * growth * state[i];
    }
}

static void advance_huisman(struct dynamics *system, uint64_t steps) {
    integrate(system, steps, huisman_slope, SPECIES + RESOURCES);
}

const struct dynamics_model *dynamics_model(enum dynamics_name name) {
    static const struct dynamics_model models[] = {
        {"x,y,z", 3, 0.01, false, 0.02, 50, 1, start_lorenz, advance_lorenz},
        {"x", 1, 0.1, true, 1, 1000, 50, start_mackey_glass, advance_mackey_glass},
        {"x,y", 2, 1, true, 1, 300, 10, start_logistic, advance_logistic},
        {"a_D,b_D,c_D,a_R1,b_R1,c_R1,a_R2,b_R2,c_R2", GENES, 0.05, false, 10, 1000, 10,
         start_repressilator, advance_repressilator},
        {"N1,N2,N3,N4,N5,R1,R2,R3", SPECIES + RESOURCES, 0.01, false, 10, 1000, 10, start_huisman,
         advance_huisman},
    };
    return &models[name];
}
