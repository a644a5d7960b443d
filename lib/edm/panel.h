/* Series made ready for regressions on their lags. Every column spans all rows, and a regression
 * that leaves a row out holds 0 there. So a lag is only a pointer, and needs no copy. */
#pragma once

#include "edm/basis.h"
#include "edm/embedding.h"

enum { PANEL_MOST_LAGS = 8 };

/* A series of blooms or outbreaks acts by its logarithm. So one with more than the first skewness
 * becomes ln(value - lowest + offset), with the offset halved until it has less than the second. */
static const double PANEL_SKEWED = 1, PANEL_SYMMETRIC = 0.3;
enum { PANEL_MOST_HALVINGS = 10 };

struct panel {
    struct layout layout;
    size_t count;
    const double *const *raw; /* NaN is missing */
    size_t stride;            /* from one series to the next */
    double *values;  /* unskewed and standardised, with 0 where missing and before the first row */
    uint32_t *steps; /* those of the layout, or else each row's place in its replicate */
    size_t span;     /* the highest, plus 1 */
};

/* The arrays are the arena's. */
struct panel panel_create(struct layout layout, const double *const *columns, size_t count,
                          struct arena *arena);

/* A series as it was `lag` rows earlier, up to PANEL_MOST_LAGS. */
static inline const double *panel_lagged(const struct panel *panel, size_t series, size_t lag) {
    return panel->values + series * panel->stride + PANEL_MOST_LAGS - lag;
}

/* Writes 1 for each row at which a series and its `lags` earlier values are known, else 0, and
 * returns how many there are. */
size_t panel_targets(const struct panel *panel, size_t series, size_t lags, double *targets);

/* Empties `basis` and gives it lags + 2 columns at most, over the targets: a constant, the lags of
 * the series, and the square of the first. */
void panel_own_past(const struct panel *panel, size_t series, size_t lags, const double *targets,
                    struct basis *basis);

/* The least power of two that is at least `least`. */
size_t spectrum_size(size_t least);

/* Adds the squared Fourier transform of `values` at the frequencies 0, 1 / size, ..., 1 / 2 to
 * `power`. Row i is at steps[i], or without them at i. `work` has room for `size` numbers. */
void spectrum_add(const double *values, const uint32_t *steps, size_t rows, size_t size,
                  double *work, double *power);
