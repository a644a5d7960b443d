/* Cross mapping (Sugihara et al. 2012): estimating many series from the embedding of one, with
 * libraries of several sizes. The neighbours of a library are found once, for all the series. */
#pragma once

#include "edm/embedding.h"
#include "num/random.h"

/* Series that are missing on the same rows, kept in tiles so that they can share vector lanes. */
struct targets {
    size_t rows, count;
    size_t width; /* series to a tile */
    double *values;
};

struct targets targets_create(size_t rows, size_t count, struct arena *arena);

/* Stores a series. Threads may set different ones at once. */
void targets_set(const struct targets *targets, size_t index, const double *values);

struct correlation {
    double mean, deviation; /* over the libraries that gave one */
};

/* Writes a correlation for each size and then each target. It draws `samples` libraries of each
 * size from the usable rows, or takes the one that has them all. The problem's own target only says
 * which rows are missing. A size's libraries depend on nothing but it and `seed`. */
enum status cross_map(const struct problem *problem, const struct targets *targets,
                      const size_t *sizes, size_t size_count, size_t samples, uint64_t seed,
                      struct correlation *results);
