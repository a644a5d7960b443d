#include "learn/abruptness.h"

#include "num/blas.h"
#include "num/standardize.h"

#include <math.h>
#include <stdlib.h>

enum { QUARTIC = 5, POWERS = 8, SERIES = 3, SHAPES = 3 };

/* Arrays of `count` numbers. */
struct fit {
    int count;
    double *x, *scaled, *shape, *powers[POWERS], *series[SERIES];
    double smooth; /* the squares of the first that the powers above the quartic explain */
};

/* Takes the first of the orthonormal powers out of values[0], values[stride], ... */
static void remove_powers(const struct fit *fit, size_t powers, double *values, int stride) {
    for (size_t k = 0; k < powers; k++)
        cblas_daxpy(fit->count, -cblas_ddot(fit->count, fit->powers[k], 1, values, stride),
                    fit->powers[k], 1, values, stride);
}

static void normalize(const struct fit *fit, double *values) {
    cblas_dscal(fit->count, 1 / cblas_dnrm2(fit->count, values, 1), values, 1);
}

static void make_powers(const struct fit *fit, const double *axis) {
    for (size_t k = 0; k < POWERS; k++) {
        for (int row = 0; row < fit->count; row++)
            fit->powers[k][row] = k ? fit->powers[k - 1][row] * (axis[row] - 0.5) : 1;
        remove_powers(fit, k, fit->powers[k], 1);
        normalize(fit, fit->powers[k]);
    }
}

/* Writes the residuals of the three series. It overwrites `features`. */
static enum status make_series(struct fit *fit, struct rows *features) {
    rows_standardize(features);
    struct rows first;
    const enum status status = rows_principal(features, 1, &first);
    if (status == STATUS_OK) {
        standardize(first.values, first.count, 1, first.count);
        memcpy(fit->series[0], first.values, first.count * sizeof *first.values);
        remove_powers(fit, POWERS, first.values, 1);
        const int width = (int)features->width;
        double varying = 0;
        for (int k = 0; k < width; k++) {
            varying += cblas_dasum(fit->count, features->values + k, width) > 0;
            remove_powers(fit, POWERS, features->values + k, width);
        }
        for (size_t row = 0; row < features->count; row++) {
            fit->series[1][row] = fabs(first.values[row]);
            fit->series[2][row] =
                cblas_dnrm2(width, rows_at(features, row), 1) / sqrt(fmax(varying, 1));
        }
        for (size_t k = 0; k < SERIES; k++)
            remove_powers(fit, QUARTIC, fit->series[k], 1);
        for (size_t k = QUARTIC; k < POWERS; k++)
            fit->smooth += pow(cblas_ddot(fit->count, fit->powers[k], 1, fit->series[0], 1), 2);
    }
    free(first.values);
    return status;
}

static double score(const struct fit *fit, const double *series, double smooth) {
    const double *shape = fit->shape;
    const double size = cblas_ddot(fit->count, shape, 1, series, 1);
    if (size * size <= smooth)
        return 0;
    double squares = 0;
    double weighted = 0;
    double lagged = 0;
    double previous = 0;
    for (int row = 0; row < fit->count; row++) {
        const double error = series[row] - size * shape[row];
        squares += error * error;
        weighted += shape[row] * shape[row] * error * error;
        lagged += error * previous;
        previous = error;
    }
    const double correlation = lagged > 0 ? lagged / squares : 0;
    const double variance = fmax(weighted, squares / fit->count);
    return fabs(size) / sqrt(variance * (1 + correlation) / (1 - correlation) + ABRUPTNESS_FLOOR);
}

static double best_score(const struct fit *fit, double place) {
    double best = 0;
    for (size_t kind = 0; kind < SHAPES; kind++) {
        for (int row = 0; row < fit->count; row++) {
            const double past = fit->x[row] - place;
            fit->shape[row] = kind == 0 ? past > 0 : sqrt(fmax(kind == 1 ? past : -past, 0));
        }
        remove_powers(fit, QUARTIC, fit->shape, 1);
        normalize(fit, fit->shape);
        for (size_t k = 0; k < SERIES; k++)
            best = fmax(best, score(fit, fit->series[k], k == 0 ? fit->smooth : 0));
    }
    return best;
}

/* The gaps between ranks are numbered from 0, and the estimate lies in `middle`. */
static double search(const struct fit *fit, double gaps, double middle) {
    const double reach = floor(ABRUPTNESS_REACH * gaps);
    const double margin = ceil(ABRUPTNESS_REACH * gaps - 0.5);
    const double first = fmax(middle - reach, margin);
    const double span = fmin(middle + reach, gaps - 1 - margin) - first;
    const double stride = fmax(1, ceil(span / ABRUPTNESS_MOST_PLACES));
    double best = 0;
    for (size_t k = 0; (double)k * stride <= span; k++)
        best = fmax(best, best_score(fit, (first + (double)k * stride + 0.5) / gaps));
    return best;
}

enum status abruptness_measure(const struct rows *rows, const double *control, double at,
                               double *z) {
    blas_prepare();
    const size_t count = rows->count;
    double *memory = calloc(count * (3 + POWERS + SERIES + rows->width), sizeof *memory);
    if (!memory)
        return STATUS_NO_MEMORY;
    struct fit fit = {
        .count = (int)count, .x = memory, .scaled = memory + count, .shape = memory + 2 * count};
    for (size_t k = 0; k < POWERS + SERIES; k++)
        *(k < POWERS ? &fit.powers[k] : &fit.series[k - POWERS]) = memory + (3 + k) * count;
    struct rows features = {count, rows->width, memory + (3 + POWERS + SERIES) * count};
    double middle = 0;
    for (size_t row = 1; row < count; row++) {
        fit.x[row] = fit.x[row - 1] + (control[row] > control[row - 1]);
        middle = control[row] <= at ? fit.x[row] : middle;
    }
    const double gaps = fit.x[count - 1];
    size_t axes = gaps + 1 >= ABRUPTNESS_FEWEST_VALUES;
    for (size_t row = 0; row < count && axes > 0; row++) {
        fit.x[row] /= gaps;
        fit.scaled[row] = (control[row] - control[0]) / (control[count - 1] - control[0]);
        axes = fabs(fit.scaled[row] - fit.x[row]) > ABRUPTNESS_UNEVEN ? 2 : axes;
    }
    enum status status = STATUS_OK;
    *z = axes > 0 ? INFINITY : 0;
    for (size_t axis = 0; axis < axes && status == STATUS_OK; axis++) {
        memcpy(features.values, rows->values, count * rows->width * sizeof *memory);
        make_powers(&fit, axis == 0 ? fit.x : fit.scaled);
        fit.smooth = 0;
        status = make_series(&fit, &features);
        *z = status == STATUS_OK ? fmin(*z, search(&fit, gaps, middle)) : 0;
    }
    free(memory);
    return status;
}
