/* Convergent cross mapping between pairs of series, with tests against surrogates of the cause.
 * That the embedding of the effect estimates the cause is the evidence. */
#pragma once

#include "edm/embedding.h"
#include "edm/surrogate.h"

enum { CCM_USUAL_SIZES = 10, CCM_MOST_SURROGATE_VALUES = 200000000 };

/* ccm_run_enough starts with so many surrogates. It takes ten times as many while fewer than
 * CCM_ENOUGH_AS_GOOD do as well as the cause. */
enum { CCM_FIRST_SURROGATES = 99, CCM_ENOUGH_AS_GOOD = 10 };

/* One embedding of one series. Of several horizons each cause gets the one with the highest rho (Ye
 * et al. 2015), and so does each surrogate, which keeps the test fair. */
struct ccm_effect {
    size_t column;
    size_t lags;
    const double *horizons; /* whole numbers; several only with `ends_only` */
    size_t horizon_count;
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
    size_t samples, surrogates;
    enum surrogate_kind null;
    const double *waves; /* of a season, which surrogates keep; see edm/season.h */
    size_t wave_columns;
    uint64_t seed;
};

struct ccm_point {
    bool present; /* not once a curve has ended, nor for a series and itself */
    size_t size;
    double horizon, rho, rho_sd, p;
};

static inline size_t ccm_curve_length(const struct ccm_plan *plan) {
    return plan->ends_only ? 2 : plan->sizes ? plan->size_count : CCM_USUAL_SIZES;
}

/* The last point of a pair in a plan with `ends_only`. */
static inline const struct ccm_point *ccm_whole_library(const struct ccm_point *ends) {
    return ends + ends[1].present;
}

/* Gives those of the plan's `effects` that have 0 lags the number that best forecasts their own
 * next row. No cause has a say in that, so the test against surrogates stays fair. */
enum status ccm_choose_lags(const struct ccm_plan *plan, struct ccm_effect *effects);

/* Fills in a curve for each cause and then each effect. `points` starts as zeros. A pair with no
 * more usable rows than neighbours, or a constant effect, has one point, of NaN. */
enum status ccm_run(const struct ccm_plan *plan, struct ccm_point *points);

/* The same for a plan with `ends_only`, in which a pair gets all the surrogates only if it needs
 * them. */
enum status ccm_run_enough(const struct ccm_plan *plan, struct ccm_point *points);

enum ccm_verdict { CCM_NO, CCM_COUPLED, CCM_DRIVES };
static const double CCM_LEVEL = 0.05;

/* From the ends of a pair's curve at the best of several horizons. A pair is coupled if q passes
 * and rho is positive and has grown. The cause drives if that horizon is also negative, and in the
 * older half of the effect's lags: a long embedding holds causes of what it estimates too. */
enum ccm_verdict ccm_judge(const struct ccm_point *ends, double q, size_t lags, size_t lag);
