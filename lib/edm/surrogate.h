/* Surrogates: series that are like a given one, but unrelated to anything else. Each holds missing
 * values where the original does. */
#pragma once

#include "edm/embedding.h"
#include "num/random.h"

/* Replicates are done one by one, and those of one length then trade places. */
enum surrogate_kind {
    SURROGATE_PHASE, /* the same spectrum, with random phases (Theiler et al. 1992) */
    SURROGATE_SHUFFLE,
    SURROGATE_INTACT, /* replicates only trade places */
};

/* No one family of surrogates suits all series, and one that does not suit makes p too small, so a
 * test takes the largest p of several. */
enum surrogate_family {
    SURROGATE_WRAPPED,  /* the spectrum as it is; too rough for a series that drifts */
    SURROGATE_MIRRORED, /* that of the series and its mirror image; too irregular for a cycle */
    SURROGATE_SHIFTED, /* all phases turn in step, which keeps a nonlinear shape but cuts it once */
    SURROGATE_TWINNED, /* see edm/twins.h; a series that is too short for it is shifted */
};

/* A test takes both spectra, and one family that keeps the shape. */
enum { SURROGATE_FAMILIES = 3 };

static inline size_t surrogate_families(enum surrogate_kind kind) {
    return kind == SURROGATE_PHASE ? SURROGATE_FAMILIES : 1;
}

/* Writes `count` surrogates, one after the other. */
enum status surrogates_draw(enum surrogate_kind kind, enum surrogate_family family,
                            const struct layout *layout, const double *values,
                            struct random *random, size_t count, double *surrogates);
