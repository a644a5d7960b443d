/* Delay embeddings: which rows have a vector, which may serve as a library, and their points. */
#pragma once

#include "edm/arena.h"
#include "num/neighbors.h"

#include <stdbool.h>

#define NO_ROW SIZE_MAX

/* The rows of a group. Those of a replicate stand together, in order of time. */
struct layout {
    size_t rows;
    const uint32_t *replicates; /* NULL for one series */
    const uint32_t *numbers;    /* each row's place in the file, from 0; NULL if it is the same */
    const uint32_t *steps; /* since the first time of any replicate; NULL if they start together */
};

/* Row numbers from 0, ends included. No ranges stand for all rows. */
struct ranges {
    size_t count;
    struct range {
        size_t first, last;
    } * items;
};

struct coordinate {
    const double *values; /* per row; NaN is missing */
    size_t lag;
};

/* Estimating target[t + horizon] from the coordinates at row t. */
struct problem {
    struct layout layout;
    const struct coordinate *coordinates;
    size_t dimension;
    const double *target;
    ptrdiff_t horizon;
    struct ranges library, predict;
    size_t exclusion; /* row j serves row t only if |j - t| exceeds it */
    size_t neighbors; /* 0 for the method's own number */
};

/* The ids of both sets of points are rows, rising. */
struct embedding {
    struct points library, queries;
    double *targets;  /* per point of the library */
    double *observed; /* per query; NaN where unknown */
};

static inline size_t timeline_number(const struct layout *layout, size_t row) {
    return layout->numbers ? layout->numbers[row] : row;
}

/* The row `steps` later in the same replicate, or NO_ROW. */
static inline size_t timeline_step(const struct layout *layout, size_t row, ptrdiff_t steps) {
    const size_t other = row + (size_t)steps;
    const bool inside =
        other < layout->rows &&
        (!layout->replicates || layout->replicates[other] == layout->replicates[row]);
    return inside ? other : NO_ROW;
}

/* The row after the last of this one's replicate. */
static inline size_t timeline_end(const struct layout *layout, size_t row) {
    while (timeline_step(layout, row, 1) != NO_ROW)
        row++;
    return row + 1;
}

/* Whether one of the ranges holds both rows. */
bool ranges_hold(struct ranges ranges, const struct layout *layout, size_t first, size_t last);

/* Writes count * lags coordinates, lag by lag: every column at t, then at t - lag, and so on. */
void coordinates_lag(const double *const *columns, size_t count, size_t lags, size_t lag,
                     struct coordinate *coordinates);

/* A row is left out if its vector has a missing value, and of the library also if its target has.
 * A library row's lags and target lie inside its range. The arrays are the arena's; if its status
 * is bad afterwards, there are no points. */
struct embedding embed(const struct problem *problem, struct arena *arena);

/* The numbers of library rows and of queries that `embed` would give. */
struct census {
    size_t library, queries;
};
struct census embedding_census(const struct problem *problem);

/* The library rows that series without gaps would give, if their longest lag is `reach`. */
size_t embedding_most_library(struct problem problem, size_t reach, ptrdiff_t horizon);

/* Those of the points that `picks` names, which rise. */
struct points points_pick(const struct points *points, const uint32_t *picks, size_t count,
                          struct arena *arena);

/* The points of `library` whose ids are within `exclusion` of `row`. */
struct stretch {
    size_t first, end;
};
struct stretch embedding_excluded(const struct points *library, size_t row, size_t exclusion);
