#include "edm/granger.h"

#include "edm/own_model.h"
#include "edm/terms.h"
#include "num/blas.h"
#include "num/ranks.h"
#include "num/simd.h"
#include "num/stats.h"

#include <string.h>

#define ANY SIZE_MAX

/* What all effects share. */
struct study {
    const struct panel *panel;
    struct panel squares;
    const double *waves;
    size_t wave_columns;
    double *overlaps; /* per pair, the sum over all lags of the product of the autocorrelations */
};

struct candidate {
    size_t term;
    double log_p; /* over its weight */
    double share; /* of the residual's squares that it explains */
};

/* The forecast of one effect. Its columns are whitened by the own model. */
struct forecast {
    struct own_model own;
    struct terms terms;
    double *response; /* not whitened */
    size_t chosen_count, chosen[GRANGER_MOST_TERMS];
    double *whitened;    /* the response, and then the chosen terms */
    struct basis fitted; /* of the chosen terms */
    double *residual, squares;
    /* For each term: its squares that are left, and its dot product with the residual. They spare
     * working out most terms row by row, and hold while the fit has all chosen terms. */
    double *lengths, *dots;
    struct candidate *bounds;
    double *column;
};

static bool belongs(const struct term *term, size_t cause) {
    return term->log_weight > -INFINITY &&
           (cause == ANY || term->cause == cause || term->partner == cause);
}

static void whiten_term(const struct forecast *forecast, size_t term, double *values) {
    terms_values(&forecast->terms, term, values);
    basis_remove(&forecast->own.basis, values);
}

static void update_residual(struct forecast *forecast) {
    const struct basis *fitted = &forecast->fitted;
    basis_remove(fitted,
                 memcpy(forecast->residual, forecast->whitened, fitted->rows * sizeof(double)));
    forecast->squares = basis_dot(fitted, forecast->residual, forecast->residual) +
                        BASIS_LEAST_SHARE * forecast->own.freedom;
}

/* Fits the chosen terms but those of one cause, or with ANY all of them. */
static void fit_without(struct forecast *forecast, size_t cause) {
    forecast->fitted.count = 0;
    for (size_t i = 0; i < forecast->chosen_count; i++)
        if (cause == ANY || !belongs(&forecast->terms.items[forecast->chosen[i]], cause))
            basis_add(&forecast->fitted, forecast->whitened + (i + 1) * forecast->fitted.rows,
                      NULL);
    update_residual(forecast);
}

/* Starts with no terms, under the own model as it now is. */
static void start_afresh(struct forecast *forecast) {
    basis_remove(&forecast->own.basis, memcpy(forecast->whitened, forecast->response,
                                              forecast->fitted.rows * sizeof(double)));
    forecast->chosen_count = 0;
    fit_without(forecast, ANY);
}

/* The logarithm of the two-sided tail of Student's t, where that itself would vanish. It turns t
 * into a normal z, whose tail it bounds from above, to 6% (Abramowitz and Stegun, 7.1.13). */
static double log_tail(double t_squared, double freedom) {
    const double half = (freedom - 0.5) * log1p(t_squared / freedom) / 2; /* z^2 / 2 */
    return log(M_2_SQRTPI / (sqrt(half) + sqrt(half + 4 / M_PI))) - half;
}

static double freedom_of(const struct forecast *forecast) {
    return forecast->own.freedom - (double)forecast->fitted.count - 1;
}

/* `inflation` is the variance of the term's slope over that with errors of one size. */
static double score(const struct forecast *forecast, size_t term, double share, double inflation,
                    double freedom) {
    const double t_squared = freedom_of(forecast) * share / (inflation - share);
    return log_tail(t_squared, freedom) - forecast->terms.items[term].log_weight;
}

static double share_of(const struct forecast *forecast, size_t term, double dot, double length) {
    return length > BASIS_LEAST_SHARE * forecast->terms.lengths[term]
               ? fmin(dot * dot / (length * forecast->squares), 1 - BASIS_LEAST_SHARE)
               : 0;
}

