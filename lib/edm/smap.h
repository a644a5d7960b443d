/* The S-map (Sugihara 1994): a linear model for each query, fitted to rows w [1, z] against w y
 * with w = exp(-theta d / mean d). A singular fit takes the solution of least norm. */
#pragma once

#include "edm/embedding.h"

/* For one theta, per query; NaN where nothing can serve it. */
struct smap_result {
    double *predicted, *variance;
    double *coefficients; /* 1 + dimension of them, the constant first; NULL if not wanted */
};

/* Fills a result for each theta. `neighbors` limits each fit to the nearest rows, and 0 uses all
 * that are admissible. */
enum status smap_predict(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                         const double *thetas, size_t count, const struct smap_result *results);

/* The place of the theta whose result has the highest rho. If hardly any query has an observation,
 * the library is scored in their place. */
enum status smap_best_theta(const struct embedding *embedding, size_t neighbors, size_t exclusion,
                            const double *thetas, size_t count, const struct smap_result *results,
                            size_t *best);
