/* Surrogates: series that are like a given one, but unrelated to anything else. Each holds missing
 * values where the original does. */
#pragma once

#include "edm/embedding.h"
#include "num/random.h"

enum surrogate_kind {
    /* The same spectrum, with random phases (Theiler et al. 1992). Replicates are done
     * one by one, and those of one length also trade places. */
    SURROGATE_PHASE,
    /* The mean of each place in the period, plus such a surrogate of what is left. */
    SURROGATE_SEASONAL,
    SURROGATE_SHUFFLE,
};

/* A spectrum supposes that the series goes on somehow. If it starts over (family 0), the jump makes
 * surrogates of a drifting series too rough. If it is mirrored (family 1), the fold makes those of
 * a cycle too irregular. Either fault makes p too small, so a test takes the larger of the two. */
static inline size_t surrogate_families(enum surrogate_kind kind) {
    return kind == SURROGATE_SHUFFLE ? 1 : 2;
}

/* Writes `count` surrogates, one after the other. Only the seasonal kind needs a period. */
enum status surrogates_draw(enum surrogate_kind kind, size_t period, size_t family,
                            const struct timeline *timeline, const double *values,
                            struct random *random, size_t count, double *surrogates);
