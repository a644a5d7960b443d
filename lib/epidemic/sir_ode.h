/* The SIR equations of Kermack and McKendrick: S' = -beta S I / N, I' = beta S I / N - gamma I. */
#pragma once

#include <stddef.h>

struct sir_model {
    double beta, gamma, population;
};

struct sir_state {
    double susceptible, infected, recovered;
    double cases; /* infections since the start, which S holds to too few digits when N is large */
};

enum { SIR_ORDER = 16, SIR_LANES = 4 };

/* Solutions by Taylor series. The equations are quadratic, so each term is a short sum of the
 * earlier ones, and one long step serves all the times within it. Each term has to wait for the
 * last, so a solution in every vector lane costs no more than one. */
struct sir_solver {
    /* In powers of time / unit. The constant terms are the state at `time`. */
    double susceptible[SIR_ORDER + 1][SIR_LANES], infected[SIR_ORDER + 1][SIR_LANES];
    double recovered[SIR_LANES], cases[SIR_LANES];
    double beta[SIR_LANES], gamma[SIR_LANES], population[SIR_LANES];
    double least_susceptible[SIR_LANES], least_infected[SIR_LANES];
    double time[SIR_LANES], step[SIR_LANES], unit[SIR_LANES];
};

/* Starts a solution at time 0. */
void sir_start(struct sir_solver *solver, struct sir_model model, struct sir_state state);

/* The state at a time no earlier than the last one asked for. S and I are right to about twelve
 * digits, until they fall to 1e-24 of their first values and become 0. */
struct sir_state sir_advance(struct sir_solver *solver, double time);

struct sir_course {
    struct sir_model model;
    struct sir_state start;
    double *cases, *infected; /* room for a value at each time */
};

/* Solves up to SIR_LANES courses at the same rising times. */
void sir_solve_all(const struct sir_course *courses, size_t count, const double *times,
                   size_t time_count);

/* Euler's method, on a grid of its own. Set `model`, `step` and the state at time 0. */
struct sir_euler {
    struct sir_model model;
    double step;
    struct sir_state state;
    size_t steps; /* taken to reach `state` */
};

/* As sir_advance. A time between two steps lies on the line that joins them. */
struct sir_state sir_euler_advance(struct sir_euler *euler, double time);
