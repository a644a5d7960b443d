#include "epidemic/gauss_fit.h"

#include "num/simd.h"

#include <stdlib.h>

/* The optimiser sees (mu - origin's) / origin's sigma and log(sigma / origin's). */
struct frame {
    const struct gauss_data *data;
    struct point origin;
};

double gauss_density(double x, double mu, double sigma) {
    const double z = (x - mu) / sigma;
    return exp(-z * z / 2) / (sigma * sqrt(2 * M_PI));
}

static struct point unframe(const struct frame *frame, const double *at, double loss) {
    const double *origin = frame->origin.at;
    return (struct point){{origin[0] + origin[1] * at[0], origin[1] * exp(at[1])}, loss};
}

/* Distances are taken from the origin first, so that a large mu costs no digits. The floor keeps
 * exp off its slow path, at a value that adds nothing to a sum. */
VECTORIZED static void find_residuals(const struct gauss_data *data, double origin, double mu,
                                      double sigma, double *restrict residuals) {
    const double pace = 1 / sigma;
    const double height = pace / sqrt(2 * M_PI);
#pragma omp simd
    for (size_t i = 0; i < data->count; i++) {
        const double z = (data->x[i] - origin - mu) * pace;
        const double power = -z * z / 2;
        residuals[i] = height * exp(power < -300 ? -300 : power) - data->y[i];
    }
}

static void evaluate(void *context, const struct point *points, size_t count, double *residuals) {
    const struct frame *frame = context;
    const double *origin = frame->origin.at;
    for (size_t i = 0; i < count; i++)
        find_residuals(frame->data, origin[0], origin[1] * points[i].at[0],
                       origin[1] * exp(points[i].at[1]), residuals + i * frame->data->count);
}

/* In mu and sigma themselves, for a problem whose frame is that of the standard normal. */
static double squared_error(void *context, const double *at) {
    return at[1] > 0 ? least_squares_loss(context, (double[]){at[0], log(at[1])}) : NAN;
}

/* The points' own moments, and the density as high as the highest point. */
static void find_starts(const struct gauss_data *data, struct point starts[2]) {
    size_t top = 0;
    double total = 0;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < data->count; i++) {
        top = data->y[i] > data->y[top] ? i : top;
        if (data->y[i] > 0) {
            const double surprise = data->x[i] - mean;
            total += data->y[i];
            mean += surprise * data->y[i] / total;
            squares += data->y[i] * surprise * (data->x[i] - mean);
        }
    }
    starts[0] = (struct point){.at = {mean, sqrt(squares / total)}};
    starts[1] = (struct point){.at = {data->x[top], 1 / (data->y[top] * sqrt(2 * M_PI))}};
}

static enum status find_errors(const struct least_squares *problem, struct gauss_fit *fit) {
    ((struct frame *)problem->context)->origin = fit->point;
    double covariance[MOST_PARAMETERS][MOST_PARAMETERS];
    const enum status status = least_squares_covariance(problem, (double[]){0, 0}, covariance);
    if (status == STATUS_OK) {
        const double variance = fit->point.loss / (double)(problem->count - 2);
        fit->mu_error = fit->point.at[1] * sqrt(variance * covariance[0][0]);
        fit->sigma_error = fit->point.at[1] * sqrt(variance * covariance[1][1]);
    }
    return status == STATUS_SINGULAR ? STATUS_OK : status;
}

static enum status solve_from(const struct least_squares *problem, struct point start,
                              struct point *found, struct trace *trace) {
    struct frame *frame = problem->context;
    frame->origin = start;
    struct point point = {0};
    const enum status status = least_squares_solve(problem, &point, trace);
    *found = unframe(frame, point.at, point.loss);
    for (size_t i = 0; trace && i < trace->count; i++)
        trace->points[i] = unframe(frame, trace->points[i].at, trace->points[i].loss);
    return status;
}

enum status gauss_fit(const struct gauss_data *data, struct gauss_fit *fit, struct trace *trace) {
    *fit = (struct gauss_fit){{{NAN, NAN}, NAN}, NAN, NAN, false};
    if (data->count < 3)
        return STATUS_OK;
    struct frame frame = {.data = data};
    const struct least_squares problem = {2, data->count, evaluate, &frame,
                                          calloc(data->count, MOST_POINTS * sizeof(double))};
    if (!problem.residuals)
        return STATUS_NO_MEMORY;
    struct point starts[2];
    find_starts(data, starts);
    const struct point *best = NULL;
    for (size_t i = 0; i < 2; i++) {
        struct point found;
        if (!(starts[i].at[1] > 0 && isfinite(starts[i].at[1])))
            continue;
        const enum status status = solve_from(&problem, starts[i], &found, NULL);
        if (status != STATUS_NO_MEMORY && (!best || found.loss < fit->point.loss * (1 - 1e-9))) {
            best = &starts[i];
            fit->point = found;
            fit->converged = status == STATUS_OK;
        }
    }
    if (best && trace)
        solve_from(&problem, *best, &fit->point, trace);
    const enum status status = best ? find_errors(&problem, fit) : STATUS_OK;
    free(problem.residuals);
    return status;
}

enum status gauss_fit_descend(const struct gauss_data *data, const struct descent *descent,
                              struct point start, struct gauss_fit *fit, struct trace *trace) {
    const enum status status = gauss_fit(data, fit, NULL);
    if (status != STATUS_OK || isnan(fit->point.loss))
        return status;
    const struct point minimum = fit->point;
    struct frame frame = {data, {.at = {0, 1}}};
    struct least_squares problem = {2, data->count, evaluate, &frame,
                                    calloc(data->count, sizeof(double))};
    if (!problem.residuals)
        return STATUS_NO_MEMORY;
    fit->point = start;
    descend(descent, squared_error, &problem, 2, &fit->point, trace);
    free(problem.residuals);
    fit->converged = hypot(fit->point.at[0] - minimum.at[0], fit->point.at[1] - minimum.at[1]) <
                     0.01 * minimum.at[1];
    return STATUS_OK;
}

enum gauss_verdict gauss_judge(const struct gauss_fit *fit) {
    if (!fit->converged)
        return isnan(fit->mu_error) ? GAUSS_UNIDENTIFIED : GAUSS_UNCONVERGED;
    return fmax(fit->mu_error, fit->sigma_error) < fit->point.at[1] ? GAUSS_OK : GAUSS_UNIDENTIFIED;
}
