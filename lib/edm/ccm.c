#include "edm/ccm.h"

#include "edm/cross_map.h"
#include "edm/season.h"
#include "edm/simplex.h"
#include "num/simd.h"
#include "num/stats.h"

#include <math.h>
#include <string.h>

/* Causes go in batches, whose surrogates are drawn once and serve every effect. */
enum { MOST_VALUES_IN_BATCH = 1 << 23, SURROGATES_AT_ONCE = 64, FEWEST_EFFECTS_FOR_THREADS = 8 };

static const enum surrogate_family FAMILIES[SURROGATE_FAMILIES] = {
    SURROGATE_WRAPPED, SURROGATE_MIRRORED, SURROGATE_TWINNED};

struct batch {
    size_t count;
    size_t *causes;        /* places in the plan's list */
    double *seasons;       /* of each cause; zeros without waves */
    struct targets plain;  /* the causes */
    struct targets tested; /* each cause, followed by its surrogates */
};

static const double *cause_values(const struct ccm_plan *plan, size_t cause) {
    return plan->columns[plan->causes[cause]];
}

static size_t lanes_per_cause(const struct ccm_plan *plan) {
    return 1 + surrogate_families(plan->null) * plan->surrogates;
}

static bool same_gaps(const double *one, const double *other, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        if (!isnan(one[row]) != !isnan(other[row]))
            return false;
    return true;
}

