#include "edm/selection.h"

#include "edm/best_subset.h"
#include "edm/subset.h"
#include "num/stats.h"

#include <math.h>
#include <string.h>

struct selection {
    const struct samples *samples;
    size_t dimension, projections;
    uint64_t seed;
    size_t chosen_count, open_count;
    const double *chosen[TRIAL_MOST_DIMENSION];
    size_t chosen_columns[TRIAL_MOST_DIMENSION];
    size_t *open; /* the candidates */
    bool *mixed;  /* the columns that go into mixtures */
};

/* NaN would upset a median or a comparison, so it counts as the worst. */
static double or_worst(double nrmse) {
    return isnan(nrmse) ? INFINITY : nrmse;
}

/* Appends mixtures to `columns`, from `first` up to `end`. */
static void add_mixtures(const struct selection *selection, size_t draw, const double **columns,
                         size_t first, size_t end, struct arena *arena) {
    const size_t rows = selection->samples->count;
    double *mixtures = ARENA_TAKE(arena, (end - first) * rows, double);
    if (!mixtures)
        return;
    const struct mixer mixer =
        samples_mixer(selection->samples, MIXTURE_PROJECT, end - first,
                      random_stream(selection->seed, "mixtures", "", draw), arena);
    samples_mix(selection->samples, &mixer, selection->mixed, mixtures);
    for (size_t i = first; i < end; i++)
        columns[i] = mixtures + (i - first) * rows;
}

static enum status score_dimension(const struct selection *selection, size_t dimension,
                                   struct selection_step *step) {
    const struct samples *samples = selection->samples;
    const size_t draws = selection->projections;
    struct arena arena = {0};
    double *scores = ARENA_TAKE(&arena, 2 * draws, double);
    if (!scores)
        return arena_close(&arena);
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t draw = 0; draw < draws; draw++) {
        struct arena own = {0};
        const double *columns[TRIAL_MOST_DIMENSION];
        struct skill skill = {0};
        add_mixtures(selection, draw, columns, 0, dimension, &own);
        if (own.status == STATUS_OK)
            arena_note(&own, samples_skill(samples, columns, dimension,
                                           samples->count > samples->learning, &skill));
        scores[draw] = or_worst(-skill.rho);
        scores[draws + draw] = or_worst(skill.nrmse);
        failed |= arena_close(&own) != STATUS_OK;
    }
    const double rho = -stats_median(scores, draws);
    const double nrmse = stats_median(scores + draws, draws);
    *step = (struct selection_step){0, isfinite(rho) ? rho : NAN, isfinite(nrmse) ? nrmse : NAN};
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return arena_close(&arena);
}

/* The candidate whose median error is least, with mixtures in the other open places. */
static enum status best_among_mixtures(const struct selection *selection, size_t *best) {
    const struct samples *samples = selection->samples;
    const size_t count = selection->open_count;
    const size_t draws = selection->projections;
    struct arena arena = {0};
    const struct trials trials = trials_create(samples->learning, count, &arena);
    double *nrmse = ARENA_TAKE(&arena, draws * count, double);
    double *column = ARENA_TAKE(&arena, draws, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t i = 0; i < count; i++)
        trials_set(&trials, i, samples_column(samples, selection->open[i]), NULL);
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t draw = 0; draw < draws; draw++) {
        struct arena own = {0};
        const double *columns[TRIAL_MOST_DIMENSION];
        const size_t shared = selection->dimension - 1;
        memcpy(columns, selection->chosen, sizeof columns);
        add_mixtures(selection, draw, columns, selection->chosen_count, shared, &own);
        if (own.status == STATUS_OK)
            arena_note(&own, trials_score(samples, columns, shared, &trials, nrmse + draw * count));
        failed |= arena_close(&own) != STATUS_OK;
    }
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        for (size_t draw = 0; draw < draws; draw++)
            column[draw] = or_worst(nrmse[draw * count + i]);
        const double median = stats_median(column, draws);
        *best = median < least ? i : *best;
        least = fmin(least, median);
    }
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return arena_close(&arena);
}

/* The rank of the subset of `size` candidates that does best beside the chosen columns. */
static enum status best_subset(const struct selection *selection, size_t size, size_t *best) {
    return best_subset_find(&(struct subset_search){selection->samples, selection->chosen_columns,
                                                    selection->open, selection->chosen_count,
                                                    selection->open_count, size},
                            best);
}

static enum status keep_best_subset(struct selection *selection) {
    const size_t size = selection->dimension - selection->chosen_count;
    size_t rank = 0;
    const enum status status = best_subset(selection, size, &rank);
    size_t members[TRIAL_MOST_DIMENSION];
    subset_at(selection->open_count, size, rank, members);
    for (size_t i = 0; i < size; i++)
        selection->open[i] = selection->open[members[i]];
    selection->open_count = size;
    return status;
}

static enum status choose(struct selection *selection, size_t place, struct selection_step *step) {
    const struct samples *samples = selection->samples;
    const size_t column = selection->open[place];
    selection->chosen_columns[selection->chosen_count] = column;
    selection->chosen[selection->chosen_count++] = samples_column(samples, column);
    memmove(selection->open + place, selection->open + place + 1,
            (--selection->open_count - place) * sizeof *selection->open);
    struct skill skill = {0};
    const enum status status = samples_skill(samples, selection->chosen, selection->chosen_count,
                                             samples->count > samples->learning, &skill);
    *step = (struct selection_step){column, skill.rho, skill.nrmse};
    return status;
}

enum status selection_run(const struct samples *samples, const struct selection_settings *settings,
                          size_t target, uint64_t seed, struct selection_step *steps) {
    const enum selection_method method = settings->method;
    const size_t dimension = settings->dimension;
    const size_t first_free = settings->with_target;
    struct arena arena = {0};
    struct selection selection = {.samples = samples,
                                  .dimension = dimension,
                                  .projections = settings->projections,
                                  .seed = seed,
                                  .open = ARENA_TAKE(&arena, samples->columns, size_t),
                                  .mixed = ARENA_TAKE(&arena, samples->columns, bool)};
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t k = 0; k < samples->columns; k++) {
        if (k != target || settings->with_target)
            selection.open[selection.open_count++] = k;
        selection.mixed[k] =
            k != target || (settings->with_target && method == SELECTION_DIMENSION);
    }
    for (size_t i = 0; i < dimension && arena.status == STATUS_OK; i++) {
        if (method == SELECTION_DIMENSION) {
            arena_note(&arena, score_dimension(&selection, i + 1, &steps[i]));
            continue;
        }
        if (i == first_free && method == SELECTION_EXHAUSTIVE)
            arena_note(&arena, keep_best_subset(&selection));
        size_t place = i < first_free ? target : 0;
        if (i >= first_free)
            arena_note(&arena, method == SELECTION_RANDOM && i + 1 < dimension
                                   ? best_among_mixtures(&selection, &place)
                                   : best_subset(&selection, 1, &place));
        arena_note(&arena, choose(&selection, place, &steps[i]));
    }
    return arena_close(&arena);
}
