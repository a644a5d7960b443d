/* Leave-one-out simplex for many embeddings that differ in one coordinate.
 *
 * A row's distances in the shared coordinates are measured and ordered once. Each embedding, in a
 * vector lane of its own, walks that order until the shared part alone is too far. Distances are
 * compared in single precision with the place in the walk in their lowest bits, which leaves 15
 * bits at 256 rows and 10 at 8,192; larger problems go to the exact search. */
#pragma once

#include "edm/samples.h"

enum { TRIAL_LANES = 16, TRIAL_MOST_DIMENSION = 32 };

/* Columns to try, over the learning rows, in tiles of TRIAL_LANES. */
struct trials {
    size_t rows, count;
    float *values;
};

struct trials trials_create(size_t rows, size_t count, struct pool *pool);

static inline float *trials_at(const struct trials *trials, size_t trial, size_t row) {
    return trials->values + (trial / TRIAL_LANES * trials->rows + row) * TRIAL_LANES +
           trial % TRIAL_LANES;
}

/* Sets a trial to values[order[0]], values[order[1]], ..., or with no order to the values. */
void trials_set(const struct trials *trials, size_t trial, const double *values,
                const uint32_t *order);

/* Writes each trial's NRMSE when it joins the `count` shared columns. */
enum status trials_score(const struct samples *samples, const double *const *shared, size_t count,
                         const struct trials *trials, double *nrmse);
