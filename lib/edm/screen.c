#include "edm/screen.h"

#include "edm/screen_test.h"
#include "num/ranks.h"
#include "num/stats.h"

#include <math.h>

static size_t candidate_at(const struct screen *screen, size_t index) {
    return index + (index >= screen->target);
}

/* Writes one draw's differences in NRMSE, `projections` apart. */
static enum status compare_draw(const struct screen *screen, size_t draw, double *differences) {
    const struct samples *samples = screen->samples;
    const size_t rows = samples->count;
    const size_t count = samples->columns - 1;
    const bool replace = screen->settings->reference == SCREEN_REPLACE;
    struct arena arena = {0};
    const struct trials trials = trials_create(rows, replace ? 2 * count : count, &arena);
    double *mixtures = ARENA_TAKE(&arena, mixture_count(screen) * rows, double);
    double *nrmse = ARENA_TAKE(&arena, 2 * count, double);
    bool *allowed = ARENA_TAKE(&arena, samples->columns, bool);
    uint32_t *order = ARENA_TAKE(&arena, rows, uint32_t);
    const struct mixer mixer = mixer_of(screen, draw, &arena);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t k = 0; k < samples->columns; k++)
        allowed[k] = k != screen->target;
    samples_mix(samples, &mixer, allowed, mixtures);
    struct random random = random_stream(screen->seed, "reference", "", draw);
    for (size_t row = 0; row < rows; row++)
        order[row] = (uint32_t)row;
    random_shuffle(&random, order, rows);
    for (size_t i = 0; i < count; i++) {
        const double *values = samples_column(samples, candidate_at(screen, i));
        trials_set(&trials, i, values, NULL);
        if (replace)
            trials_set(&trials, count + i, values, order);
    }
    const struct shared shared = share(screen, mixtures);
    arena_note(&arena, trials_score(samples, shared.columns, shared.count, &trials, nrmse));
    struct skill without = {0};
    if (!replace)
        arena_note(&arena, samples_skill(samples, shared.columns, shared.count, false, &without));
    for (size_t i = 0; i < count; i++)
        differences[i * screen->settings->projections] =
            nrmse[i] - (replace ? nrmse[count + i] : without.nrmse);
    return arena_close(&arena);
}

static enum status conclude(const struct screen *screen, size_t index, double *differences,
                            struct screen_result *result) {
    const size_t draws = screen->settings->projections;
    const size_t candidate = candidate_at(screen, index);
    const struct samples *samples = screen->samples;
    const struct moments moments = stats_moments(differences, draws, 1);
    *result = (struct screen_result){NAN, NAN, NAN, NAN, NAN};
    if (isnan(moments.mean) || !stats_vary(samples_column(samples, candidate), samples->count))
        return STATUS_OK;
    const enum status status = ranks_wilcoxon(differences, draws, &result->wilcoxon_p);
    result->delta_sd = moments.deviation;
    result->delta_nrmse = stats_median(differences, draws);
    return status == STATUS_OK && screen->settings->permutations
               ? screen_test(screen, candidate, &result->p)
               : status;
}

static enum status adjust(struct screen_result *results, size_t count) {
    struct arena arena = {0};
    double *p = ARENA_TAKE(&arena, 2 * count, double);
    if (!p)
        return arena_close(&arena);
    for (size_t i = 0; i < count; i++)
        p[i] = results[i].p;
    arena_note(&arena, ranks_benjamini_hochberg(p, count, p + count));
    for (size_t i = 0; i < count; i++)
        results[i].q = p[count + i];
    return arena_close(&arena);
}

enum status screen_run(const struct samples *samples, const struct screen_settings *settings,
                       size_t target, uint64_t seed, struct screen_result *results) {
    const size_t count = samples->columns - 1;
    const size_t draws = settings->projections;
    struct arena arena = {0};
    struct screen screen = {
        .samples = samples, .settings = settings, .target = target, .seed = seed};
    double *differences = ARENA_TAKE(&arena, count * draws, double);
    if (settings->permutations)
        screen_prepare_tests(&screen, &arena);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t draw = 0; draw < draws; draw++)
        failed |= compare_draw(&screen, draw, differences + draw) != STATUS_OK;
    const size_t ready = failed ? 0 : count;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t i = 0; i < ready; i++)
        failed |= conclude(&screen, i, differences + i * draws, &results[i]) != STATUS_OK;
    arena_note(&arena, failed ? STATUS_NO_MEMORY : adjust(results, count));
    return arena_close(&arena);
}
