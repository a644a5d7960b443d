/* Fits the SIR equations to counts, and judges whether the counts support the rates. */
#pragma once

#include "epidemic/sir_problem.h"

enum sir_verdict {
    SIR_OK,
    SIR_UNCONVERGED,  /* the descent stopped short of the minimum */
    SIR_UNIDENTIFIED, /* a rate is not known to a factor of two, or there are too few counts */
    SIR_IMPLAUSIBLE,  /* recovery is faster than the counts could show, or the curve misses them */
    SIR_MISFIT,       /* the filter's tests reject the model */
    SIR_HIDDEN,       /* unidentified, because the share of cases that is reported is unknown */
    SIR_VERDICTS
};

struct sir_fit {
    enum sir_verdict verdict;
    struct point point; /* of least squares; the loss is NaN if there were too few counts to fit */
    struct point start; /* where the optimiser began */
    struct sir_parameters parameters; /* the best ones, whatever the verdict */
    struct sir_parameters
        errors; /* standard errors; least squares takes residuals as independent */
    double r0_error;
    double r0_low, r0_high; /* its 95% interval; NaN from least squares */
    double growth_rate;     /* of the infected, at the start */
};

/* Levenberg-Marquardt from the best few of sir_guess. A share of reported cases that would pass 1
 * is fixed at 1 in the problem. */
enum status sir_fit(struct sir_problem *problem, struct sir_fit *fit);

/* The rate at which the infected grow, so long after the start. */
double sir_growth_after(const struct sir_problem *problem, struct sir_parameters parameters,
                        double time);

/* Only the best parameters, for a forecast; NaN if the counts are too few. */
enum status sir_fit_parameters(const struct sir_problem *problem, struct sir_parameters *best);

/* Replaces a fit by where gradient descent gets from its start. The descent sees the loss as a
 * share of the problem's spread, so that one rate suits any counts. `trace` may be NULL. */
void sir_fit_descend(struct sir_problem *problem, const struct descent *descent,
                     struct sir_fit *fit, struct trace *trace);
