#include "edm/related.h"

#include "edm/skill.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

static bool grid_is_uneven(const double *one, const double *other, size_t count, size_t highest,
                           double worth) {
    const size_t bins = (size_t)fmin(RELATED_MOST_BINS, fmax(2, sqrt((double)count / 5)));
    const double scale = (double)bins / (double)highest;
    double cells[RELATED_MOST_BINS][RELATED_MOST_BINS] = {{0}}, rows[RELATED_MOST_BINS] = {0},
           columns[RELATED_MOST_BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        const int row = (int)((one[i] - 0.5) * scale);
        const int column = (int)((other[i] - 0.5) * scale);
        cells[row][column]++;
        rows[row]++;
        columns[column]++;
    }
    double statistic = 0, filled_rows = 0, filled_columns = 0;
    for (size_t row = 0; row < bins; row++) {
        filled_rows += rows[row] > 0;
        filled_columns += columns[row] > 0;
        for (size_t column = 0; column < bins; column++) {
            const double expected = rows[row] * columns[column] / (double)count;
            const double excess = cells[row][column] - expected;
            statistic += expected > 0 ? excess * excess / expected : 0;
        }
    }
    const double freedom = (filled_rows - 1) * (filled_columns - 1);
    statistic = freedom + (statistic - freedom) * worth;
    return freedom > 0 && statistic > freedom &&
           gsl_cdf_chisq_Q(statistic, freedom) < RELATED_LEVEL;
}

bool ranks_look_related(const double *one, const double *other, size_t count, size_t highest,
                        double worth) {
    const double rho = skill_of(one, other, count).rho;
    return erfc(fabs(rho) * sqrt(worth * (double)(count - 1) / 2)) < RELATED_LEVEL ||
           grid_is_uneven(one, other, count, highest, worth);
}
