/* Refines a least-squares fit by the filter's likelihood, which allows for the chance in an
 * outbreak itself, gives R0 a 95% interval, and tests the model. */
#pragma once

#include "epidemic/sir_filter.h"
#include "epidemic/sir_fit.h"

/* A fall of the deviance that rules out the poorer fit: three standard errors. */
#define SIR_DECISIVE_GAIN 9.0

/* One by which a reported share below 1 casts doubt on a fit that took it for 1: two. */
#define SIR_HIDDEN_GAIN 4.0

/* Standard errors by which each miss may resemble the one before. */
#define SIR_MOST_PERSISTENCE 3.5

/* Counts that are not whole, in a population up to this, are shares or percentages. */
#define SIR_LARGEST_SHARE 101.0

/* The share that is reported when nobody says: NaN, to be fitted, or else 1. It is 1 where S is
 * counted. It is also 1, but tested, where I or R alone has to give gamma too. */
double sir_default_reporting(const struct sir_data *data);

/* Replaces the fit's rates, errors and verdict; its loss stays. `bands`, which may be NULL, has a
 * place for each row, and those that the filter predicts are filled in. */
enum status sir_refine(const struct sir_problem *problem, struct sir_fit *fit,
                       struct sir_band (*bands)[SIR_COLUMNS]);
