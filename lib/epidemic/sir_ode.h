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

enum { SIR_ORDER = 16 };

/* A solution by Taylor series. The equations are quadratic, so each term is a short sum of the
 * earlier ones, and one long step serves all the times within it. */
struct sir_solver {
    struct sir_model model;
    struct sir_state first, state; /* at 0 and at `time` */
    double time, step, unit;
    double susceptible[SIR_ORDER + 1], infected[SIR_ORDER + 1]; /* in powers of time / unit */
};

/* Starts a solution at time 0. */
void sir_start(struct sir_solver *solver, struct sir_model model, struct sir_state state);

/* The state at a time no earlier than the last one asked for. S and I are right to about twelve
 * digits, until they fall to 1e-24 of their first values and become 0. */
struct sir_state sir_advance(struct sir_solver *solver, double time);

/* The same at many rising times, in vector lanes. */
void sir_advance_all(struct sir_solver *solver, const double *times, size_t count, double *cases,
                     double *infected);

/* The state after one step of Euler's method. */
struct sir_state sir_euler(struct sir_model model, struct sir_state state, double step);
