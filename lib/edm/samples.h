/* Samples without a time order, and the random coordinates of Deyle, Pao and Sugihara (2025). */
#pragma once

#include "edm/simplex.h"
#include "num/random.h"

/* Replicates are subjects, and not a few long series, if there are so many and this share of the
 * rows lies in those that could trade places with two others of their length. */
enum { SAMPLES_FEWEST_SUBJECTS = 10 };
static const double SAMPLES_TRADING_SHARE = 0.6;

/* The complete rows of a table: first those to learn from, then any that are held out. */
struct samples {
    size_t count, learning, columns;
    uint32_t *rows;
    double *values;   /* by columns, standardised on the learning rows */
    double *response; /* standardised too */
    size_t exclusion;
    const uint32_t *replicates; /* of each sample, or NULL */
    bool
        by_subject; /* no row serves another of its replicate; `rows` and `exclusion` see to that */
};

static inline double *samples_column(const struct samples *samples, size_t column) {
    return samples->values + column * samples->count;
}

/* The learning rows that may not serve one of them. */
static inline struct stretch samples_excluded(const struct samples *samples, size_t row) {
    const struct points learning = {.count = samples->learning, .ids = samples->rows};
    return samples->exclusion
               ? embedding_excluded(&learning, samples->rows[row], samples->exclusion)
               : (struct stretch){row, row + 1};
}

/* The problem's coordinates become the columns, and its target the response. Its predicted rows, if
 * it names any, are held out, and their targets are kept out of the library. */
struct samples samples_gather(const struct problem *problem, struct arena *arena);

/* Simplex estimates from `dimension` columns of samples->count values: of the held-out rows, or
 * else of the learning rows, leaving one out. */
enum status samples_predict(const struct samples *samples, const double *const *columns,
                            size_t dimension, bool held_out, double *predicted);

/* The skill of those estimates. */
enum status samples_skill(const struct samples *samples, const double *const *columns,
                          size_t dimension, bool held_out, struct skill *skill);

enum mixture_kind { MIXTURE_PROJECT, MIXTURE_SELECT };

/* One draw of `count` coordinates: Gaussian weights of the columns, or an order to choose them in.
 */
struct mixer {
    size_t count;
    double *weights; /* per coordinate and column, or NULL */
    uint32_t *order; /* or NULL */
};

struct mixer samples_mixer(const struct samples *samples, enum mixture_kind kind, size_t count,
                           struct random random, struct arena *arena);

/* Writes the standardised coordinates, from the columns that are `allowed`. If there are too few of
 * those to choose from, the last coordinates are zero. */
void samples_mix(const struct samples *samples, const struct mixer *mixer, const bool *allowed,
                 double *mixtures);
