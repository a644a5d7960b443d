/* The multivariate cross-map test of Deyle, Pao and Sugihara (2025), and a permutation test. */
#pragma once

#include "edm/trial.h"

enum screen_reference { SCREEN_REPLACE, SCREEN_REMOVE };

/* What stands in for a candidate. Phase surrogates keep autocorrelation, and `auto` takes them if
 * successive values look related, in the candidate and in the target. Among subjects it has whole
 * ones trade places. */
enum screen_null { SCREEN_AUTO, SCREEN_SHUFFLE, SCREEN_PHASE };

enum { SCREEN_PERMUTATIONS_PER_TEST = 20 }; /* a lone link then reaches q = 0.05 */

/* The columns that the mixtures for p take, at most. More would be as much like noise, and time
 * would grow with the square of the columns. */
enum { SCREEN_MOST_STRANGERS = 64 };

struct screen_settings {
    size_t dimension, projections, permutations;
    enum mixture_kind coordinates;
    enum screen_reference reference;
    enum screen_null null;
    bool extends;     /* takes more permutations where q needs them */
    bool with_target; /* the target's present value is a coordinate */
};

struct screen_result {
    double delta_nrmse, delta_sd; /* median and standard deviation over the draws */
    double wilcoxon_p;
    double p, q; /* NaN without permutations; q is adjusted for the candidates */
};

/* Screens every column but the target's, which is in no mixture, and writes their results in turn.
 *
 * The paper compares with a shuffled candidate. That adds more noise than the real one whenever the
 * mixtures hold the candidate or its relatives, whatever the target is. So p leaves those out of
 * the mixtures, which makes the permutations exchangeable with the data. It stops early once ten
 * have done as well (Besag and Clifford 1991). */
enum status screen_run(const struct samples *samples, const struct screen_settings *settings,
                       size_t target, uint64_t seed, struct screen_result *results);