static struct candidate try_term(const struct forecast *forecast, size_t term, double freedom) {
    const struct basis *fitted = &forecast->fitted;
    double *values = forecast->column;
    whiten_term(forecast, term, values);
    basis_remove(fitted, values);
    const double length = basis_dot(fitted, values, values);
    const double share =
        share_of(forecast, term, basis_dot(fitted, values, forecast->residual), length);
    for (size_t row = 0; row < fitted->rows; row++)
        values[row] *= forecast->residual[row];
    const double targets = forecast->own.freedom + (double)forecast->own.linear;
    const double inflation = targets * basis_dot(fitted, values, values) /
                             (forecast->squares * length * (1 + 2 * share));
    return (struct candidate){
        term, score(forecast, term, share, share > 0 ? fmax(1, inflation) : 1, freedom), share};
}

/* The term of a cause, or of ANY, with the lowest p. If the dot products are `current`, they bound
 * each p from below, and no term is tried whose bound is above `limit` or the best so far. */
static struct candidate best_term(const struct forecast *forecast, size_t cause, double freedom,
                                  bool current, double limit) {
    const struct terms *terms = &forecast->terms;
    size_t count = 0;
    for (size_t term = 0; term < terms->count; term++) {
        if (!belongs(&terms->items[term], cause))
            continue;
        const double share =
            share_of(forecast, term, forecast->dots[term], forecast->lengths[term]);
        forecast->bounds[count++] = (struct candidate){
            term, current ? score(forecast, term, share, 1, freedom) : -INFINITY, share};
    }
    struct candidate best = {0, INFINITY, 0};
    for (;;) {
        struct candidate *lowest = forecast->bounds;
        for (size_t i = 1; i < count; i++)
            lowest = forecast->bounds[i].log_p < lowest->log_p ? &forecast->bounds[i] : lowest;
        if (lowest->log_p >= best.log_p)
            return best;
        if (lowest->log_p > limit)
            return best.log_p < INFINITY ? best : *lowest;
        const struct candidate tried = try_term(forecast, lowest->term, freedom);
        best = tried.log_p < best.log_p ? tried : best;
        lowest->log_p = INFINITY;
    }
}

/* Writes each term's dot product, when whitened, with a whitened column. */
static void dot_whitened(struct forecast *forecast, const double *values) {
    memcpy(forecast->column, values, forecast->fitted.rows * sizeof *values);
    basis_remove(&forecast->own.basis, forecast->column);
    terms_dot(&forecast->terms, forecast->column, 1, forecast->dots);
}

static void measure_terms(struct forecast *forecast) {
    const struct basis *own = &forecast->own.basis;
    const size_t count = forecast->terms.count;
    memcpy(forecast->lengths, forecast->terms.lengths, count * sizeof(double));
    for (size_t k = 0; k < own->count; k++) {
        if (k % TERMS_AT_ONCE == 0)
            terms_dot(&forecast->terms, basis_column(own, k),
                      own->count - k < TERMS_AT_ONCE ? own->count - k : TERMS_AT_ONCE,
                      forecast->dots);
        const double *dots = forecast->dots + k % TERMS_AT_ONCE * count;
        for (size_t term = 0; term < count; term++)
            forecast->lengths[term] -=
                own->shares[k] * (2 - own->shares[k]) * dots[term] * dots[term];
    }
}

static void choose_terms(struct forecast *forecast, size_t most) {
    const double entry = log(GRANGER_ENTRY / (double)forecast->terms.panel->count);
    measure_terms(forecast);
    for (;;) {
        dot_whitened(forecast, forecast->residual);
        if (forecast->chosen_count == most ||
            forecast->squares < 2 * BASIS_LEAST_SHARE * forecast->own.freedom)
            return;
        const struct candidate best = best_term(forecast, ANY, freedom_of(forecast), true, entry);
        if (best.log_p > entry)
            return;
        forecast->chosen[forecast->chosen_count++] = best.term;
        double *values = forecast->whitened + forecast->chosen_count * forecast->fitted.rows;
        whiten_term(forecast, best.term, values);
        if (!basis_add(&forecast->fitted, values, NULL))
            return;
        update_residual(forecast);
        dot_whitened(forecast, basis_column(&forecast->fitted, forecast->fitted.count - 1));
        for (size_t term = 0; term < forecast->terms.count; term++)
            forecast->lengths[term] -= forecast->dots[term] * forecast->dots[term];
    }
}

/* Writes the response less the fitted terms, by undoing the whitening of the residual. */
static void unwhiten_residual(struct forecast *forecast) {
    struct basis *own = &forecast->own.basis;
    for (size_t k = forecast->own.linear; k < own->count; k++)
        own->shares[k] = 1 - 1 / (1 - own->shares[k]);
    basis_remove(own, forecast->residual);
}

