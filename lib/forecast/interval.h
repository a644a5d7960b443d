/* Quantiles of forecasts of counts, from the errors of earlier forecasts.
 *
 * An error is e = (sqrt(truth + 7) - sqrt(forecast + 7)) / sqrt(forecast + 57): half the relative
 * error of a large count, and less of a small one, which is noisier. Unlike a logarithm, it cannot
 * make an upper quantile explode. A forecast's e is taken to be symmetric, with
 *
 *   a scale, the region's recent mean |e|, drawn toward that of all regions, and
 *   a shape, Laplace's, bent so that the recent 50% and 90% intervals would have covered so much.
 */
#pragma once

#include <stddef.h>

/* A weighted mean that forgets. Times are in weeks. All zero is empty. */
struct fading_mean {
    double sum, weight, time;
};

/* What all regions' errors at one horizon show. All zero is empty. */
struct interval_pool {
    struct fading_mean size, outside_50, outside_90;
    size_t errors;
};

/* A forecast whose truth has become known. */
struct interval_outcome {
    double forecast, truth;
    double scale;  /* that the forecast was given */
    double time;   /* of the truth, in weeks */
    double weight; /* the share of a week that its origin stands for */
};

/* `own` is the region's record at this horizon. Give outcomes in order of time. */
void interval_learn(struct interval_pool *pool, struct fading_mean *own,
                    const struct interval_outcome *outcome);

/* The mean |e| over all regions at `horizon`, from 1. While it has few errors it leans on
 * `shorter`, the same for the horizon before, which the first horizon ignores. */
double interval_pooled_scale(const struct interval_pool *pool, size_t horizon, double shorter);

double interval_scale(const struct fading_mean *own, double pooled_scale);

/* The central interval of probability p reaches scale * width * (-ln(1 - p))^power. */
struct interval_shape {
    double width, power;
};

struct interval_shape interval_shape(const struct interval_pool *pool);

/* The quantile of e / scale at a level strictly between 0 and 1. It rises with the level. */
double interval_reach(struct interval_shape shape, double level);

/* The count, never negative, that lies this error from the forecast. */
double interval_count(double forecast, double error);

/* The plain alternative: the forecast plus the quantile of past errors taken with both signs, and
 * never negative. `sizes` are their absolute values, rising; there is at least one. */
double interval_symmetric_count(double forecast, const double *sizes, size_t count, double level);
