/* Samples without a time order, and the random coordinates of Deyle, Pao and Sugihara (2025). */
#pragma once

#include "edm/simplex.h"
#include "num/random.h"

/* The complete rows of a table: first those to learn from, then any that are held out. */
struct samples {
    size_t count, learning, columns;
    uint32_t *rows;
    double *values;   /* by columns, standardised on the learning rows */
    double *response; /* standardised too */
    size_t exclusion;
};

static inline double *samples_column(const struct samples *samples, size_t column) {
    return samples->values + column * samples->count;
}

/* The problem's coordinates become the columns, and its target the response. Its predicted rows, if
 * it names any, are held out, and their targets are kept out of the library. */
struct samples samples_gather(const struct problem *problem, struct pool *pool);

/* Simplex skill from `dimension` columns of samples->count values: on the held-out rows, or else
 * on the learning rows, leaving one out. */
enum status samples_skill(const struct samples *samples, const double *const *columns,
                          size_t dimension, bool held_out, struct skill *skill);

enum mixture_kind { MIXTURE_PROJECT, MIXTURE_SELECT };

/* Writes `count` standardised coordinates made of the columns that are `allowed`: their sums with
 * Gaussian weights, or a random choice of them, and zeros once they run out. The weights and the
 * order of choice depend only on the stream, not on what is allowed. */
enum status samples_mix(const struct samples *samples, enum mixture_kind kind, const bool *allowed,
                        struct random random, size_t count, double *mixtures);
