/* The subset of candidates that, beside some chosen columns, has the least leave-one-out error.
 *
 * Most subsets lose on the few rows that are hardest to estimate. So those are scored first, in the
 * single precision of edm/distance_keys.h, and only a subset that may still win is scored exactly.
 */
#pragma once

#include "edm/trial.h"

struct subset_search {
    const struct samples *samples;
    const size_t *chosen, *candidates; /* columns */
    size_t chosen_count, candidate_count;
    size_t size; /* of a subset; with the chosen, at most TRIAL_MOST_DIMENSION */
};

/* Writes the winner's rank, for subset_at. The first wins a tie. */
enum status best_subset_find(const struct subset_search *search, size_t *best);
