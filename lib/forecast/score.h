/* Errors of forecasts (Alexander 2021, equations 4.11 and 4.12). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum measure {
    MEASURE_CUMULATIVE, /* |sum truth - sum forecast| / |sum truth| */
    MEASURE_NMAE,       /* sum |truth - forecast| / sum |truth| */
    MEASURE_MAE,
    MEASURE_MSE,
    MEASURE_WIS,         /* twice the mean pinball loss, which for a point forecast is its MAE */
    MEASURE_COVERAGE_50, /* the share of truths within the central interval, ends included */
    MEASURE_COVERAGE_90,
    MEASURE_COVERAGE_95,
    MEASURE_COUNT,
};

/* Running sums over the rows of one forecast. Start from zero. */
struct score_sums {
    size_t rows;
    double truth, truth_size, difference, error, squared_error;
    size_t quantile_rows;
    double interval_score, inside_50, inside_90, inside_95;
};

/* A missing truth is left out. A missing forecast is the worst there is: its errors are infinite.
 */
void score_add(struct score_sums *sums, double truth, double forecast);

/* The weighted interval score of one row's quantiles; infinite if one is missing. */
double score_interval(double truth, const double *levels, const double *values, size_t count);

/* Replaces each value by ln(value + 1), as hubs do, and a negative one by 0. The array has room for
 * simd_padded(count) values. */
void score_take_logs(double *values, size_t count);

/* Adds the quantiles of a row, by rising level, whose median goes to score_add. Coverage is NaN
 * without the levels that bound its interval, and a missing quantile covers nothing. */
void score_add_quantiles(struct score_sums *sums, double truth, const double *levels,
                         const double *values, size_t count);

/* The relative errors are NaN where the truth is zero. */
struct score {
    double measures[MEASURE_COUNT];
};

struct score score_finish(const struct score_sums *sums);

/* The typical value of one measure over many forecasts, NaN left out. */
struct score_summary {
    double median, mean;
};

/* `scratch` has room for `count` numbers. */
struct score_summary score_summarize(const struct score *scores, size_t count, enum measure measure,
                                     double *scratch);

/* Relative errors have long tails and are compared by their medians, the others by their means. */
static inline double score_typical(struct score_summary summary, enum measure measure) {
    return measure <= MEASURE_NMAE ? summary.median : summary.mean;
}
