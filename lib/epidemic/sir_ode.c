#include "epidemic/sir_ode.h"

#include "num/simd.h"

#include <stdbool.h>
#include <string.h>

/* A compartment that has fallen to this share of its first value is empty. Following it further
 * would take ever more steps. */
#define NEGLIGIBLE 1e-24

static void expand(struct sir_solver *solver) {
    const struct sir_model *model = &solver->model;
    struct sir_state *state = &solver->state;
    double susceptible[SIR_ORDER + 1];
    double infected[SIR_ORDER + 1];

    susceptible[0] = state->susceptible =
        state->susceptible < NEGLIGIBLE * solver->first.susceptible ? 0 : state->susceptible;
    infected[0] = state->infected =
        state->infected < NEGLIGIBLE * solver->first.infected ? 0 : state->infected;

    /* In this unit of time the terms neither overflow nor vanish, whatever the rates. */
    const double speed = model->beta * (susceptible[0] + (susceptible[0] > 0 ? infected[0] : 0)) /
                             model->population +
                         model->gamma;
    const bool moves = speed > 0 && infected[0] > 0;
    solver->unit = moves ? 1 / speed : 1;
    const double contact =
        moves && susceptible[0] > 0 ? model->beta * solver->unit / model->population : 0;
    const double recovery = moves ? model->gamma * solver->unit : 0;
#pragma GCC unroll 16
    for (int k = 0; k < SIR_ORDER; k++) {
        /* The newest terms come last, so that the rest of the sum need not wait for them. */
        double product = k % 2 ? 0 : susceptible[k / 2] * infected[k / 2];
#pragma GCC unroll 8
        for (int j = k / 2 + 1; j <= k; j++)
            product += susceptible[j] * infected[k - j] + susceptible[k - j] * infected[j];
        const double share = 1.0 / (k + 1);
        susceptible[k + 1] = -(contact * share) * product;
        infected[k + 1] = -susceptible[k + 1] - (recovery * share) * infected[k];
    }
    memcpy(solver->susceptible, susceptible, sizeof susceptible);
    memcpy(solver->infected, infected, sizeof infected);

    /* The last two terms bound the error, since either may vanish by symmetry. */
    double size = 0;
    for (int k = SIR_ORDER - 1; k <= SIR_ORDER; k++)
        size += (infected[0] > 0 ? fabs(infected[k] / infected[0]) : 0) +
                (susceptible[0] > 0 ? fabs(susceptible[k] / susceptible[0]) : 0);
    _Static_assert(SIR_ORDER == 16, "four square roots take the root of the order");
    solver->step = size > 0 ? solver->unit * sqrt(sqrt(sqrt(sqrt(1e-12 / size)))) : INFINITY;
}

/* The series less its constant. Even and odd terms are summed apart, which halves the wait. */
KERNEL double change(const double *terms, double time) {
    const double square = time * time;
    double even = terms[SIR_ORDER];
    double odd = terms[SIR_ORDER - 1];
#pragma GCC unroll 8
    for (int k = SIR_ORDER - 2; k > 0; k -= 2) {
        even = even * square + terms[k];
        odd = odd * square + terms[k - 1];
    }
    return even * square + odd * time;
}

static inline struct sir_state state_after(const struct sir_solver *solver, double elapsed) {
    const struct sir_state *state = &solver->state;
    const double cases = -change(solver->susceptible, elapsed / solver->unit);
    const double rise = change(solver->infected, elapsed / solver->unit);
    return (struct sir_state){state->susceptible - cases, state->infected + rise,
                              state->recovered + (cases - rise), state->cases + cases};
}

void sir_start(struct sir_solver *solver, struct sir_model model, struct sir_state state) {
    solver->model = model;
    solver->first = solver->state = state;
    solver->time = 0;
    expand(solver);
}

static void reach(struct sir_solver *solver, double time) {
    while (time > solver->time + solver->step) {
        solver->state = state_after(solver, solver->step);
        solver->time += solver->step;
        expand(solver);
    }
}

struct sir_state sir_advance(struct sir_solver *solver, double time) {
    reach(solver, time);
    return state_after(solver, time - solver->time);
}

VECTORIZED void sir_advance_all(struct sir_solver *solver, const double *times, size_t count,
                                double *cases, double *infected) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        reach(solver, times[end++]);
        while (end < count && times[end] <= solver->time + solver->step)
            end++;
        const double pace = 1 / solver->unit;
#pragma omp simd
        for (size_t i = first; i < end; i++) {
            const double elapsed = (times[i] - solver->time) * pace;
            cases[i] = solver->state.cases - change(solver->susceptible, elapsed);
            infected[i] = solver->state.infected + change(solver->infected, elapsed);
        }
    }
}

struct sir_state sir_euler(struct sir_model model, struct sir_state state, double step) {
    const double cases = step * model.beta * state.susceptible * state.infected / model.population;
    const double recoveries = step * model.gamma * state.infected;
    return (struct sir_state){state.susceptible - cases, state.infected + cases - recoveries,
                              state.recovered + recoveries, state.cases + cases};
}