static enum status draw_surrogates(const struct ccm_plan *plan, const struct batch *batch,
                                   size_t member, size_t family, size_t first) {
    const size_t rows = plan->problem.layout.rows;
    const size_t column = plan->causes[batch->causes[member]];
    const size_t left = plan->surrogates - first;
    const size_t count = left < SURROGATES_AT_ONCE ? left : SURROGATES_AT_ONCE;
    const size_t lane = 1 + family * plan->surrogates + first;
    struct random random = random_stream(plan->seed, plan->names[column], plan->keys, lane);
    struct arena arena = {0};
    double *series = ARENA_TAKE(&arena, count * rows, double);
    double *rest = ARENA_TAKE(&arena, rows, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    const double *season = batch->seasons + member * rows;
    /* Twins follow the whole series, in case what passed for a season is an oscillator's beat. */
    const double kept = FAMILIES[family] != SURROGATE_TWINNED;
    for (size_t row = 0; row < rows; row++)
        rest[row] = plan->columns[column][row] - kept * season[row];
    arena_note(&arena, surrogates_draw(plan->null, FAMILIES[family], &plan->problem.layout, rest,
                                       &random, count, series));
    for (size_t i = 0; i < count; i++) {
        simd_add_scaled(series + i * rows, kept, season, rows);
        targets_set(&batch->tested, member * lanes_per_cause(plan) + lane + i, series + i * rows);
    }
    return arena_close(&arena);
}

static void fill_batch(const struct ccm_plan *plan, struct batch *batch, struct arena *arena) {
    const size_t rows = plan->problem.layout.rows;
    const size_t lanes = lanes_per_cause(plan);
    batch->seasons = ARENA_TAKE(arena, batch->count * rows, double);
    batch->plain = targets_create(rows, batch->count, arena);
    batch->tested = lanes > 1 ? targets_create(rows, batch->count * lanes, arena) : batch->plain;
    if (arena->status != STATUS_OK)
        return;
    for (size_t member = 0; member < batch->count; member++) {
        if (plan->wave_columns)
            arena_note(arena, season_fit(plan->waves, plan->wave_columns,
                                         cause_values(plan, batch->causes[member]), rows,
                                         batch->seasons + member * rows));
        targets_set(&batch->plain, member, cause_values(plan, batch->causes[member]));
        targets_set(&batch->tested, member * lanes, cause_values(plan, batch->causes[member]));
    }
    bool failed = false;
#pragma omp parallel for collapse(3) schedule(dynamic) reduction(| : failed) if (lanes > 1)
    for (size_t member = 0; member < batch->count; member++)
        for (size_t family = 0; family < surrogate_families(plan->null); family++)
            for (size_t first = 0; first < plan->surrogates; first += SURROGATES_AT_ONCE)
                failed |= draw_surrogates(plan, batch, member, family, first) != STATUS_OK;
    arena_note(arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
}

/* Writes distinct sizes, between the neighbours and the usable rows, and returns how many. */
static size_t choose_sizes(const struct ccm_plan *plan, size_t neighbors, size_t usable,
                           size_t *sizes) {
    size_t count = 0;
    for (size_t i = 0; i < ccm_curve_length(plan); i++) {
        size_t size = plan->ends_only && i > 0 ? usable
                      : plan->sizes            ? plan->sizes[i]
                      : i > 0                  ? usable * i / (CCM_USUAL_SIZES - 1)
                                               : 0;
        size = size > neighbors || (plan->sizes && size == neighbors) ? size : neighbors + 1;
        size = size < usable ? size : usable;
        if (count == 0 || size > sizes[count - 1])
            sizes[count++] = size;
    }
    return count;
}

/* `rho` is that of the cause, and then those of its surrogates. */
static double test_against_surrogates(const struct ccm_plan *plan, const double *rho) {
    size_t most = 0;
    const double *other = rho + 1;
    for (size_t family = 0; family < surrogate_families(plan->null); family++) {
        size_t as_good = 0;
        for (size_t i = 0; i < plan->surrogates; i++, other++)
            as_good += *other < *rho - 1e-12 ? 0 : 1;
        most = as_good > most ? as_good : most;
    }
    return isnan(*rho) ? NAN : (double)(most + 1) / (double)(plan->surrogates + 1);
}

static struct ccm_point *curve_of(const struct ccm_plan *plan, struct ccm_point *points,
                                  size_t cause, size_t effect) {
    return points + (cause * plan->effect_count + effect) * ccm_curve_length(plan);
}

/* Maps one horizon. It replaces the curves that it betters, and raises `highest`, which has a rho
 * for each point of a curve and then each tested series. */
static enum status map_horizon(const struct ccm_plan *plan, const struct batch *batch, size_t index,
                               const struct problem *problem, double *highest,
                               struct ccm_point *points) {
    const size_t length = ccm_curve_length(plan), width = batch->tested.count;
    const size_t column = plan->effects[index].column;
    struct arena arena = {0};
    size_t *sizes = ARENA_TAKE(&arena, length, size_t);
    struct correlation *results = ARENA_TAKE(&arena, length * width, struct correlation);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    const size_t usable = embedding_census(problem).library;
    const bool enough = usable > simplex_neighbors(problem) &&
                        stats_vary(plan->columns[column], problem->layout.rows);
    const size_t count = enough ? choose_sizes(plan, simplex_neighbors(problem), usable, sizes) : 1;
    struct random random = random_stream(plan->seed, plan->names[column], plan->keys, 0);
    const uint64_t seed = random_bits(&random);

    const size_t untested = plan->ends_only ? count - 1 : 0;
    if (enough && untested)
        arena_note(&arena,
                   cross_map(problem, &batch->plain, sizes, 1, plan->samples, seed, results));
    if (enough)
        arena_note(&arena, cross_map(problem, &batch->tested, sizes + untested, count - untested,
                                     plan->samples, seed, results + untested * width));
    for (size_t member = 0; member < batch->count; member++) {
        struct ccm_point *curve = curve_of(plan, points, batch->causes[member], index);
        const size_t lane = member * lanes_per_cause(plan);
        const double whole = enough ? results[untested * width + lane].mean : NAN;
        if (plan->causes[batch->causes[member]] == column ||
            (curve->present && (isnan(whole) || whole <= highest[lane])))
            continue;
        memset(curve, 0, length * sizeof *curve);
        for (size_t i = 0; i < count; i++) {
            const struct correlation own = enough
                                               ? results[i * width + (i < untested ? member : lane)]
                                               : (struct correlation){NAN, NAN};
            curve[i] = (struct ccm_point){
                true, enough ? sizes[i] : usable, (double)problem->horizon, own.mean, own.deviation,
                NAN};
        }
    }
    for (size_t i = 0; i < (count - untested) * width && enough; i++)
        highest[i] = fmax(highest[i], results[untested * width + i].mean);
    return arena_close(&arena);
}

static enum status map_effect(const struct ccm_plan *plan, const struct batch *batch, size_t index,
                              struct ccm_point *points) {
    const struct ccm_effect *effect = &plan->effects[index];
    if (batch->count == 1 && plan->causes[batch->causes[0]] == effect->column)
        return STATUS_OK;
    const size_t length = ccm_curve_length(plan), width = batch->tested.count;
    struct arena arena = {0};
    struct coordinate *coordinates = ARENA_TAKE(&arena, effect->lags, struct coordinate);
    double *highest = ARENA_TAKE(&arena, length * width, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t i = 0; i < length * width; i++)
        highest[i] = NAN;
    coordinates_lag(&plan->columns[effect->column], 1, effect->lags, plan->lag, coordinates);
    struct problem problem = plan->problem;
    problem.coordinates = coordinates;
    problem.dimension = effect->lags;
    problem.target = cause_values(plan, batch->causes[0]);
    for (size_t i = 0; i < effect->horizon_count; i++) {
        problem.horizon = (ptrdiff_t)effect->horizons[i];
        arena_note(&arena, map_horizon(plan, batch, index, &problem, highest, points));
    }
    for (size_t member = 0; member < batch->count && plan->surrogates; member++) {
        struct ccm_point *curve = curve_of(plan, points, batch->causes[member], index);
        const size_t untested = plan->ends_only && curve[1].present;
        for (size_t i = untested; i < length && curve[i].present; i++)
            curve[i].p = test_against_surrogates(plan, highest + (i - untested) * width +
                                                           member * lanes_per_cause(plan));
    }
    return arena_close(&arena);
}

static enum status map_batch(const struct ccm_plan *plan, struct batch *batch,
                             struct ccm_point *points) {
    struct arena arena = {0};
    fill_batch(plan, batch, &arena);
    const size_t count = arena.status == STATUS_OK ? plan->effect_count : 0;
    bool failed = false;
    /* With few effects, the threads share each one's libraries instead. */
#pragma omp parallel for schedule(dynamic)                                                         \
    reduction(|                                                                                    \
              : failed) if (count >= FEWEST_EFFECTS_FOR_THREADS)
    for (size_t i = 0; i < count; i++)
        failed |= map_effect(plan, batch, i, points) != STATUS_OK;
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return arena_close(&arena);
}

enum status ccm_run(const struct ccm_plan *plan, struct ccm_point *points) {
    const size_t rows = plan->problem.layout.rows;
    const size_t most = MOST_VALUES_IN_BATCH / (rows * lanes_per_cause(plan)) + 1;
    struct arena arena = {0};
    bool *done = ARENA_TAKE(&arena, plan->cause_count, bool);
    size_t *members = ARENA_TAKE(&arena, plan->cause_count, size_t);
    for (size_t first = 0; first < plan->cause_count && arena.status == STATUS_OK; first++) {
        if (done[first])
            continue;
        struct batch batch = {.causes = members};
        for (size_t cause = first; cause < plan->cause_count && batch.count < most; cause++)
            if (!done[cause] &&
                same_gaps(cause_values(plan, first), cause_values(plan, cause), rows)) {
                done[cause] = true;
                members[batch.count++] = cause;
            }
        arena_note(&arena, map_batch(plan, &batch, points));
    }
    return arena_close(&arena);
}

/* Tests again, with more surrogates, the effects of one cause that too few of the last did as well
 * on. */
static enum status retest_cause(const struct ccm_plan *plan, size_t cause, size_t last,
                                size_t surrogates, struct ccm_point *points) {
    struct arena arena = {0};
    struct ccm_effect *effects = ARENA_TAKE(&arena, plan->effect_count, struct ccm_effect);
    size_t *places = ARENA_TAKE(&arena, plan->effect_count, size_t);
    struct ccm_point *fresh = ARENA_TAKE(&arena, 2 * plan->effect_count, struct ccm_point);
    struct ccm_plan own = *plan;
    own.causes += cause;
    own.cause_count = 1;
    own.effects = effects;
    own.effect_count = 0;
    own.surrogates = surrogates;
    for (size_t i = 0; i < plan->effect_count && arena.status == STATUS_OK; i++) {
        const struct ccm_point *ends = curve_of(plan, points, cause, i);
        if (ends->present &&
            ccm_whole_library(ends)->p * (double)(last + 1) < CCM_ENOUGH_AS_GOOD + 0.5) {
            places[own.effect_count] = i;
            effects[own.effect_count++] = plan->effects[i];
        }
    }
    if (own.effect_count)
        arena_note(&arena, ccm_run(&own, fresh));
    for (size_t i = 0; i < own.effect_count; i++)
        memcpy(curve_of(plan, points, cause, places[i]), fresh + 2 * i, 2 * sizeof *fresh);
    return arena_close(&arena);
}

enum status ccm_run_enough(const struct ccm_plan *plan, struct ccm_point *points) {
    struct ccm_plan first = *plan;
    first.surrogates =
        plan->surrogates < CCM_FIRST_SURROGATES ? plan->surrogates : CCM_FIRST_SURROGATES;
    enum status status = ccm_run(&first, points);
    for (size_t last = first.surrogates; last < plan->surrogates; last = 10 * last + 9) {
        const size_t next = 10 * last + 9 < plan->surrogates ? 10 * last + 9 : plan->surrogates;
        for (size_t cause = 0; cause < plan->cause_count && status == STATUS_OK; cause++)
            status = retest_cause(plan, cause, last, next, points);
    }
    return status;
}

enum status ccm_choose_lags(const struct ccm_plan *plan, struct ccm_effect *effects) {
    const size_t count = plan->effect_count;
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        if (effects[i].lags || (i > 0 && effects[i].column == effects[i - 1].column))
            continue;
        struct problem problem = plan->problem;
        problem.target = plan->columns[effects[i].column];
        problem.horizon = 1;
        failed |= simplex_best_lags(problem, &plan->columns[effects[i].column], 1, plan->lag,
                                    &effects[i].lags) != STATUS_OK;
    }
    for (size_t i = 1; i < count; i++)
        effects[i].lags = effects[i].lags ? effects[i].lags : effects[i - 1].lags;
    return failed ? STATUS_NO_MEMORY : STATUS_OK;
}

enum ccm_verdict ccm_judge(const struct ccm_point *ends, double q, size_t lags, size_t lag) {
    const struct ccm_point *whole = ccm_whole_library(ends);
    if (!(q <= CCM_LEVEL && whole->rho > 0 && whole->rho > ends->rho))
        return CCM_NO;
    return whole->horizon < 0 && -2 * whole->horizon >= (double)((lags - 1) * lag) ? CCM_DRIVES
                                                                                   : CCM_COUPLED;
}
