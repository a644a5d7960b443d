#include "edm/screen.h"

#include "edm/significance.h"
#include "edm/surrogate.h"
#include "num/stats.h"

#include <math.h>
#include <string.h>

/* The permutation test is exact with any number of draws; more only add a little power. */
enum { TEST_DRAWS = 4, ENOUGH_AS_GOOD = 10, FIRST_ROUND = 3 * TRIAL_LANES, LARGEST_ROUND = 1024 };

struct screen {
    const struct samples *samples;
    const struct screen_settings *settings;
    size_t target;
    const size_t *candidates;
    size_t count;
    uint64_t seed;
    double *ranks; /* of each column */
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

static uint32_t *count_up(size_t count, struct pool *pool) {
    uint32_t *numbers = POOL_TAKE(pool, count, uint32_t);
    for (size_t i = 0; i < count && numbers; i++)
        numbers[i] = (uint32_t)i;
    return numbers;
}

/* Writes one draw's differences in NRMSE, `projections` apart. */
static enum status compare_draw(const struct screen *screen, size_t draw, double *differences) {
    const struct samples *samples = screen->samples;
    const size_t rows = samples->count;
    const size_t count = screen->count;
    const bool replace = screen->settings->reference == SCREEN_REPLACE;
    struct pool pool = {0};
    const struct trials trials = trials_create(rows, replace ? 2 * count : count, &pool);
    double *mixtures = POOL_TAKE(&pool, mixture_count(screen) * rows, double);
    double *nrmse = POOL_TAKE(&pool, 2 * count, double);
    bool *allowed = POOL_TAKE(&pool, samples->columns, bool);
    uint32_t *order = count_up(rows, &pool);
    if (pool.status != STATUS_OK)
        return pool_close(&pool);
    for (size_t k = 0; k < samples->columns; k++)
        allowed[k] = k != screen->target;
    pool_note(&pool, samples_mix(samples, screen->settings->coordinates, allowed,
                                 random_stream(screen->seed, "mixtures", "", draw),
                                 mixture_count(screen), mixtures));
    struct random random = random_stream(screen->seed, "reference", "", draw);
    shuffle_front(&random, order, rows, rows);
    for (size_t i = 0; i < count; i++) {
        const double *values = samples_column(samples, screen->candidates[i]);
        trials_set(&trials, i, values, NULL);
        if (replace)
            trials_set(&trials, count + i, values, order);
    }
    const struct shared shared = share(screen, mixtures);
    pool_note(&pool, trials_score(samples, shared.columns, shared.count, &trials, nrmse));
    struct skill without = {0};
    if (!replace)
        pool_note(&pool, samples_skill(samples, shared.columns, shared.count, false, &without));
    for (size_t i = 0; i < count; i++)
        differences[i * screen->settings->projections] =
            nrmse[i] - (replace ? nrmse[count + i] : without.nrmse);
    return pool_close(&pool);
}

/* Writes TEST_DRAWS sets of mixtures without the candidate and its relatives. If that leaves no
 * column, one of noise keeps the draws apart. */
static enum status mix_strangers(const struct screen *screen, size_t candidate, double *mixtures) {
    const struct samples *samples = screen->samples;
    const size_t rows = samples->count;
    struct pool pool = {0};
    bool *allowed = POOL_TAKE(&pool, samples->columns, bool);
    bool any = false;
    for (size_t k = 0; k < samples->columns && allowed; k++) {
        allowed[k] = k != screen->target && k != candidate &&
                     !significance_related(screen->ranks + candidate * rows,
                                           screen->ranks + k * rows, rows, rows);
        any |= allowed[k];
    }
    for (size_t draw = 0; draw < TEST_DRAWS && allowed && mixture_count(screen); draw++) {
        double *own = mixtures + draw * mixture_count(screen) * rows;
        struct random random = random_stream(screen->seed, "mixtures", "", draw);
        pool_note(&pool, samples_mix(samples, screen->settings->coordinates, allowed, random,
                                     mixture_count(screen), own));
        for (size_t row = 0; row < rows && !any; row++)
            own[row] = random_normal(&random);
    }
    return pool_close(&pool);
}

/* Hands out the identity, and then distinct shifts or fresh shuffles. */
struct permuter {
    struct random random;
    size_t rows, given;
    uint32_t *order;
    uint32_t *shifts; /* NULL for shuffles */
};

static const uint32_t *permute(struct permuter *permuter) {
    const size_t rows = permuter->rows;
    const size_t index = permuter->given++;
    if (index > 0 && !permuter->shifts)
        shuffle_front(&permuter->random, permuter->order, rows, rows);
    if (index > 0 && permuter->shifts) {
        shuffle_front(&permuter->random, permuter->shifts + index, rows - index, 1);
        for (size_t row = 0, from = permuter->shifts[index]; row < rows; row++, from++)
            permuter->order[row] = (uint32_t)(from < rows ? from : from - rows);
    }
    return permuter->order;
}

/* Writes the summed NRMSE of the next `count` permutations. */
static enum status score_round(const struct screen *screen, size_t candidate,
                               const double *mixtures, struct permuter *permuter, size_t count,
                               double *sums) {
    const struct samples *samples = screen->samples;
    struct pool pool = {0};
    const struct trials trials = trials_create(samples->count, count, &pool);
    double *nrmse = POOL_TAKE(&pool, count, double);
    memset(sums, 0, count * sizeof *sums);
    for (size_t i = 0; i < count && pool.status == STATUS_OK; i++)
        trials_set(&trials, i, samples_column(samples, candidate), permute(permuter));
    const size_t draws = mixture_count(screen) ? TEST_DRAWS : 1;
    for (size_t draw = 0; draw < draws && pool.status == STATUS_OK; draw++) {
        const struct shared shared =
            share(screen, mixtures + draw * mixture_count(screen) * samples->count);
        pool_note(&pool, trials_score(samples, shared.columns, shared.count, &trials, nrmse));
        for (size_t i = 0; i < count; i++)
            sums[i] += nrmse[i];
    }
    return pool_close(&pool);
}

static enum status test_candidate(const struct screen *screen, size_t candidate, double *p) {
    const size_t rows = screen->samples->count;
    const double *ranks = screen->ranks + candidate * rows;
    const enum screen_null null = screen->settings->null;
    const bool shift = null == SCREEN_AUTO ? significance_related(ranks, ranks + 1, rows - 1, rows)
                                           : null == SCREEN_SHIFT;
    const size_t asked = screen->settings->permutations + 1;
    const size_t total = shift && rows < asked ? rows : asked;
    struct pool pool = {0};
    struct permuter permuter = {random_stream(screen->seed, "permutations", "", candidate), rows, 0,
                                count_up(rows, &pool), shift ? count_up(rows, &pool) : NULL};
    double *mixtures = POOL_TAKE(&pool, TEST_DRAWS * mixture_count(screen) * rows, double);
    if (pool.status == STATUS_OK)
        pool_note(&pool, mix_strangers(screen, candidate, mixtures));
    double observed = NAN;
    size_t as_good = 0;
    size_t tried = 0;
    for (size_t round = FIRST_ROUND; permuter.given < total && as_good < ENOUGH_AS_GOOD;) {
        double sums[LARGEST_ROUND];
        const size_t first = permuter.given == 0;
        const size_t count = total - permuter.given < round ? total - permuter.given : round;
        if (pool.status == STATUS_OK)
            pool_note(&pool, score_round(screen, candidate, mixtures, &permuter, count, sums));
        if (pool.status != STATUS_OK)
            break;
        observed = first ? sums[0] : observed;
        for (size_t i = first; i < count && as_good < ENOUGH_AS_GOOD; i++, tried++)
            as_good += sums[i] > observed ? 0 : 1;
        round = as_good == 0 || 3 * round > LARGEST_ROUND ? 8 * FIRST_ROUND : 3 * round;
    }
    *p = as_good == ENOUGH_AS_GOOD ? (double)as_good / (double)tried
                                   : (double)(as_good + 1) / (double)(tried + 1);
    return pool_close(&pool);
}

static enum status conclude(const struct screen *screen, size_t index, double *differences,
                            struct screen_result *result) {
    const size_t draws = screen->settings->projections;
    const size_t candidate = screen->candidates[index];
    const struct samples *samples = screen->samples;
    const struct moments moments = stats_moments(differences, draws, 1);
    *result = (struct screen_result){NAN, NAN, NAN, NAN};
    if (isnan(moments.mean) || !values_vary(samples_column(samples, candidate), samples->count))
        return STATUS_OK;
    const enum status status = significance_wilcoxon(differences, draws, &result->wilcoxon_p);
    result->delta_sd = moments.deviation;
    result->delta_nrmse = stats_median(differences, draws);
    return status == STATUS_OK && screen->settings->permutations
               ? test_candidate(screen, candidate, &result->p)
               : status;
}

enum status screen_run(const struct samples *samples, const struct screen_settings *settings,
                       size_t target, const size_t *candidates, size_t count, uint64_t seed,
                       struct screen_result *results) {
    const size_t draws = settings->projections;
    const size_t rows = samples->count;
    struct pool pool = {0};
    const struct screen screen = {samples,
                                  settings,
                                  target,
                                  candidates,
                                  count,
                                  seed,
                                  POOL_TAKE(&pool, samples->columns * rows, double)};
    double *differences = POOL_TAKE(&pool, count * draws, double);
    if (pool.status != STATUS_OK)
        return pool_close(&pool);
    memcpy(screen.ranks, samples->values, samples->columns * rows * sizeof(double));
    bool failed = false;
#pragma omp parallel reduction(| : failed)
    {
#pragma omp for schedule(dynamic)
        for (size_t k = 0; k < (settings->permutations ? samples->columns : 0); k++)
            failed |= significance_rank(screen.ranks + k * rows, rows) != STATUS_OK;
#pragma omp for schedule(dynamic)
        for (size_t draw = 0; draw < draws; draw++)
            failed |= compare_draw(&screen, draw, differences + draw) != STATUS_OK;
    }
    const size_t ready = failed ? 0 : count;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t i = 0; i < ready; i++)
        failed |= conclude(&screen, i, differences + i * draws, &results[i]) != STATUS_OK;
    pool_note(&pool, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return pool_close(&pool);
}
