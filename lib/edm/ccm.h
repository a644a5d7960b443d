/* Convergent cross mapping between pairs of series, with tests against surrogates of the cause.
 * That the embedding of the effect estimates the cause is the evidence. */
#pragma once

#include "edm/embedding.h"
#include "edm/surrogate.h"

enum { CCM_USUAL_SIZES = 10, CCM_MOST_SURROGATE_VALUES = 200000000 };

/* One embedding of one series. */
struct ccm_effect {
    size_t column;
    size_t lags;
    ptrdiff_t horizon;
};

struct ccm_plan {
    struct problem problem; /* its coordinates, target and horizon are not used */
    const double *const *columns;
    const char *const *names; /* of the columns; they name the random streams */
    const char *keys;
    size_t lag;
    const size_t *causes;
    size_t cause_count;
    const struct ccm_effect *effects;
    size_t effect_count;
    const size_t *sizes; /* rising; NULL for CCM_USUAL_SIZES even steps up to all rows */
    size_t size_count;
    bool ends_only; /* only the smallest library and the whole, which alone is tested */
    size_t samples, surrogates, period;
    enum surrogate_kind null;
    uint64_t seed;
};

struct ccm_point {
    bool present; /* not once a curve has ended, nor for a series and itself */
    size_t size;
    double rho, rho_sd, p;
};

static inline size_t ccm_curve_length(const struct ccm_plan *plan) {
    return plan->ends_only ? 2 : plan->sizes ? plan->size_count : CCM_USUAL_SIZES;
}

/* Gives those of the plan's `effects` that have 0 lags the number that best forecasts their own
 * next row. No cause has a say in that, so the test against surrogates stays fair. */
enum status ccm_choose_lags(const struct ccm_plan *plan, struct ccm_effect *effects);

/* Fills in a curve for each cause and then each effect. `points` starts as zeros. A pair with no
 * more usable rows than neighbours, or a constant effect, has one point, of NaN. */
enum status ccm_run(const struct ccm_plan *plan, struct ccm_point *points);
