#include "learn/drift.h"

#include "num/stats.h"

#include <math.h>
#include <stdlib.h>

/* Each standardised feature counts by its correlation with the control. */
static void project(const struct rows *rows, const double *control, double *projection) {
    const double middle = stats_moments(control, rows->count, 1).mean;
    for (size_t k = 0; k < rows->width; k++) {
        const struct moments feature = stats_moments(rows->values + k, rows->count, rows->width);
        if (!(feature.deviation > 1e-13 * fabs(feature.mean)))
            continue;
        double weight = 0;
        for (size_t row = 0; row < rows->count; row++)
            weight += (control[row] - middle) * (rows_at(rows, row)[k] - feature.mean) /
                      feature.deviation;
        for (size_t row = 0; row < rows->count; row++)
            projection[row] += weight * (rows_at(rows, row)[k] - feature.mean) / feature.deviation;
    }
}

struct line {
    double slope, slope_error, explained;
};

static struct line fit_line(const double *x, const double *y, size_t count) {
    const struct moments across = stats_moments(x, count, 1);
    const struct moments up = stats_moments(y, count, 1);
    double correlation = 0;
    for (size_t i = 0; i < count; i++)
        correlation += (x[i] - across.mean) * (y[i] - up.mean);
    correlation =
        up.deviation > 0 ? correlation / (double)count / across.deviation / up.deviation : 0;
    const double unit = up.deviation / across.deviation;
    const double explained = fmin(correlation * correlation, 1);
    return (struct line){correlation * unit, unit * sqrt((1 - explained) / ((double)count - 2)),
                         explained};
}

enum status drift_test(const struct rows *rows, const double *control, double at, bool *drifts) {
    double *projection = calloc(2 * rows->count + 1, sizeof *projection);
    if (!projection)
        return STATUS_NO_MEMORY;
    double *ranks = projection + rows->count;
    for (size_t row = 1; row < rows->count; row++)
        ranks[row] = ranks[row - 1] + (control[row] > control[row - 1]);
    project(rows, ranks, projection);
    size_t middle = 0;
    while (middle < rows->count && control[middle] <= at)
        middle++;
    const size_t reach = rows->count / 10 + 2;
    const size_t first = middle > reach ? middle - reach : 0;
    const size_t end = middle + reach < rows->count ? middle + reach : rows->count;
    const struct line whole = fit_line(ranks, projection, rows->count);
    const struct line local = fit_line(ranks + first, projection + first, end - first);
    *drifts = whole.explained > 0.2 && local.slope - 2 * local.slope_error < 2 * whole.slope;
    free(projection);
    return STATUS_OK;
}
