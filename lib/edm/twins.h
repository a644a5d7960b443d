/* Twin surrogates (Thiel et al. 2006): walks along a series that now and then jump to a twin, a row
 * at another time with much the same values around it.
 *
 * They are other courses that the same dynamics could have taken. So, unlike random phases, they
 * keep the steady beat by which two independent oscillators of one frequency estimate each other.
 * Shifts in time keep it too, but are all one course, of which the original is too often the best.
 */
#pragma once

#include "edm/arena.h"
#include "num/random.h"

enum { TWINS_FEWEST_VALUES = 32, TWINS_PER_STATE = 2 };

struct twins {
    size_t count, states;
    const double *middles; /* the value in the middle of each state */
    uint32_t (*others)[TWINS_PER_STATE];
    double (*chances)[TWINS_PER_STATE]; /* of a jump to this twin or an earlier one */
};

/* For at least TWINS_FEWEST_VALUES values, none of them missing. */
struct twins twins_find(const double *values, size_t count, struct arena *arena);

/* Writes as many values, at the given rows of `series`. */
void twins_walk(const struct twins *twins, struct random *random, const uint32_t *rows,
                double *series);
