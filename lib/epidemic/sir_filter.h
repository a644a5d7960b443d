/* The likelihood of counts under the stochastic SIR model, by an extended Kalman filter.
 *
 * The state is E (ever infected), I, and C (the new cases of a row). Infection, at the rate
 * f = beta I S / N, moves it by u = (1, 1, 1), and recovery, at gamma I, by w = (0, -1, 0). Its
 * covariance follows P' = A P + P A' + f u u' + gamma I w w', where A is the Jacobian: the linear
 * noise approximation. A count whose true value is x adds the variance a x + b x^2. */
#pragma once

#include "epidemic/sir_problem.h"

enum sir_unknown {
    SIR_R0,
    SIR_GAMMA,
    SIR_INITIAL,    /* infected people at the start */
    SIR_REPORTING,  /* the share of the cases that is counted */
    SIR_POPULATION, /* N */
    SIR_DEPLETION, /* d, in S / (S + d E) for S / N: above 1 if the best connected fall ill first */
    SIR_NOISE_LINEAR,                                  /* a, for each column */
    SIR_NOISE_SQUARE = SIR_NOISE_LINEAR + SIR_COLUMNS, /* b, likewise */
    SIR_UNKNOWNS = SIR_NOISE_SQUARE + SIR_COLUMNS
};

struct sir_point {
    double logs[SIR_UNKNOWNS];
};

struct sir_filter {
    const struct sir_problem *problem; /* for the rows and the start */
    bool scores[SIR_COLUMNS];          /* the columns that enter the likelihood */
    bool starts_from_row;              /* the first infected are a count, not SIR_INITIAL */
    size_t last_case;                  /* the last row that shows that somebody is infected */
    double person; /* what one person adds to a count: 1, unless the counts are shares */
    double pace;   /* Runge-Kutta steps in a unit of time */
};

/* Each count's mean and variance given the counts before it, for SIR_LANES points at once. */
struct sir_prediction {
    double mean[SIR_LANES], variance[SIR_LANES];
};

/* Writes a prediction for each scored count, row by row from the problem's `first`. */
void sir_filter_run(const struct sir_filter *filter, const struct sir_point points[SIR_LANES],
                    struct sir_prediction *predictions);

struct sir_band {
    double mean, low, high;
};

/* For every column of those rows, what the earlier rows led one to expect, and the range that
 * should hold 95% of counts. `bands` is indexed by the row. */
void sir_filter_bands(const struct sir_filter *filter, struct sir_point point,
                      struct sir_band (*bands)[SIR_COLUMNS]);
