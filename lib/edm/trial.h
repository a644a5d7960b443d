/* Leave-one-out simplex for many embeddings that differ in one coordinate.
 *
 * A row's distances in the shared coordinates are measured and ordered once. Each embedding, in a
 * vector lane of its own, walks that order until the shared part alone is too far. That is done in
 * the single precision of edm/distance_keys.h; problems too large for it go to the exact search. */
#pragma once

#include "edm/distance_keys.h"
#include "edm/samples.h"

enum { TRIAL_MOST_DIMENSION = 32 };

/* Columns to try, over the learning rows, in tiles of KEY_LANES. */
struct trials {
    size_t rows, count;
    float *values;
};

struct trials trials_create(size_t rows, size_t count, struct arena *arena);

static inline float *trials_at(const struct trials *trials, size_t trial, size_t row) {
    return trials->values + (trial / KEY_LANES * trials->rows + row) * KEY_LANES +
           trial % KEY_LANES;
}

/* Sets a trial to values[order[0]], values[order[1]], ..., or with no order to the values. */
void trials_set(const struct trials *trials, size_t trial, const double *values,
                const uint32_t *order);

/* Writes each trial's NRMSE when it joins the `count` shared columns. */
enum status trials_score(const struct samples *samples, const double *const *shared, size_t count,
                         const struct trials *trials, double *nrmse);
