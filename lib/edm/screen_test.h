/* The permutation test of screen_run, and what it shares with the paper's comparison. */
#pragma once

#include "edm/screen.h"

struct screen {
    const struct samples *samples;
    const struct screen_settings *settings;
    size_t target;
    const size_t *candidates;
    size_t count;
    uint64_t seed;
    double *ranks;          /* of each column */
    double *response_ranks; /* standardised */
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

enum status screen_test(const struct screen *screen, size_t candidate, double *p);
