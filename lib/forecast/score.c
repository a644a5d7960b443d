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

struct score score_finish(const struct score_sums *sums) {
    return (struct score){{
        [MEASURE_CUMULATIVE] = sums->truth != 0 ? fabs(sums->difference / sums->truth) : NAN,
        [MEASURE_NMAE] = sums->truth_size > 0 ? sums->error / sums->truth_size : NAN,
        [MEASURE_MAE] = sums->error / (double)sums->rows,
        [MEASURE_MSE] = sums->squared_error / (double)sums->rows,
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
