/* Exact k nearest neighbours, by Euclidean distance.
 *
 * Squares are summed left to right, unfused. Equal distances are ordered by the gap between the
 * two ids, then by id, so the result is that of a plain sort, for any number of threads. */
#pragma once

#include "num/neighborhood.h"
#include "num/status.h"

/* It runs on any thread, and may overwrite the indices and distances. */
typedef void neighbors_function(void *context, const struct neighborhood *found);

/* Hands `function` the `wanted` neighbours of each query, in no order of queries. A point serves a
 * query only if their ids differ by more than `exclusion`: 0 leaves out the query itself, and -1
 * nothing. */
enum status neighbors_visit(const struct points *library, const struct points *queries,
                            size_t wanted, int64_t exclusion, neighbors_function *function,
                            void *context);

/* The same, written as a row of `wanted` for each query. `distances` may be NULL. */
enum status neighbors_find(const struct points *library, const struct points *queries,
                           size_t wanted, int64_t exclusion, uint32_t *indices, double *distances);
