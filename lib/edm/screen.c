#include "edm/screen.h"

#include "edm/related.h"
#include "edm/surrogate.h"
#include "num/ranks.h"
#include "num/standardize.h"
#include "num/stats.h"

#include <gsl/gsl_sort.h>

enum { MOST_TEST_DRAWS = 8 };

struct screen {
    const struct samples *samples;
    const struct screen_settings *settings;
    size_t target;
    uint64_t seed;
    size_t permutations;

    /* What the tests of all candidates share. */
    double *ranks, *autocorrelations; /* of each column; the second of its ranks */
    double *response_ranks;           /* standardised */
    uint32_t *column_order;           /* at random */
    struct mixer mixers[MOST_TEST_DRAWS];
};

/* The coordinates that a candidate joins. */
struct shared {
    size_t count;
    const double *columns[TRIAL_MOST_DIMENSION];
};

static size_t mixture_count(const struct screen *screen) {
    return screen->settings->dimension - 1 - screen->settings->with_target;
}

static struct shared share(const struct screen *screen, const double *mixtures) {
    struct shared shared = {0};
    for (; shared.count < mixture_count(screen); shared.count++)
        shared.columns[shared.count] = mixtures + shared.count * screen->samples->count;
    if (screen->settings->with_target)
        shared.columns[shared.count++] = samples_column(screen->samples, screen->target);
    return shared;
}

static struct mixer mixer_of(const struct screen *screen, size_t draw, struct arena *arena) {
    return samples_mixer(screen->samples, screen->settings->coordinates, mixture_count(screen),
                         random_stream(screen->seed, "mixtures", "", draw), arena);
}

enum { ENOUGH_AS_GOOD = 10, FIRST_ROUND = 3 * KEY_LANES, LARGEST_ROUND = 8 * FIRST_ROUND };

/* Twins would cost this test power, and it holds its level without them. */
static const enum surrogate_family FAMILIES[SURROGATE_FAMILIES] = {
    SURROGATE_WRAPPED, SURROGATE_MIRRORED, SURROGATE_SHIFTED};

/* The permutation test is exact with any number of draws. More add power, which few rows need. */
static size_t test_draws(const struct screen *screen) {
    const size_t draws = mixture_count(screen) ? 1 + 800 / screen->samples->count : 1;
    return draws < MOST_TEST_DRAWS ? draws : MOST_TEST_DRAWS;
}

static void prepare_tests(struct screen *screen, struct arena *arena) {
    const struct samples *samples = screen->samples;
    const size_t rows = samples->count;
    screen->ranks = ARENA_TAKE(arena, samples->columns * rows, double);
    screen->autocorrelations = ARENA_TAKE(arena, samples->columns, double);
    screen->response_ranks = ARENA_TAKE(arena, rows, double);
    screen->column_order = ARENA_TAKE(arena, samples->columns, uint32_t);
    for (size_t draw = 0; draw < test_draws(screen); draw++)
        screen->mixers[draw] = mixer_of(screen, draw, arena);
    if (arena->status != STATUS_OK)
        return;
    memcpy(screen->response_ranks, samples->response, rows * sizeof(double));
    arena_note(arena, ranks_assign(screen->response_ranks, rows));
    standardize(screen->response_ranks, rows, 1, rows);
    for (size_t k = 0; k < samples->columns; k++) {
        double *ranks = screen->ranks + k * rows;
        memcpy(ranks, samples_column(samples, k), rows * sizeof *ranks);
        arena_note(arena, ranks_assign(ranks, rows));
        screen->autocorrelations[k] = skill_of(ranks, ranks + 1, rows - 1).rho;
        screen->column_order[k] = (uint32_t)k;
    }
    struct random random = random_stream(screen->seed, "strangers", "", 0);
    random_shuffle(&random, screen->column_order, samples->columns);
}

/* Writes the test's sets of mixtures without the candidate and its relatives. If that leaves no
 * column, one of noise keeps the draws apart. */
