#include "forecast/score.h"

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

static double covers(double truth, double tail, const double *levels, const double *values,
                     size_t count) {
    size_t ends = 0;
    bool inside = true;
    for (size_t i = 0; i < count; i++)
        if (fabs(fabs(levels[i] - 0.5) - (0.5 - tail)) < 1e-9) {
            ends++;
            inside = inside && (levels[i] < 0.5 ? values[i] <= truth : truth <= values[i]);
        }
    return ends == 2 ? (double)inside : NAN;
}

void score_add_quantiles(struct score_sums *sums, double truth, const double *levels,
                         const double *values, size_t count) {
    if (isnan(truth))
        return;
    double loss = 0;
    for (size_t i = 0; i < count; i++)
        loss +=
            isnan(values[i]) ? INFINITY : (truth - values[i]) * (levels[i] - (truth < values[i]));
    sums->quantile_rows++;
    sums->interval_score += 2 * loss / (double)count;
    sums->inside_50 += covers(truth, 0.25, levels, values, count);
    sums->inside_90 += covers(truth, 0.05, levels, values, count);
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
