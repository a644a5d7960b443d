/* Simplex projection (Sugihara and May 1990): a weighted mean over the nearest neighbours. */
#pragma once

#include "edm/embedding.h"
#include "edm/skill.h"

static inline size_t simplex_neighbors(const struct problem *problem) {
    return problem->neighbors ? problem->neighbors : problem->dimension + 1;
}

/* Calls a KERNEL with `count` as its last argument. The usual numbers of neighbours each get their
 * own copy, in which the loops over them are unrolled. */
#define WITH_SMALL_CONSTANT(count, kernel, ...)                                                    \
    ((count) == 2   ? kernel(__VA_ARGS__, 2)                                                       \
     : (count) == 3 ? kernel(__VA_ARGS__, 3)                                                       \
     : (count) == 4 ? kernel(__VA_ARGS__, 4)                                                       \
     : (count) == 5 ? kernel(__VA_ARGS__, 5)                                                       \
                    : kernel(__VA_ARGS__, count))

/* Turns each lane's rising distances into weights exp(-d / nearest d) that sum to 1. If the nearest
 * is at 0, those at 0 share the weight. An empty place gets weight 0 and index 0, and a lane of
 * nothing else gets NaN. */
void simplex_weigh(double (*distances)[NEIGHBOR_LANES], uint32_t (*indices)[NEIGHBOR_LANES],
                   size_t neighbors);

/* Writes a value per query, NaN if nothing can serve it. `variance` may be NULL. */
enum status simplex_predict(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                            double *predicted, double *variance);

enum status simplex_skill(const struct problem *problem, struct skill *skill);

enum { SIMPLEX_MOST_LAGS = 10 };

/* The number of lags of `columns`, from 1 to SIMPLEX_MOST_LAGS, with the highest rho. It stops
 * where half of the library is lost, since a few rows can correlate by chance. If no predicted row
 * is known, it scores the library. The problem's own coordinates are ignored. */
enum status simplex_best_lags(struct problem problem, const double *const *columns, size_t count,
                              size_t lag, size_t *best);
