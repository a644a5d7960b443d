#include "epidemic/sir_ode.h"

#include "num/simd.h"

#include <stdbool.h>

/* A compartment that has fallen to this share of its first value is empty. Following it further
 * would take ever more steps. */
#define NEGLIGIBLE 1e-24

/* Sets the unit of time, in which the terms neither overflow nor vanish, whatever the rates, and
 * gives the rates in that unit. */
KERNEL void choose_units(struct sir_solver *restrict solver, double *restrict contact,
                         double *restrict recovery) {
    double *susceptible = solver->susceptible[0];
    double *infected = solver->infected[0];
#pragma omp simd
    for (size_t i = 0; i < SIR_LANES; i++) {
        susceptible[i] = susceptible[i] < solver->least_susceptible[i] ? 0 : susceptible[i];
        infected[i] = infected[i] < solver->least_infected[i] ? 0 : infected[i];
        const double mixing = susceptible[i] + (susceptible[i] > 0 ? infected[i] : 0);
        const double speed = solver->beta[i] * mixing / solver->population[i] + solver->gamma[i];
        const bool moves = (speed > 0) & (infected[i] > 0);
        const double unit = solver->unit[i] = 1 / (moves ? speed : 1);
        const double meeting = solver->beta[i] * unit / solver->population[i];
        const double leaving = solver->gamma[i] * unit;
        contact[i] = (moves & (susceptible[i] > 0)) ? meeting : 0;
        recovery[i] = moves ? leaving : 0;
    }
}

/* The last two terms bound the error, since either may vanish by symmetry. */
KERNEL double tail(const double *terms, size_t lane) {
    const double *last = terms + ((size_t)SIR_ORDER - 1) * SIR_LANES;
    const double size = (fabs(last[lane]) + fabs(last[SIR_LANES + lane])) / terms[lane];
    return terms[lane] > 0 ? size : 0;
}

KERNEL void choose_steps(struct sir_solver *solver) {
    _Static_assert(SIR_ORDER == 16, "four square roots take the root of the order");
#pragma omp simd
    for (size_t i = 0; i < SIR_LANES; i++) {
        const double size =
            tail((double *)solver->infected, i) + tail((double *)solver->susceptible, i);
        const double step = solver->unit[i] * sqrt(sqrt(sqrt(sqrt(1e-12 / size))));
        solver->step[i] = size > 0 ? step : INFINITY;
    }
}

VECTORIZED static void expand(struct sir_solver *solver) {
    double rates[2][SIR_LANES];
    choose_units(solver, rates[0], rates[1]);
    const four_doubles contact = *(four_doubles *)rates[0];
    const four_doubles recovery = *(four_doubles *)rates[1];
    four_doubles *susceptible = (four_doubles *)solver->susceptible;
    four_doubles *infected = (four_doubles *)solver->infected;
#pragma GCC unroll 16
    for (int k = 0; k < SIR_ORDER; k++) {
        /* The newest terms come last, so that the rest of the sum need not wait for them. */
        four_doubles product = {0};
        if (k % 2 == 0)
            product = susceptible[k / 2] * infected[k / 2];
#pragma GCC unroll 8
        for (int j = k / 2 + 1; j <= k; j++)
            product += susceptible[j] * infected[k - j] + susceptible[k - j] * infected[j];
        const double share = 1.0 / (k + 1);
        susceptible[k + 1] = -(contact * share) * product;
        infected[k + 1] = -susceptible[k + 1] - (recovery * share) * infected[k];
    }
    choose_steps(solver);
}

/* One lane's series less its constant. Even and odd terms are summed apart, which halves the wait.
 */
KERNEL double change(const void *series, size_t lane, double time) {
    const double *terms = (const double *)series + lane;
    const double square = time * time;
    double even = terms[(size_t)SIR_ORDER * SIR_LANES];
    double odd = terms[((size_t)SIR_ORDER - 1) * SIR_LANES];
#pragma GCC unroll 8
    for (size_t k = SIR_ORDER - 2; k > 0; k -= 2) {
        even = even * square + terms[k * SIR_LANES];
        odd = odd * square + terms[(k - 1) * SIR_LANES];
    }
    return even * square + odd * time;
}