static enum status mix_strangers(const struct screen *screen, size_t candidate, double *mixtures) {
    const struct samples *samples = screen->samples;
    const size_t rows = samples->count;
    struct arena arena = {0};
    bool *allowed = ARENA_TAKE(&arena, samples->columns, bool);
    size_t strangers = 0;
    /* Autocorrelated columns hold fewer independent rows (Bartlett 1935). */
    const double own_memory = screen->autocorrelations[candidate];
    for (size_t i = 0; i < samples->columns && strangers < SCREEN_MOST_STRANGERS && allowed; i++) {
        const size_t k = screen->column_order[i];
        const double memory = fmax(own_memory * screen->autocorrelations[k], 0);
        allowed[k] = k != screen->target && k != candidate &&
                     !ranks_look_related(screen->ranks + candidate * rows, screen->ranks + k * rows,
                                         rows, rows, (1 - memory) / (1 + memory));
        strangers += allowed[k];
    }
    for (size_t draw = 0; draw < test_draws(screen) && allowed && mixture_count(screen); draw++) {
        double *own = mixtures + draw * mixture_count(screen) * rows;
        struct random random = random_stream(screen->seed, "mixtures", "", draw);
        samples_mix(samples, &screen->mixers[draw], allowed, own);
        for (size_t row = 0; row < rows && strangers == 0; row++)
            own[row] = random_normal(&random);
    }
    return arena_close(&arena);
}

/* One sequential test of a candidate against stand-ins of one kind. */
struct test {
    const struct screen *screen;
    struct samples samples; /* with the ranks of the response, so that its peaks do not decide */
    const double *values, *sorted; /* of the candidate */
    const double *mixtures;
    enum surrogate_kind kind;
    enum surrogate_family family;
    struct random random;
};

/* A neighbour search feels the shape of a distribution, so wrapped surrogates take the candidate's
 * own values, rank for rank. That roughens them, so mirrored ones are left alone. */
static void fill_trials(struct test *test, const struct trials *trials, size_t first,
                        struct arena *arena) {
    const size_t rows = trials->rows;
    double *drawn = ARENA_TAKE(arena, (trials->count - first) * rows, double);
    uint32_t *order = ARENA_TAKE(arena, rows, uint32_t);
    if (arena->status != STATUS_OK)
        return;
    arena_note(arena, surrogates_draw(
                          test->kind, test->family,
                          &(struct layout){.rows = rows, .replicates = test->samples.replicates},
                          test->values, &test->random, trials->count - first, drawn));
    trials_set(trials, 0, test->values, NULL);
    for (size_t trial = first; trial < trials->count; trial++, drawn += rows) {
        if (test->kind == SURROGATE_PHASE && test->family == SURROGATE_WRAPPED) {
            arena_note(arena, ranks_order(drawn, rows, order));
            for (size_t i = 0; i < rows; i++)
                drawn[order[i]] = test->sorted[i];
        }
        trials_set(trials, trial, drawn, NULL);
    }
}

/* Writes `count` summed NRMSEs: of the candidate itself before `first`, then of new stand-ins. */
static enum status score_round(struct test *test, size_t first, size_t count, double *sums) {
    const struct screen *screen = test->screen;
    const struct samples *samples = &test->samples;
    struct arena arena = {0};
    const struct trials trials = trials_create(samples->count, count, &arena);
    double *nrmse = ARENA_TAKE(&arena, count, double);
    memset(sums, 0, count * sizeof *sums);
    fill_trials(test, &trials, first, &arena);
    for (size_t draw = 0; draw < test_draws(screen) && arena.status == STATUS_OK; draw++) {
        const struct shared shared =
            share(screen, test->mixtures + draw * mixture_count(screen) * samples->count);
        arena_note(&arena, trials_score(samples, shared.columns, shared.count, &trials, nrmse));
        for (size_t i = 0; i < count; i++)
            sums[i] += nrmse[i];
    }
    return arena_close(&arena);
}

