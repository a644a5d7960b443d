#include "edm/ccm.h"

#include "edm/cross_map.h"
#include "edm/simplex.h"
#include "num/stats.h"

#include <math.h>

/* Causes go in batches, whose surrogates are drawn once and serve every effect. */
enum { MOST_VALUES_IN_BATCH = 1 << 23, SURROGATES_AT_ONCE = 64, FEWEST_EFFECTS_FOR_THREADS = 8 };

static const enum surrogate_family FAMILIES[SURROGATE_FAMILIES] = {
    SURROGATE_WRAPPED, SURROGATE_MIRRORED, SURROGATE_TWINNED};

struct batch {
    size_t count;
    size_t *causes;        /* places in the plan's list */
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
    if (series)
        arena_note(&arena, surrogates_draw(plan->null, plan->period, FAMILIES[family],
                                           &plan->problem.layout, plan->columns[column], &random,
                                           count, series));
    for (size_t i = 0; i < count && series; i++)
        targets_set(&batch->tested, member * lanes_per_cause(plan) + lane + i, series + i * rows);
    return arena_close(&arena);
}

static void fill_batch(const struct ccm_plan *plan, struct batch *batch, struct arena *arena) {
    const size_t rows = plan->problem.layout.rows;
    const size_t lanes = lanes_per_cause(plan);
    batch->plain = targets_create(rows, batch->count, arena);
    batch->tested = lanes > 1 ? targets_create(rows, batch->count * lanes, arena) : batch->plain;
    if (arena->status != STATUS_OK)
        return;
    for (size_t member = 0; member < batch->count; member++) {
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

static double test_against_surrogates(const struct ccm_plan *plan, const struct correlation *own) {
    size_t most = 0;
    const struct correlation *other = own + 1;
    for (size_t family = 0; family < surrogate_families(plan->null); family++) {
        size_t as_good = 0;
        for (size_t i = 0; i < plan->surrogates; i++, other++)
            as_good += other->mean < own->mean - 1e-12 ? 0 : 1;
        most = as_good > most ? as_good : most;
    }
    return isnan(own->mean) ? NAN : (double)(most + 1) / (double)(plan->surrogates + 1);
}

static enum status map_effect(const struct ccm_plan *plan, const struct batch *batch, size_t index,
                              struct ccm_point *points) {
    const struct ccm_effect *effect = &plan->effects[index];
    if (batch->count == 1 && plan->causes[batch->causes[0]] == effect->column)
        return STATUS_OK;
    const size_t length = ccm_curve_length(plan);
    struct arena arena = {0};
    struct coordinate *coordinates = ARENA_TAKE(&arena, effect->lags, struct coordinate);
    size_t *sizes = ARENA_TAKE(&arena, length, size_t);
    struct correlation *results =
        ARENA_TAKE(&arena, length * batch->tested.count, struct correlation);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    coordinates_lag(&plan->columns[effect->column], 1, effect->lags, plan->lag, coordinates);
    struct problem problem = plan->problem;
    problem.coordinates = coordinates;
    problem.dimension = effect->lags;
    problem.target = cause_values(plan, batch->causes[0]);
    problem.horizon = effect->horizon;
    const size_t usable = embedding_census(&problem).library;
    const bool enough = usable > simplex_neighbors(&problem) &&
                        stats_vary(coordinates->values, problem.layout.rows);
    const size_t count =
        enough ? choose_sizes(plan, simplex_neighbors(&problem), usable, sizes) : 1;
    struct random random = random_stream(plan->seed, plan->names[effect->column], plan->keys, 0);
    const uint64_t seed = random_bits(&random);

    const size_t untested = plan->ends_only ? count - 1 : 0;
    if (enough && untested)
        arena_note(&arena,
                   cross_map(&problem, &batch->plain, sizes, 1, plan->samples, seed, results));
    if (enough)
        arena_note(&arena,
                   cross_map(&problem, &batch->tested, sizes + untested, count - untested,
                             plan->samples, seed, results + untested * batch->tested.count));
    for (size_t member = 0; member < batch->count; member++) {
        const size_t cause = batch->causes[member];
        struct ccm_point *curve = points + (cause * plan->effect_count + index) * length;
        for (size_t i = 0; i < count && plan->causes[cause] != effect->column; i++) {
            const bool tested = i >= untested && plan->surrogates > 0;
            const struct correlation *own =
                results + i * batch->tested.count + member * (tested ? lanes_per_cause(plan) : 1);
            curve[i] = enough
                           ? (struct ccm_point){true, sizes[i], own->mean, own->deviation,
                                                tested ? test_against_surrogates(plan, own) : NAN}
                           : (struct ccm_point){true, usable, NAN, NAN, NAN};
        }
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