/* The most lags that the rows support, and that cost no more than half of the targets. */
static size_t choose_lags(const struct panel *panel, size_t effect, double *targets) {
    const size_t most = panel_targets(panel, effect, 1, targets);
    size_t lags = PANEL_MOST_LAGS;
    for (;; lags--) {
        const size_t count = panel_targets(panel, effect, lags, targets);
        if (lags == 1 || (2 * count >= most && count >= GRANGER_TARGETS_PER_LAG * lags))
            return lags;
    }
}

static void test_causes(const struct study *study, struct forecast *forecast,
                        struct granger_pair *pairs) {
    const size_t count = study->panel->count, effect = forecast->terms.effect;
    const double squares = forecast->squares;
    for (size_t cause = 0; cause < count; cause++) {
        if (cause == effect || !(study->overlaps[cause * count + cause] > 0))
            continue;
        bool chosen = false;
        for (size_t i = 0; i < forecast->chosen_count; i++)
            chosen |= belongs(&forecast->terms.items[forecast->chosen[i]], cause);
        if (chosen)
            fit_without(forecast, cause);
        const double usual = forecast->own.gain < GRANGER_NONLINEAR_GAIN ? GRANGER_OVERLAP_LINEAR
                             : study->wave_columns                       ? GRANGER_OVERLAP_SEASONAL
                                                                         : GRANGER_OVERLAP;
        const double worth = pow(usual / study->overlaps[cause * count + effect], 3);
        const double freedom = fmax(3, freedom_of(forecast) * fmin(1, worth));
        const struct candidate best = best_term(forecast, cause, freedom, !chosen, 0);
        pairs[cause * count + effect] =
            (struct granger_pair){forecast->terms.items[best.term].lag,
                                  chosen ? log(forecast->squares / squares) : -log1p(-best.share),
                                  fmin(1, exp(best.log_p)), NAN, false};
        if (chosen)
            fit_without(forecast, ANY);
    }
}

static enum status study_effect(const struct study *study, size_t effect,
                                struct granger_pair *pairs) {
    const struct panel *panel = study->panel;
    const size_t rows = panel->layout.rows;
    struct arena arena = {0};
    double *targets = ARENA_TAKE(&arena, rows, double);
    struct forecast forecast = {.response = ARENA_TAKE(&arena, rows, double),
                                .whitened =
                                    ARENA_TAKE(&arena, (GRANGER_MOST_TERMS + 1) * rows, double),
                                .fitted = basis_create(rows, GRANGER_MOST_TERMS, &arena),
                                .residual = ARENA_TAKE(&arena, rows, double),
                                .column = ARENA_TAKE(&arena, rows, double)};
    if (arena.status != STATUS_OK || !stats_vary(panel_lagged(panel, effect, 0), rows))
        return arena_close(&arena);
    const size_t lags = choose_lags(panel, effect, targets);
    const size_t count = panel_targets(panel, effect, lags, targets);
    if (count < GRANGER_FEWEST_TARGETS + study->wave_columns)
        return arena_close(&arena);
    for (size_t row = 0; row < rows; row++)
        forecast.response[row] = targets[row] * panel_lagged(panel, effect, 0)[row];
    forecast.own =
        own_model_create(panel, effect, lags, targets, study->waves, study->wave_columns, &arena);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    arena_note(&arena, own_model_fit(&forecast.own, forecast.response));
    start_afresh(&forecast);
    forecast.terms = terms_create(panel, &study->squares, effect,
                                  lags < GRANGER_CAUSE_LAGS ? lags : GRANGER_CAUSE_LAGS, targets,
                                  forecast.residual, &arena);
    forecast.lengths = ARENA_TAKE(&arena, forecast.terms.count, double);
    forecast.dots = ARENA_TAKE(&arena, forecast.terms.count * TERMS_AT_ONCE, double);
    forecast.bounds = ARENA_TAKE(&arena, forecast.terms.count, struct candidate);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    const size_t supported = (count - study->wave_columns) / GRANGER_TARGETS_PER_TERM;
    const size_t most = supported < GRANGER_MOST_TERMS ? supported : GRANGER_MOST_TERMS;
    choose_terms(&forecast, most);
    if (forecast.chosen_count) {
        const size_t directions = forecast.own.basis.count;
        unwhiten_residual(&forecast);
        arena_note(&arena, own_model_fit(&forecast.own, forecast.residual));
        if (directions > forecast.own.linear || forecast.own.basis.count > forecast.own.linear) {
            start_afresh(&forecast);
            choose_terms(&forecast, most);
        }
    }
    test_causes(study, &forecast, pairs);
    return arena_close(&arena);
}

