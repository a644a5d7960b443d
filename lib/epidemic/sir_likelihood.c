#include "epidemic/sir_likelihood.h"

#include "num/simd.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

/* Of the forward differences. */
#define DIFFERENCE 1e-6

/* Information that every logarithm is given, so that one without effect stays where it is. */
#define LEAST_INFORMATION 1e-3

void sir_likelihood_evaluate(const struct sir_likelihood *likelihood,
                             struct sir_estimate *estimate) {
    const size_t count = likelihood->count;
    struct sir_point points[SIR_BATCHES * SIR_LANES];
    size_t moved[SIR_UNKNOWNS];
    size_t size = 0;
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        points[i] = estimate->point;
    for (size_t k = 0; k < SIR_UNKNOWNS; k++) {
        if (estimate->is_free[k]) {
            moved[size++] = k;
            points[size].logs[k] += DIFFERENCE;
        }
    }
    for (size_t batch = 0; batch * SIR_LANES <= size; batch++)
        sir_filter_run(&likelihood->filter, points + batch * SIR_LANES,
                       likelihood->predictions + batch * count);

    double score[SIR_UNKNOWNS] = {0};
    double information[SIR_UNKNOWNS][SIR_UNKNOWNS] = {0};
    const double person = likelihood->filter.person;
    const double grain = SIR_GRAIN * person * person;
    double deviance = 0;
    for (size_t i = 0; i < count; i++) {
        const double mean = *likelihood->predictions[i].mean;
        const double variance = *likelihood->predictions[i].variance;
        const double precision = 1 / (variance + grain);
        const double level = mean + SIR_SHIFT * person;
        const double miss = fmax(likelihood->counts[i], 0) - mean;
        const double skewed_square = 2 * level * (miss - level * log1p(miss / level));
        const double surprise = (skewed_square + grain) * precision;
        deviance += surprise - log(level * level * precision);
        double shifts[SIR_UNKNOWNS];
        double widenings[SIR_UNKNOWNS];
        for (size_t k = 0; k < size; k++) {
            const struct sir_prediction *other =
                &likelihood->predictions[(k + 1) / SIR_LANES * count + i];
            shifts[k] = (other->mean[(k + 1) % SIR_LANES] - mean) * (1 / DIFFERENCE);
            widenings[k] =
                (other->variance[(k + 1) % SIR_LANES] - variance) * precision * (1 / DIFFERENCE) -
                2 * shifts[k] / level;
            score[k] += shifts[k] * miss * precision + widenings[k] * (surprise - 1) / 2;
            for (size_t j = 0; j <= k; j++)
                information[k][j] +=
                    shifts[k] * precision * shifts[j] + widenings[k] / 2 * widenings[j];
        }
    }
    for (size_t k = 0; k < size; k++) {
        estimate->score[moved[k]] = score[k];
        for (size_t j = 0; j <= k; j++)
            estimate->information[moved[k]][moved[j]] = estimate->information[moved[j]][moved[k]] =
                information[k][j];
        deviance = isfinite(information[k][k]) ? deviance : INFINITY;
    }
    estimate->deviance = isfinite(deviance) ? deviance : INFINITY;
}

/* Whether an unknown is free, and not pressed against a bound. */
static bool can_move(const struct sir_likelihood *likelihood, const struct sir_estimate *estimate,
                     size_t k) {
    const double at = estimate->point.logs[k];
    return estimate->is_free[k] &&
           (estimate->score[k] > 0 ? at < likelihood->high.logs[k] : at > likelihood->low.logs[k]);
}

/* Replaces `vector` by the inverse of the damped information times it, in the unknowns that move.
 * Near 0 a noise has next to no information, so its score on the diagonal bounds its step. */
static void solve(const struct sir_estimate *estimate, const bool *moves, double damping,
                  double *vector) {
    double entries[SIR_UNKNOWNS * SIR_UNKNOWNS];
    double packed[SIR_UNKNOWNS];
    size_t places[SIR_UNKNOWNS];
    size_t size = 0;
    for (size_t k = 0; k < SIR_UNKNOWNS; k++)
        if (moves[k])
            places[size++] = k;
    for (size_t i = 0; i < size; i++) {
        const size_t k = places[i];
        packed[i] = vector[k];
        for (size_t j = 0; j < size; j++)
            entries[i * size + j] = estimate->information[k][places[j]];
        double *diagonal = &entries[i * size + i];
        *diagonal += (k >= SIR_NOISE_LINEAR ? fabs(estimate->score[k]) / 2 : 0) +
                     LEAST_INFORMATION + 1e-12 * *diagonal;
        *diagonal += damping;
    }
    memset(vector, 0, SIR_UNKNOWNS * sizeof *vector);
    if (size == 0)
        return;
    gsl_matrix_view matrix = gsl_matrix_view_array(entries, size, size);
    gsl_vector_view solution = gsl_vector_view_array(packed, size);
    if (gsl_linalg_cholesky_decomp1(&matrix.matrix) ||
        gsl_linalg_cholesky_svx(&matrix.matrix, &solution.vector))
        return;
    for (size_t i = 0; i < size; i++)
        vector[places[i]] = packed[i];
}

