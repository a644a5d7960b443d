#include "edm/dynamics.h"

enum {
    RINGS = 3,
    GENES = 9,
    SPECIES = 5,
    RESOURCES = 3,
    DELAY_STEPS = 170,
    RING_EQUATIONS = 7,
    MOST_EQUATIONS = SPECIES + RESOURCES
};

typedef int64_t lane_bits __attribute__((vector_size(sizeof(four_doubles))));

typedef void slope_function(const four_doubles *restrict state, four_doubles *restrict slope);

/* The classical fourth-order Runge-Kutta method. */
KERNEL void integrate(four_doubles *state, double step, uint64_t steps, slope_function *slope_at,
                      size_t size) {
    for (; steps > 0; steps--) {
        four_doubles slopes[4][MOST_EQUATIONS], trial[MOST_EQUATIONS];
        slope_at(state, slopes[0]);
#pragma GCC unroll 3
        for (size_t stage = 1; stage < 4; stage++) {
#pragma GCC unroll 8
            for (size_t i = 0; i < size; i++)
                trial[i] = state[i] + (stage < 3 ? step / 2 : step) * slopes[stage - 1][i];
            slope_at(trial, slopes[stage]);
        }
#pragma GCC unroll 8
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

KERNEL void lorenz_slope(const four_doubles *restrict state, four_doubles *restrict slope) {
    slope[0] = 10 * (state[1] - state[0]);
    slope[1] = state[0] * (28 - state[2]) - state[1];
    slope[2] = state[0] * state[1] - 8.0 / 3 * state[2];
}

VECTORIZED static void advance_lorenz(struct dynamics *system, uint64_t steps) {
    integrate(system->state, system->step, steps, lorenz_slope, 3);
}

/* The state is x, then a ring of its past values, each followed by its slope. */
static void start_mackey_glass(double *state, struct random *random, bool standard) {
    (void)standard;
    state[0] = random_between(random, 0.5, 1.3);
    for (size_t i = 0; i <= DELAY_STEPS; i++)
        state[1 + 2 * i] = state[0];
}

KERNEL void produce(const four_doubles *delayed, four_doubles *production) {
    const four_doubles fifth = *delayed * *delayed * *delayed * *delayed * *delayed;
    *production = 0.2 * *delayed / (1 + fifth * fifth);
}

/* Runge-Kutta, with the delayed value at half a step from a cubic through its neighbours. */
VECTORIZED static void advance_mackey_glass(struct dynamics *system, uint64_t steps) {
    const double step = system->step;
    four_doubles *state = system->state;
    four_doubles *const ring = state + 1;
    four_doubles *const last = ring + 2 * DELAY_STEPS;
    four_doubles *now = ring + 2 * (system->steps % (DELAY_STEPS + 1));
    four_doubles *early = now < last ? now + 2 : ring;
    four_doubles start, middle, end;
    produce(early, &start);
    for (; steps > 0; steps--) {
        four_doubles *late = early < last ? early + 2 : ring;
        const four_doubles between = (early[0] + late[0]) / 2 + step * (early[1] - late[1]) / 8;
        produce(&between, &middle);
        produce(late, &end);
        const four_doubles x = state[0];
        const four_doubles first = start - 0.1 * x;
        const four_doubles second = middle - 0.1 * (x + step / 2 * first);
        const four_doubles third = middle - 0.1 * (x + step / 2 * second);
        const four_doubles fourth = end - 0.1 * (x + step * third);
        now[0] = x;
        now[1] = first;
        state[0] = x + step / 6 * (first + 2 * second + 2 * third + fourth);
        start = end;
        now = early;
        early = late;
    }
}

static void start_logistic(double *state, struct random *random, bool standard) {
    (void)standard;
    state[0] = random_between(random, 0.2, 0.7);
    state[1] = random_between(random, 0.2, 0.7);
}

VECTORIZED static void advance_logistic(struct dynamics *system, uint64_t steps) {
    for (; steps > 0; steps--) {
        const four_doubles x = system->state[0];
        const four_doubles y = system->state[1];
        system->state[0] = x * (3.8 - 3.8 * x - system->feedback * y);
        system->state[1] = y * (3.5 - 3.5 * y - system->coupling * x);
    }
}

/* The state is the nine messengers, their proteins, and each ring's signal. */
static void start_repressilator(double *state, struct random *random, bool standard) {
    for (size_t i = 0; i < 2 * GENES; i++)
        state[i] = nudged((double)(i % 3 + 1), random, standard);
}

#define CUBE(value) ((value) * (value) * (value))

/* Here the lanes are the rings of one copy: the messengers, their proteins, and the signal. Chaos
 * fills a thin band of these parameters, so they must not be rounded. */
KERNEL void repressilator_slope(const four_doubles *restrict state, four_doubles *restrict slope) {
    const four_doubles alpha = {205, 151, 107}, beta = {1.9, 1.2, 0.9};
    const four_doubles kappa = {6, 5, 5}, secretion = {0.37, 0.52, 0.48};
    const four_doubles *messenger = state, *protein = state + 3, signal = state[6];
    const four_doubles drive =
        (four_doubles){0, 0.4, 0.3} * (four_doubles){0, protein[0][0], protein[2][0]};
    slope[0] = -messenger[0] + alpha / (1 + CUBE(protein[2]));
    slope[1] = -messenger[1] + alpha / (1 + CUBE(protein[0]) + CUBE(drive));
    slope[2] = -messenger[2] + alpha / (1 + CUBE(protein[1])) + kappa * signal / (1 + signal);
    for (size_t gene = 0; gene < 3; gene++)
        slope[3 + gene] = beta * (messenger[gene] - protein[gene]);
    slope[6] = -3 * signal + secretion * protein[1];
}

static size_t place_in_state(size_t ring, size_t equation) {
    return equation < 6 ? equation / 3 * GENES + 3 * ring + equation % 3 : 2 * GENES + ring;
}

VECTORIZED static void advance_repressilator(struct dynamics *system, uint64_t steps) {
    for (size_t copy = 0; copy < system->copies; copy++) {
        four_doubles rings[RING_EQUATIONS] = {0};
        for (size_t i = 0; i < RING_EQUATIONS; i++)
            for (size_t ring = 0; ring < RINGS; ring++)
                rings[i][ring] = system->state[place_in_state(ring, i)][copy];
        integrate(rings, system->step, steps, repressilator_slope, RING_EQUATIONS);
        for (size_t i = 0; i < RING_EQUATIONS; i++)
            for (size_t ring = 0; ring < RINGS; ring++)
                system->state[place_in_state(ring, i)][copy] = rings[i][ring];
    }
}

static void start_huisman(double *state, struct random *random, bool standard) {
    for (size_t i = 0; i < SPECIES + RESOURCES; i++)
        state[i] = nudged(i < SPECIES ? 0.1 : 10, random, standard);
}

KERNEL void huisman_slope(const four_doubles *restrict state, four_doubles *restrict slope) {
    static const double half_saturation[RESOURCES][SPECIES] = {{0.20, 0.05, 0.50, 0.05, 0.50},
                                                               {0.15, 0.06, 0.05, 0.50, 0.30},
                                                               {0.15, 0.50, 0.30, 0.06, 0.05}};
    static const double content[RESOURCES][SPECIES] = {{0.20, 0.10, 0.10, 0.10, 0.10},
                                                       {0.10, 0.20, 0.10, 0.10, 0.20},
                                                       {0.10, 0.10, 0.20, 0.20, 0.10}};
    const four_doubles *resource = state + SPECIES;
    for (size_t j = 0; j < RESOURCES; j++)
        slope[SPECIES + j] = 0.25 * (10 - resource[j]);
#pragma GCC unroll 5
    for (size_t i = 0; i < SPECIES; i++) {
        four_doubles growth = resource[0] / (half_saturation[0][i] + resource[0]);
        for (size_t j = 1; j < RESOURCES; j++) {
            const four_doubles allowed = resource[j] / (half_saturation[j][i] + resource[j]);
            const lane_bits scarcer = allowed < growth;
            growth =
                (four_doubles)((scarcer & (lane_bits)allowed) | (~scarcer & (lane_bits)growth));
        }
        slope[i] = state[i] * (growth - 0.25);
        for (size_t j = 0; j < RESOURCES; j++)
            slope[SPECIES + j] -= content[j][i] * growth * state[i];
    }
}

VECTORIZED static void advance_huisman(struct dynamics *system, uint64_t steps) {
    integrate(system->state, system->step, steps, huisman_slope, SPECIES + RESOURCES);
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
