#include "forecast/score.h"

#include "num/simd.h"
#include "num/stats.h"

#include <math.h>

void score_add(struct score_sums *sums, double truth, double forecast) {
    if (isnan(truth))
        return;
    const double difference = isnan(forecast) ? INFINITY : forecast - truth;
    sums->rows++;
    sums->truth += truth;
    sums->truth_size += fabs(truth);
    sums->difference += difference;
    sums->error += fabs(difference);
    sums->squared_error += difference * difference;
}

VECTORIZED void score_take_logs(double *values, size_t count) {
    for (size_t i = count; i < simd_padded(count); i++)
        values[i] = 0;
#pragma omp simd
    for (size_t i = 0; i < simd_padded(count); i++)
        values[i] = log((values[i] < 0 ? 0 : values[i]) + 1);
}

/* Walks inward from both ends, and stops at the levels that bound the interval. */
static double covers(double truth, double tail, const double *levels, const double *values,
                     size_t count, size_t *low, size_t *high) {
    while (*low + 1 < count && levels[*low] < tail - 1e-9)
        ++*low;
    while (*high > 0 && levels[*high] > 1 - tail + 1e-9)
        --*high;
    if (fabs(levels[*low] - tail) + fabs(1 - levels[*high] - tail) > 2e-9)
        return NAN;
    return (values[*low] <= truth) & (truth <= values[*high]);
}

VECTORIZED double score_interval(double truth, const double *levels, const double *values,
                                 size_t count) {
    double loss = 0;
#pragma omp simd reduction(+ : loss)
    for (size_t i = 0; i < count; i++)
        loss += (truth - values[i]) * (levels[i] - (truth < values[i] ? 1 : 0));
    return isnan(loss) ? INFINITY : 2 * loss / (double)count;
}

void score_add_quantiles(struct score_sums *sums, double truth, const double *levels,
                         const double *values, size_t count) {
    if (isnan(truth))
        return;
    size_t low = 0;
    size_t high = count - 1;
    sums->quantile_rows++;
    sums->interval_score += score_interval(truth, levels, values, count);
    sums->inside_95 += covers(truth, 0.025, levels, values, count, &low, &high);
    sums->inside_90 += covers(truth, 0.05, levels, values, count, &low, &high);
    sums->inside_50 += covers(truth, 0.25, levels, values, count, &low, &high);
}

struct score score_finish(const struct score_sums *sums) {
    const bool spread = sums->quantile_rows > 0;
    return (struct score){{
        [MEASURE_CUMULATIVE] = sums->truth != 0 ? fabs(sums->difference / sums->truth) : NAN,
        [MEASURE_NMAE] = sums->truth_size > 0 ? sums->error / sums->truth_size : NAN,
        [MEASURE_MAE] = sums->error / (double)sums->rows,
        [MEASURE_MSE] = sums->squared_error / (double)sums->rows,
        [MEASURE_WIS] = (spread ? sums->interval_score : sums->error) / (double)sums->rows,
        [MEASURE_COVERAGE_50] = spread ? sums->inside_50 / (double)sums->rows : NAN,
        [MEASURE_COVERAGE_90] = spread ? sums->inside_90 / (double)sums->rows : NAN,
        [MEASURE_COVERAGE_95] = spread ? sums->inside_95 / (double)sums->rows : NAN,
    }};
}

struct score_summary score_summarize(const struct score *scores, size_t count, enum measure measure,
                                     double *scratch) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(scores[i].measures[measure]))
            scratch[known++] = scores[i].measures[measure];
    const double mean = stats_moments(scratch, known, 1).mean;
    return (struct score_summary){stats_median(scratch, known), mean};
}
