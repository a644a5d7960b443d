/* Weighted ridge regression: minimise sum weight |W x - y|^2 + penalty |W|^2.
 *
 * With fewer samples than features it solves the small dual system. Otherwise it sums the Gram
 * matrix in blocks, so that memory does not grow with the samples. Results do not depend on the
 * number of threads. */
#pragma once

#include "num/status.h"

#include <stddef.h>

struct ridge;

/* Room for a problem of at most `samples` samples. NULL if memory is short. */
struct ridge *ridge_create(size_t features, size_t outputs, size_t samples);
void ridge_free(struct ridge *ridge);

/* Forgets all samples. */
void ridge_reset(struct ridge *ridge);

/* Adds a sample whose features are x[0], x[stride], ... */
void ridge_add(struct ridge *ridge, const double *x, size_t stride, const double *y, double weight);

/* Closes the present block, as solving would, and returns the number of samples. A caller that does
 * so at fixed points gets the same last bits whether or not it solves there. */
size_t ridge_settle(struct ridge *ridge);

/* Writes W, a row of features per output. More samples may be added afterwards. */
enum status ridge_solve(struct ridge *ridge, double penalty, double *weights);

/* After ridge_solve on a problem created for at least as many samples as features: what each of the
 * next RIDGE_AHEAD samples, of weight 1, would change. A sample is a row of features and outputs,
 * and unused ones are 0. Each row (x, y) becomes (v, e), such that adding it after those before it
 * adds e[k] v to the weights of output k. That costs two triangular solves, not a new factor. */
enum { RIDGE_AHEAD = 128 };
enum status ridge_look_ahead(const struct ridge *ridge, double *samples);

/* As ridge_solve with the penalty, among the even powers of ten from 1e-8 to 1e4, under which the
 * samples are most probable (the marginal likelihood of the Bayesian linear model). */
enum status ridge_solve_best(struct ridge *ridge, double *penalty, double *weights);
