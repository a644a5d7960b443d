/* The subset of candidates that, beside some chosen columns, has the least leave-one-out error.
 *
 * Most subsets lose on the few rows that are hardest to estimate. So those are scored first, in the
 * single precision of edm/rough.h, and only a subset that may still win is scored exactly. */
#pragma once

#include "edm/trial.h"

struct contest {
    const struct samples *samples;
    const size_t *chosen, *candidates; /* columns */
    size_t chosen_count, candidate_count;
    size_t size; /* of a subset; with the chosen, at most TRIAL_MOST_DIMENSION */
};

/* Writes the winner's rank, for subset_at. The first wins a tie. */
enum status contest_run(const struct contest *contest, size_t *best);
