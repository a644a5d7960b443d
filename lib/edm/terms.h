/* The ways in which other series may enter the forecast of an effect y.
 *
 * Each series u offers u, u^2 and u y[t - 1] at each lag, and each two series their product at lag
 * 1. A term's weight is its share of the chance of a false link, and those of a cause sum to 1. */
#pragma once

#include "edm/panel.h"

enum term_shape { TERM_PLAIN, TERM_SQUARE, TERM_WITH_EFFECT, TERM_PRODUCT };

/* By shape. Lag l gets a part of that in proportion to 1 / l. */
static const double TERM_WEIGHTS[] = {0.45, 0.225, 0.225, 0.1};

/* Products grow with the square of the series, so only the most promising are offered. */
enum { TERMS_FEWEST_PRODUCTS = 28 };

struct term {
    enum term_shape shape;
    size_t cause, partner; /* they differ only in a product */
    size_t lag;
    double log_weight; /* -INFINITY for the effect's own */
};

/* The terms are ordered by lag, then shape, then series. The products come last. */
struct terms {
    const struct panel *panel;
    const struct panel *squares; /* the same with each value squared */
    size_t effect, lags, count;
    const double *targets;
    struct term *items;
    double *lengths; /* each term's sum of squares over the targets */
    double *products, *work;
};

/* `residual` is what the effect's own past leaves, and picks the products. */
struct terms terms_create(const struct panel *panel, const struct panel *squares, size_t effect,
                          size_t lags, const double *targets, const double *residual,
                          struct arena *arena);

/* Writes a term's value at each target, and 0 elsewhere. */
void terms_values(const struct terms *terms, size_t term, double *values);

enum { TERMS_AT_ONCE = 24 };

/* Writes the dot products of all terms with the first column, then with the second, up to `count`,
 * which is at most TERMS_AT_ONCE. Columns are 0 off the targets. */
void terms_dot(const struct terms *terms, const double *columns, size_t count, double *dots);