/* By Parseval's theorem, from the spectra of the series less their season. */
static enum status measure_overlaps(const struct study *study) {
    const struct panel *panel = study->panel;
    const size_t rows = panel->layout.rows, size = spectrum_size(2 * rows), half = size / 2 + 1;
    struct arena arena = {0};
    double *spectra = ARENA_TAKE(&arena, panel->count * half, double);
    double *rest = ARENA_TAKE(&arena, rows, double);
    double *work = ARENA_TAKE(&arena, size, double);
    for (size_t k = 0; k < panel->count && arena.status == STATUS_OK; k++) {
        for (size_t row = 0; row < rows; row++)
            work[row] = isnan(panel->raw[k][row]) ? NAN : panel_lagged(panel, k, 0)[row];
        arena_note(&arena, season_fit(study->waves, study->wave_columns, work, rows, rest));
        for (size_t row = 0; row < rows; row++)
            rest[row] = isnan(work[row]) ? 0 : work[row] - rest[row];
        const double squares = cblas_ddot((int)rows, rest, 1, rest, 1);
        spectrum_add(rest, NULL, rows, size, work, spectra + k * half);
        cblas_dscal((int)half, squares > 0 ? 1 / squares : 0, spectra + k * half, 1);
        spectra[k * half + half - 1] *= M_SQRT1_2; /* the others stand for two frequencies */
    }
    if (arena.status == STATUS_OK)
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)panel->count, (int)panel->count,
                    (int)half, 2 / (double)size, spectra, (int)half, spectra, (int)half, 0,
                    study->overlaps, (int)panel->count);
    return arena_close(&arena);
}

/* Whether a pair passes, with more than this strength. */
static bool exceeds(const struct granger_pair *pair, double strength) {
    return pair->q <= GRANGER_LEVEL && pair->strength > strength;
}

static bool is_link(const struct granger_pair *pairs, size_t count, size_t cause, size_t effect) {
    const double bar = GRANGER_DOMINANCE * pairs[cause * count + effect].strength;
    if (!exceeds(&pairs[cause * count + effect], 0) || exceeds(&pairs[effect * count + cause], bar))
        return false;
    for (size_t k = 0; k < count; k++)
        if ((exceeds(&pairs[cause * count + k], bar) || exceeds(&pairs[k * count + cause], bar)) &&
            (exceeds(&pairs[effect * count + k], bar) || exceeds(&pairs[k * count + effect], bar)))
            return false;
    return true;
}

enum status granger_run(const struct panel *panel, const struct season *season,
                        struct granger_pair *pairs) {
    blas_prepare();
    const size_t count = panel->count;
    struct arena arena = {0};
    struct study study = {panel, *panel, season_waves(season, panel, &arena), 2 * season->count,
                          ARENA_TAKE(&arena, count * count, double)};
    study.squares.values = ARENA_TAKE(&arena, count * panel->stride, double);
    double *p = ARENA_TAKE(&arena, count * count, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t i = 0; i < count * panel->stride; i++)
        study.squares.values[i] = panel->values[i] * panel->values[i];
    for (size_t i = 0; i < count * count; i++)
        pairs[i] = (struct granger_pair){0, NAN, NAN, NAN, false};
    arena_note(&arena, measure_overlaps(&study));
#pragma omp parallel for schedule(dynamic)
    for (size_t effect = 0; effect < count; effect++) {
        const enum status status = study_effect(&study, effect, pairs);
#pragma omp critical(granger)
        arena_note(&arena, status);
    }
    for (size_t i = 0; i < count * count; i++)
        p[i] = pairs[i].p;
    arena_note(&arena, ranks_benjamini_hochberg(p, count * count, p));
    for (size_t i = 0; i < count * count; i++)
        pairs[i].q = p[i];
    for (size_t i = 0; i < count * count; i++)
        pairs[i].link = is_link(pairs, count, i / count, i % count);
    return arena_close(&arena);
}