static enum status run_test(struct test *test, double *p) {
    const size_t most = test->screen->permutations;
    double observed = NAN;
    size_t as_good = 0;
    size_t tried = 0;
    for (size_t round = FIRST_ROUND; tried < most && as_good < ENOUGH_AS_GOOD;) {
        double sums[LARGEST_ROUND];
        const size_t first = tried == 0;
        const size_t count = first + most - tried < round ? first + most - tried : round;
        const enum status status = score_round(test, first, count, sums);
        if (status != STATUS_OK)
            return status;
        observed = first ? sums[0] : observed;
        for (size_t i = first; i < count && as_good < ENOUGH_AS_GOOD; i++, tried++)
            as_good += sums[i] > observed ? 0 : 1;
        round = as_good == 0 || 3 * round > LARGEST_ROUND ? LARGEST_ROUND : 3 * round;
    }
    *p = as_good == ENOUGH_AS_GOOD ? (double)as_good / (double)tried
                                   : (double)(as_good + 1) / (double)(tried + 1);
    return STATUS_OK;
}

static bool looks_serial(const struct screen *screen, size_t column) {
    const size_t rows = screen->samples->count;
    const double *ranks = screen->ranks + column * rows;
    return ranks_look_related(ranks, ranks + 1, rows - 1, rows, 1);
}

static enum status test_candidate(const struct screen *screen, size_t candidate, double *p) {
    const size_t rows = screen->samples->count;
    const enum screen_null null = screen->settings->null;
    const bool serial = null == SCREEN_AUTO ? looks_serial(screen, candidate) &&
                                                  looks_serial(screen, screen->target)
                                            : null == SCREEN_PHASE;
    struct arena arena = {0};
    double *mixtures =
        ARENA_TAKE(&arena, test_draws(screen) * mixture_count(screen) * rows, double);
    double *sorted = ARENA_TAKE(&arena, rows, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    struct test test = {screen,
                        *screen->samples,
                        samples_column(screen->samples, candidate),
                        sorted,
                        mixtures,
                        screen->samples->by_subject && null == SCREEN_AUTO ? SURROGATE_INTACT
                        : serial                                           ? SURROGATE_PHASE
                                                                           : SURROGATE_SHUFFLE,
                        FAMILIES[0],
                        random_stream(screen->seed, "permutations", "", candidate)};
    test.samples.response = screen->response_ranks;
    gsl_sort(memcpy(sorted, test.values, rows * sizeof *sorted), 1, rows);
    arena_note(&arena, mix_strangers(screen, candidate, mixtures));
    *p = 0;
    for (size_t i = 0; i < surrogate_families(test.kind) && arena.status == STATUS_OK; i++) {
        test.family = FAMILIES[i];
        double own = 1;
        arena_note(&arena, run_test(&test, &own));
        *p = fmax(*p, own);
    }
    return arena_close(&arena);
}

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
               ? test_candidate(screen, candidate, &result->p)
               : status;
}

/* Gives more permutations to the candidates that beat all so far, until their q could pass. That
 * takes about SCREEN_PERMUTATIONS_PER_TEST for each candidate in all, however many they are. */
static enum status extend_tests(struct screen *screen, struct screen_result *results,
                                size_t count) {
    bool failed = false;
    while (!failed) {
        const double lowest = 1.5 / (double)(screen->permutations + 1);
        size_t unbeaten = 0;
        for (size_t i = 0; i < count; i++)
            unbeaten += results[i].p < lowest;
        if (unbeaten == 0 ||
            unbeaten * (screen->permutations + 1) >= SCREEN_PERMUTATIONS_PER_TEST * count)
            return STATUS_OK;
        screen->permutations = SCREEN_PERMUTATIONS_PER_TEST * count / unbeaten;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
        for (size_t i = 0; i < count; i++)
            if (results[i].p < lowest)
                failed |=
                    test_candidate(screen, candidate_at(screen, i), &results[i].p) != STATUS_OK;
    }
    return STATUS_NO_MEMORY;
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
    struct screen screen = {.samples = samples,
                            .settings = settings,
                            .target = target,
                            .seed = seed,
                            .permutations = settings->permutations};
    double *differences = ARENA_TAKE(&arena, count * draws, double);
    if (settings->permutations)
        prepare_tests(&screen, &arena);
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
    if (!failed && settings->extends)
        arena_note(&arena, extend_tests(&screen, results, count));
    arena_note(&arena, failed ? STATUS_NO_MEMORY : adjust(results, count));
    return arena_close(&arena);
}