static void move(const struct sir_likelihood *likelihood, const double *step, double length,
                 struct sir_point *point) {
    for (size_t k = 0; k < SIR_UNKNOWNS; k++)
        if (step[k] != 0)
            point->logs[k] = fmin(fmax(point->logs[k] + length * step[k], likelihood->low.logs[k]),
                                  likelihood->high.logs[k]);
}

/* The damped step. An unknown that it would carry past a bound stops there, and the others allow
 * for that. */
static void find_step(const struct sir_likelihood *likelihood, const struct sir_estimate *estimate,
                      double damping, double *step) {
    bool moves[SIR_UNKNOWNS];
    for (size_t k = 0; k < SIR_UNKNOWNS; k++)
        moves[k] = can_move(likelihood, estimate, k);
    for (bool blocked = true; blocked;) {
        memcpy(step, estimate->score, sizeof estimate->score);
        solve(estimate, moves, damping, step);
        blocked = false;
        for (size_t k = 0; k < SIR_UNKNOWNS; k++) {
            const double at = estimate->point.logs[k];
            if (moves[k] &&
                (step[k] > 0 ? at >= likelihood->high.logs[k] : at <= likelihood->low.logs[k])) {
                moves[k] = false;
                blocked = true;
            }
        }
    }
}

void sir_likelihood_maximize(const struct sir_likelihood *likelihood,
                             struct sir_estimate *estimate) {
    sir_likelihood_evaluate(likelihood, estimate);
    double damping = 0;
    double trust = 1;
    for (size_t i = 0; i < SIR_MOST_SCORING_STEPS && isfinite(estimate->deviance); i++) {
        double step[SIR_UNKNOWNS];
        find_step(likelihood, estimate, damping, step);
        double length = trust;
        double gain = 0;
        for (size_t k = 0; k < SIR_UNKNOWNS; k++) {
            length = fmin(length, (k >= SIR_NOISE_LINEAR ? 2 : 1) / fabs(step[k]));
            gain += step[k] * estimate->score[k];
        }
        if (!(gain * trust > SIR_LEAST_GAIN))
            return;
        struct sir_estimate next = *estimate;
        move(likelihood, step, length, &next.point);
        sir_likelihood_evaluate(likelihood, &next);
        const double fall = estimate->deviance - next.deviance;
        if (fall > 0)
            *estimate = next;
        const bool poor = fall < gain * length / 4;
        damping = poor ? 4 * damping + 1 : damping / 4;
        trust = poor ? length / 2 : fmin(2 * trust, 1);
    }
}

void sir_likelihood_covariances(const struct sir_likelihood *likelihood,
                                const struct sir_estimate *estimate, enum sir_unknown unknown,
                                double covariances[SIR_UNKNOWNS]) {
    bool moves[SIR_UNKNOWNS];
    for (size_t k = 0; k < SIR_UNKNOWNS; k++) {
        moves[k] = k == unknown ? estimate->is_free[k]
                                : k < SIR_NOISE_LINEAR && can_move(likelihood, estimate, k);
        covariances[k] = k == unknown;
    }
    solve(estimate, moves, 0, covariances);
}

/* The root of the rise is nearly linear in the distance, so a few secant steps find it. */
double sir_likelihood_reach(const struct sir_likelihood *likelihood, struct sir_estimate *best,
                            double direction, double rise, double farthest) {
    double along[SIR_UNKNOWNS];
    sir_likelihood_covariances(likelihood, best, SIR_R0, along);
    const double goal = sqrt(rise);
    double distance = fmin(goal * sqrt(along[SIR_R0]), farthest / 4);
    struct {
        double distance, root;
    } inner = {0, 0}, outer = {INFINITY, INFINITY};
    struct sir_estimate inside = *best;
    for (int tries = 0; tries < 12 && distance > 0; tries++) {
        struct sir_estimate trial = inside;
        sir_likelihood_covariances(likelihood, &trial, SIR_R0, along);
        const double target = best->point.logs[SIR_R0] + direction * distance;
        double length = (target - trial.point.logs[SIR_R0]) / along[SIR_R0];
        for (size_t k = 0; k < SIR_UNKNOWNS; k++)
            along[k] = fmax(-1, fmin(along[k] * length, 1));
        move(likelihood, along, 1, &trial.point);
        trial.point.logs[SIR_R0] = target;
        trial.is_free[SIR_R0] = false;
        sir_likelihood_maximize(likelihood, &trial);
        trial.is_free[SIR_R0] = true;
        if (trial.deviance < best->deviance - 0.1) {
            *best = trial;
            sir_likelihood_maximize(likelihood, best);
            return NAN;
        }
        const double root = sqrt(fmax(trial.deviance - best->deviance, 0));
        if (fabs(root - goal) < 0.05 * goal)
            return distance * goal / root;
        if (root > goal) {
            outer.distance = distance;
            outer.root = fmin(root, 3 * goal);
        } else if (distance >= farthest) {
            return INFINITY;
        } else {
            inner.distance = distance;
            inner.root = root;
            inside = trial;
            sir_likelihood_evaluate(likelihood, &inside);
        }
        distance = isinf(outer.distance)
                       ? fmin(distance * fmin(1.02 * goal / root, 2.5), farthest)
                       : inner.distance + (outer.distance - inner.distance) * (goal - inner.root) /
                                              (outer.root - inner.root);
    }
    return distance > 0 ? outer.distance : INFINITY;
}
