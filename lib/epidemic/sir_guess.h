/* Starting points for a fit, from the counts alone. */
#pragma once

#include "epidemic/sir_problem.h"

enum { SIR_GUESSES = 10 };

/* For each of several reproduction numbers, the best of a few speeds around the one at which the
 * counts rise. Writes them with their losses, the best first. */
void sir_guess(const struct sir_problem *problem, struct point guesses[SIR_GUESSES]);