/* Moves each lane to the end of its step, unless that step already covers `until`. */
VECTORIZED static void move_on(struct sir_solver *solver, double until) {
#pragma omp simd
    for (size_t i = 0; i < SIR_LANES; i++) {
        const double whole = solver->step[i];
        const double step = until > solver->time[i] + whole ? whole : 0;
        const double cases = -change(solver->susceptible, i, step / solver->unit[i]);
        const double rise = change(solver->infected, i, step / solver->unit[i]);
        solver->susceptible[0][i] -= cases;
        solver->infected[0][i] += rise;
        solver->recovered[i] += cases - rise;
        solver->cases[i] += cases;
        solver->time[i] += step;
    }
    expand(solver);
}

/* Spare lanes repeat the first course. */
static void start_all(struct sir_solver *solver, const struct sir_course *courses, size_t count) {
    for (size_t i = 0; i < SIR_LANES; i++) {
        const struct sir_course *course = &courses[i < count ? i : 0];
        solver->beta[i] = course->model.beta;
        solver->gamma[i] = course->model.gamma;
        solver->population[i] = course->model.population;
        solver->susceptible[0][i] = course->start.susceptible;
        solver->infected[0][i] = course->start.infected;
        solver->recovered[i] = course->start.recovered;
        solver->cases[i] = course->start.cases;
        solver->least_susceptible[i] = NEGLIGIBLE * course->start.susceptible;
        solver->least_infected[i] = NEGLIGIBLE * course->start.infected;
        solver->time[i] = 0;
    }
    expand(solver);
}

void sir_start(struct sir_solver *solver, struct sir_model model, struct sir_state state) {
    start_all(solver, &(struct sir_course){.model = model, .start = state}, 1);
}

struct sir_state sir_advance(struct sir_solver *solver, double time) {
    while (time > solver->time[0] + solver->step[0])
        move_on(solver, time);
    const double elapsed = (time - solver->time[0]) / solver->unit[0];
    const double cases = -change(solver->susceptible, 0, elapsed);
    const double rise = change(solver->infected, 0, elapsed);
    return (struct sir_state){solver->susceptible[0][0] - cases, solver->infected[0][0] + rise,
                              solver->recovered[0] + (cases - rise), solver->cases[0] + cases};
}

/* Fills in the times from `first` on that the lane's step covers, and returns their end. */
KERNEL size_t fill_step(const struct sir_solver *solver, size_t lane, const double *times,
                        size_t first, size_t count, double *restrict cases,
                        double *restrict infected) {
    const double start = solver->time[lane];
    size_t end = first;
    while (end < count && !(times[end] > start + solver->step[lane]))
        end++;
    const double pace = 1 / solver->unit[lane];
    const double infected_before = solver->infected[0][lane];
#pragma omp simd
    for (size_t i = first; i < end; i++) {
        const double elapsed = (times[i] - start) * pace;
        cases[i] = solver->cases[lane] - change(solver->susceptible, lane, elapsed);
        infected[i] = infected_before + change(solver->infected, lane, elapsed);
    }
    return end;
}

VECTORIZED void sir_solve_all(const struct sir_course *courses, size_t count, const double *times,
                              size_t time_count) {
    struct sir_solver solver;
    size_t done[SIR_LANES] = {0};
    for (start_all(&solver, courses, count);; move_on(&solver, times[time_count - 1])) {
        size_t finished = 0;
        for (size_t i = 0; i < count; i++) {
            done[i] = fill_step(&solver, i, times, done[i], time_count, courses[i].cases,
                                courses[i].infected);
            finished += done[i] == time_count;
        }
        if (finished == count)
            return;
    }
}

static struct sir_state euler_step(struct sir_model model, struct sir_state state, double step) {
    const double cases = step * model.beta * state.susceptible * state.infected / model.population;
    const double recoveries = step * model.gamma * state.infected;
    return (struct sir_state){state.susceptible - cases, state.infected + cases - recoveries,
                              state.recovered + recoveries, state.cases + cases};
}

struct sir_state sir_euler_advance(struct sir_euler *euler, double time) {
    /* Rounding must not make the whole steps one fewer. */
    for (const size_t due = (size_t)(time / euler->step * (1 + 1e-12)); euler->steps < due;
         euler->steps++)
        euler->state = euler_step(euler->model, euler->state, euler->step);
    return euler_step(euler->model, euler->state,
                      fmax(time - (double)euler->steps * euler->step, 0));
}
