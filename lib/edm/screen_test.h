/* The permutation test of screen_run, and what it shares with the paper's comparison. */
#pragma once

#include "edm/screen.h"

enum { SCREEN_MOST_TEST_DRAWS = 8 };

struct screen {
    const struct samples *samples;
    const struct screen_settings *settings;
    size_t target;
    uint64_t seed;

    /* What the tests of all candidates share. */
    double *ranks, *autocorrelations; /* of each column; the second of its ranks */
    double *response_ranks;           /* standardised */
    struct mixer mixers[SCREEN_MOST_TEST_DRAWS];
};

/* The coordinates that a candidate joins. */
struct shared {
    size_t count;
    const double *columns[TRIAL_MOST_DIMENSION];
};

static inline size_t mixture_count(const struct screen *screen) {
    return screen->settings->dimension - 1 - screen->settings->with_target;
}

static inline struct shared share(const struct screen *screen, const double *mixtures) {
    struct shared shared = {0};
    for (; shared.count < mixture_count(screen); shared.count++)
        shared.columns[shared.count] = mixtures + shared.count * screen->samples->count;
    if (screen->settings->with_target)
        shared.columns[shared.count++] = samples_column(screen->samples, screen->target);
    return shared;
}

static inline struct mixer mixer_of(const struct screen *screen, size_t draw, struct arena *arena) {
    return samples_mixer(screen->samples, screen->settings->coordinates, mixture_count(screen),
                         random_stream(screen->seed, "mixtures", "", draw), arena);
}

/* Fills in what the tests share. */
void screen_prepare_tests(struct screen *screen, struct arena *arena);

enum status screen_test(const struct screen *screen, size_t candidate, double *p);
