/* Maximises the filter's likelihood, and finds the range of R0 that it allows.
 *
 * Counts are skewed, so each is scored as a shifted gamma variable with the filter's mean m and
 * variance v (the extended quasi-likelihood of Nelder and Pregibon 1987). The deviance D is the sum
 * over the counts y of ln((v + g) / k^2) + (2 k^2 (t - 1 - ln t) + g) / (v + g), where k = m + c
 * and t = (y + c) / k. Scored as normal, negative-binomial counts gave intervals that held as few
 * as 79%. */
#pragma once

#include "epidemic/sir_filter.h"

/* c and g, in people. Runs of 0 with a rare 1 are far from any smooth distribution, and without
 * these they would seem to say much more than they do. */
#define SIR_SHIFT 5.0
#define SIR_GRAIN 0.5

/* Scoring stops when a step promises less than this fall of D. */
#define SIR_LEAST_GAIN 0.002
enum { SIR_MOST_SCORING_STEPS = 200 };

struct sir_likelihood {
    struct sir_filter filter;
    struct sir_point low, high; /* the bounds of the unknowns */
    size_t count;
    double *counts;                     /* those that the filter scores, in its order */
    struct sir_prediction *predictions; /* room for `count` of each of SIR_BATCHES runs */
};

enum { SIR_BATCHES = SIR_UNKNOWNS / SIR_LANES + 1 };

struct sir_estimate {
    struct sir_point point;
    bool is_free[SIR_UNKNOWNS];
    double deviance; /* infinite where the filter fails */
    /* Of the free logarithms: half the slope of -D, and Fisher's information. */
    double score[SIR_UNKNOWNS], information[SIR_UNKNOWNS][SIR_UNKNOWNS];
};

/* Sets the deviance, score and information at the estimate's point. Lane 0 of the first `count`
 * predictions is then that point's. */
void sir_likelihood_evaluate(const struct sir_likelihood *likelihood,
                             struct sir_estimate *estimate);

/* Moves the free unknowns to a minimum of D, by damped Fisher scoring. */
void sir_likelihood_maximize(const struct sir_likelihood *likelihood,
                             struct sir_estimate *estimate);

/* The covariances of one free logarithm with all; 0 for those that are fixed. */
void sir_likelihood_covariances(const struct sir_likelihood *likelihood,
                                const struct sir_estimate *estimate, enum sir_unknown unknown,
                                double covariances[SIR_UNKNOWNS]);

/* The profile likelihood: how far ln R0 can move in a direction (1 or -1), with the other unknowns
 * refitted, until D has risen by `rise`. Infinite if that is beyond `farthest`. If it comes upon a
 * lower minimum, it moves `best` there and returns NaN. */
double sir_likelihood_reach(const struct sir_likelihood *likelihood, struct sir_estimate *best,
                            double direction, double rise, double farthest);
