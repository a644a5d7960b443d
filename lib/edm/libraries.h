/* Random libraries from an embedding, and the neighbours that each holds for every query.
 *
 * Each query's nearest rows in the whole library are listed once. A smaller library's neighbours
 * are the first of them that it holds, and only a query whose list runs out needs a search. */
#pragma once

#include "edm/embedding.h"

enum { LIBRARIES_AT_ONCE = 32 };

struct nearest_lists {
    const struct embedding *embedding;
    int64_t exclusion;
    size_t neighbors, depth;
    uint32_t *indices; /* per query, `depth` of them */
    double *distances;
};

/* Lists as many rows as pay for `samples` libraries of each of the sizes, which may be none. */
struct nearest_lists nearest_lists_create(const struct embedding *embedding, size_t neighbors,
                                          size_t exclusion, const size_t *sizes, size_t size_count,
                                          size_t samples, struct arena *arena);

/* Marks which of `points` the library of this size and number holds. */
void library_draw(size_t points, size_t size, uint64_t seed, size_t sample, uint8_t *holds);

/* Up to LIBRARIES_AT_ONCE libraries of one size. */
struct libraries {
    const struct nearest_lists *lists;
    size_t size;
    uint8_t *holds;  /* per library, whether it holds each point */
    uint8_t *places; /* per query, neighbour and library: in the list, or its depth if that ran out.
                        NULL if the lists are too short for this size. */
};

/* The libraries numbered `first` to `first + count - 1`. */
struct libraries libraries_draw(const struct nearest_lists *lists, size_t size, uint64_t seed,
                                size_t first, size_t count, struct arena *arena);

/* For each NEIGHBOR_LANES queries in turn, a row per neighbour, nearest first. */
struct neighbor_rows {
    uint32_t (*indices)[NEIGHBOR_LANES]; /* into the whole library */
    double (*distances)[NEIGHBOR_LANES];
};

enum status libraries_find(const struct libraries *libraries, size_t library,
                           struct neighbor_rows found);
