#include "edm/panel.h"

#include "num/standardize.h"

#include <gsl/gsl_fft_real.h>
#include <math.h>
#include <string.h>

static double skewness(const double *values, size_t rows) {
    const struct scaling scaling = standardize_measure(values, rows, 1);
    double cubes = 0, known = 0;
    for (size_t row = 0; row < rows; row++) {
        const double z = (values[row] - scaling.center) / scaling.spread;
        cubes += isnan(z) ? 0 : z * z * z;
        known += !isnan(z);
    }
    return cubes / known;
}

/* Takes standardised values, and leaves them so. */
static void unskew(double *values, size_t rows, double *work) {
    if (!(skewness(values, rows) > PANEL_SKEWED))
        return;
    double lowest = INFINITY;
    for (size_t row = 0; row < rows; row++)
        lowest = fmin(lowest, values[row]);
    for (int halvings = 0; halvings < PANEL_MOST_HALVINGS; halvings++) {
        for (size_t row = 0; row < rows; row++)
            work[row] = log(values[row] - lowest + ldexp(2, -halvings));
        if (skewness(work, rows) < PANEL_SYMMETRIC)
            break;
    }
    standardize(memcpy(values, work, rows * sizeof *work), rows, 1, rows);
}

struct panel panel_create(struct layout layout, const double *const *columns, size_t count,
                          struct arena *arena) {
    const size_t rows = layout.rows, stride = rows + PANEL_MOST_LAGS;
    struct panel panel = {layout,
                          count,
                          columns,
                          stride,
                          ARENA_TAKE(arena, count * stride, double),
                          ARENA_TAKE(arena, rows, uint32_t),
                          0};
    double *work = ARENA_TAKE(arena, rows, double);
    for (size_t k = 0; k < count && arena->status == STATUS_OK; k++) {
        double *values = panel.values + k * stride + PANEL_MOST_LAGS;
        standardize(memcpy(values, columns[k], rows * sizeof *values), rows, 1, rows);
        unskew(values, rows, work);
        for (size_t row = 0; row < rows; row++)
            values[row] = isnan(values[row]) ? 0 : values[row];
    }
    for (size_t row = 0; row < rows && arena->status == STATUS_OK; row++) {
        const bool starts = row == 0 || timeline_step(&layout, row, -1) == NO_ROW;
        panel.steps[row] = layout.steps ? layout.steps[row] : starts ? 0 : panel.steps[row - 1] + 1;
        panel.span = panel.steps[row] < panel.span ? panel.span : panel.steps[row] + 1;
    }
    return panel;
}

size_t panel_targets(const struct panel *panel, size_t series, size_t lags, double *targets) {
    size_t count = 0;
    for (size_t row = 0, known = 0; row < panel->layout.rows; row++) {
        known = timeline_step(&panel->layout, row, -1) == NO_ROW ? 0 : known;
        known = isnan(panel->raw[series][row]) ? 0 : known + 1;
        targets[row] = known > lags;
        count += known > lags;
    }
    return count;
}

void panel_own_past(const struct panel *panel, size_t series, size_t lags, const double *targets,
                    struct basis *basis) {
    basis->count = 0;
    basis_add(basis, targets, NULL);
    for (size_t lag = 1; lag <= lags; lag++)
        basis_add(basis, targets, panel_lagged(panel, series, lag));
    const double *last = panel_lagged(panel, series, 1);
    double *squares = basis_column(basis, basis->count);
    for (size_t row = 0; row < basis->rows; row++)
        squares[row] = last[row] * last[row];
    basis_add(basis, targets, squares);
}

size_t spectrum_size(size_t least) {
    size_t size = 2;
    while (size < least)
        size *= 2;
    return size;
}

void spectrum_add(const double *values, const uint32_t *steps, size_t rows, size_t size,
                  double *work, double *power) {
    memset(work, 0, size * sizeof *work);
    for (size_t row = 0; row < rows; row++)
        work[steps ? steps[row] : row] += values[row];
    gsl_fft_real_radix2_transform(work, 1, size);
    for (size_t i = 0; i <= size / 2; i++)
        power[i] += work[i] * work[i] + (i % (size / 2) ? work[size - i] * work[size - i] : 0);
}
