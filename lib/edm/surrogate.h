/* Surrogates: series that are like a given one, but unrelated to anything else. Each holds missing
 * values where the original does. */
#pragma once

#include "edm/embedding.h"
#include "num/random.h"

enum surrogate_kind {
    /* The same values and spectrum, with random phases (Theiler et al. 1992). Replicates are done
     * one by one, and those of one length also trade places. */
    SURROGATE_PHASE,
    /* The mean of each place in the period, plus such a surrogate of what is left. */
    SURROGATE_SEASONAL,
    SURROGATE_SHUFFLE,
};

/* Writes `count` surrogates, one after the other. Only the seasonal kind needs a period. */
enum status surrogates_draw(enum surrogate_kind kind, size_t period,
                            const struct timeline *timeline, const double *values,
                            struct random *random, size_t count, double *surrogates);

/* Puts `wanted` random items, in random order, at the front. */
void shuffle_front(struct random *random, uint32_t *items, size_t count, size_t wanted);
