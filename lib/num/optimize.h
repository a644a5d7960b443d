/* Local minimisation in a few parameters: nonlinear least squares, and plain gradient descent. */
#pragma once

#include "num/status.h"

#include <stddef.h>

enum { MOST_PARAMETERS = 4, MOST_POINTS = 4, LEAST_SQUARES_STEPS = 400 };

enum optimizer { OPTIMIZER_LEAST_SQUARES, OPTIMIZER_DESCENT };

struct point {
    double at[MOST_PARAMETERS];
    double loss;
};

/* The start and each point after it. */
struct trace {
    size_t count;
    struct point *points;
};

/* The loss is the sum of the squared residuals. Derivatives are central differences of a fixed
 * size, so scale the parameters such that a change of 1 is large, as logarithms are. */
struct least_squares {
    size_t parameters, count;
    /* For up to MOST_POINTS points at once. The residuals of each follow those of the last. */
    void (*evaluate)(void *context, const struct point *points, size_t point_count,
                     double *residuals);
    void *context;
    double *residuals; /* room for MOST_POINTS x `count` */
};

double least_squares_loss(const struct least_squares *problem, const double *at);

/* Sets the loss of any number of points. */
void least_squares_losses(const struct least_squares *problem, struct point *points, size_t count);

/* Moves `point` to a minimum by GSL's Levenberg-Marquardt. With STATUS_NO_CONVERGENCE it is the
 * best point found. It needs no fewer residuals than parameters. `trace` may be NULL. */
enum status least_squares_solve(const struct least_squares *problem, struct point *point,
                                struct trace *trace);

/* The inverse of J'J, which times the residuals' variance is the parameters' covariance.
 * STATUS_SINGULAR if some combination of the parameters has no effect. */
enum status least_squares_covariance(const struct least_squares *problem, const double *at,
                                     double covariance[MOST_PARAMETERS][MOST_PARAMETERS]);

struct descent {
    size_t iterations;
    double rate;       /* NAN: one that halves when the loss would rise, and otherwise grows */
    double difference; /* of the forward differences */
};

/* An empty trace with room for the steps of either method. The caller frees its points. */
enum status trace_create(const struct descent *descent, struct trace *trace);

typedef double loss_function(void *context, const double *at);

/* Takes steps of minus the rate times the gradient. It stops early before a point at which the loss
 * is not finite. `trace` may be NULL. */
void descend(const struct descent *descent, loss_function *loss, void *context, size_t parameters,
             struct point *point, struct trace *trace);
