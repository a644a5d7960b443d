#include "forecast/interval.h"

#include <math.h>

/* Half-lives, in weeks. */
static const double POOL_MEMORY = 2, OWN_MEMORY = 8, COVERAGE_MEMORY = 12;
/* How many weeks of one region's errors each prior belief is worth. */
static const double SHORTER_WEIGHT = 1, POOL_WEIGHT = 4, NOMINAL_WEIGHT = 10;
/* The scale before any error, and the most that one error counts for: an outbreak's first weeks
 * and a backlog say little about the weeks after them. */
static const double FIRST_SCALE = 0.1, LARGEST_ERROR = 0.5;
static const double OFFSET = 7, SMALL_COUNT = 50;

static void fading_add(struct fading_mean *mean, double half_life, double value,
                       const struct interval_outcome *outcome) {
    if (mean->weight == 0)
        mean->time = outcome->time;
    if (outcome->time > mean->time) {
        const double kept = exp2((mean->time - outcome->time) / half_life);
        *mean = (struct fading_mean){kept * mean->sum, kept * mean->weight, outcome->time};
    }
    mean->sum += outcome->weight * value;
    mean->weight += outcome->weight;
}

static double fading_value(const struct fading_mean *mean, double prior, double prior_weight) {
    return (mean->sum + prior_weight * prior) / (mean->weight + prior_weight);
}

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

void interval_learn(struct interval_pool *pool, struct fading_mean *own,
                    const struct interval_outcome *outcome) {
    const double forecast = clamp(outcome->forecast, 0, INFINITY) + OFFSET;
    const double truth = clamp(outcome->truth, 0, INFINITY) + OFFSET;
    const double error = fabs(sqrt(truth) - sqrt(forecast)) / sqrt(forecast + SMALL_COUNT);
    fading_add(own, OWN_MEMORY, clamp(error, 0, LARGEST_ERROR), outcome);
    fading_add(&pool->size, POOL_MEMORY, clamp(error, 0, LARGEST_ERROR), outcome);
    /* Misses are those of the unbent intervals. Steering by the bent ones would oscillate, since
     * the truth comes weeks late. */
    fading_add(&pool->outside_50, COVERAGE_MEMORY, error > outcome->scale * M_LN2, outcome);
    fading_add(&pool->outside_90, COVERAGE_MEMORY, error > outcome->scale * M_LN10, outcome);
    pool->errors++;
}

double interval_pooled_scale(const struct interval_pool *pool, size_t horizon, double shorter) {
    const double prior =
        horizon == 1 ? FIRST_SCALE : shorter * sqrt((double)horizon / (double)(horizon - 1));
    return fading_value(&pool->size, prior, SHORTER_WEIGHT);
}

double interval_scale(const struct fading_mean *own, double pooled_scale) {
    return fading_value(own, pooled_scale, POOL_WEIGHT);
}

/* If a share m of exponential errors passes z, a share a passes z ln(a) / ln(m). */
struct interval_shape interval_shape(const struct interval_pool *pool) {
    const double outside_50 = clamp(fading_value(&pool->outside_50, 0.5, NOMINAL_WEIGHT), 0.3, 0.7);
    const double outside_90 =
        clamp(fading_value(&pool->outside_90, 0.1, NOMINAL_WEIGHT), 0.02, 0.25);
    const double reach_50 = -M_LN2 * M_LN2 / log(outside_50);
    const double reach_90 = -M_LN10 * M_LN10 / log(outside_90);
    const double power = clamp(log(reach_90 / reach_50) / log(M_LN10 / M_LN2), 0.7, 1.3);
    return (struct interval_shape){reach_90 / pow(M_LN10, power), power};
}

double interval_reach(struct interval_shape shape, double level) {
    const double reach = shape.width * pow(-log(1 - fabs(2 * level - 1)), shape.power);
    return level < 0.5 ? -reach : reach;
}

double interval_count(double forecast, double error) {
    forecast = clamp(forecast, 0, INFINITY);
    const double root = sqrt(forecast + OFFSET);
    const double step = clamp(error * sqrt(forecast + OFFSET + SMALL_COUNT), -root, INFINITY);
    /* (root + step)^2 - 7, in a form that gives the forecast itself for no error. */
    return clamp(forecast + step * (2 * root + step), 0, INFINITY);
}

double interval_symmetric_count(double forecast, const double *sizes, size_t count, double level) {
    /* Counted from the middle of the 2 count signed errors, size i stands at i + 1/2. */
    const double position = fabs(level - 0.5) * (double)(2 * count - 1) - 0.5;
    const size_t rank = position < 0 ? 0 : (size_t)position;
    const double next = rank + 1 < count ? sizes[rank + 1] : sizes[rank];
    const double size = position < 0
                            ? (2 * position + 1) * sizes[0]
                            : sizes[rank] + (position - (double)rank) * (next - sizes[rank]);
    return clamp(level < 0.5 ? forecast - size : forecast + size, 0, INFINITY);
}
