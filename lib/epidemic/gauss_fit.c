#include "epidemic/gauss_fit.h"

#include "num/simd.h"

#include <gsl/gsl_cdf.h>
#include <stdbool.h>
#include <stdlib.h>

/* The optimiser sees (mu - origin's) / origin's sigma, log(sigma / origin's) and, if it has a
 * third parameter, log(area / origin's). */
struct frame {
    const struct gauss_data *data;
    struct point origin;
};

double gauss_curve(const struct gauss_fit *fit, double x) {
    const double *at = fit->point.at;
    const double z = (x - at[0]) / at[1];
    return at[2] * exp(-z * z / 2) / (at[1] * sqrt(2 * M_PI));
}

static struct point unframe(const struct frame *frame, const double *at, double loss) {
    const double *origin = frame->origin.at;
    return (struct point){
        {origin[0] + origin[1] * at[0], origin[1] * exp(at[1]), origin[2] * exp(at[2])}, loss};
}

/* Distances are taken from the origin first, so that a large mu costs no digits. The floor keeps
 * exp off its slow path, at a value that adds nothing to a sum. */
VECTORIZED static void find_residuals(const struct gauss_data *data, double origin, double mu,
                                      double sigma, double area, double *restrict residuals) {
    const double pace = 1 / sigma;
    const double height = area * pace / sqrt(2 * M_PI);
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
                       origin[1] * exp(points[i].at[1]), origin[2] * exp(points[i].at[2]),
                       residuals + i * frame->data->count);
}

/* In mu and sigma themselves, for a problem whose frame is that of the standard normal. */
static double squared_error(void *context, const double *at) {
    return at[1] > 0 ? least_squares_loss(context, (double[]){at[0], log(at[1])}) : NAN;
}

/* The points' own mean and deviation, and the density as high as the highest point. The third has
 * the shape of the first and that height. */
static void find_starts(const struct gauss_data *data, struct point starts[3]) {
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
    starts[0] = (struct point){.at = {mean, sqrt(squares / total), 1}};
    starts[1] = (struct point){.at = {data->x[top], 1 / (data->y[top] * sqrt(2 * M_PI)), 1}};
    starts[2] = (struct point){.at = {mean, starts[0].at[1], starts[0].at[1] / starts[1].at[1]}};
}

static enum status find_errors(const struct least_squares *problem, struct gauss_fit *fit) {
    ((struct frame *)problem->context)->origin = fit->point;
    double covariance[MOST_PARAMETERS][MOST_PARAMETERS];
    const enum status status = least_squares_covariance(problem, (double[]){0, 0, 0}, covariance);
    if (status == STATUS_OK) {
        const double variance = fit->point.loss / (double)(problem->count - problem->parameters);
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

/* Whether a fitted area is far from 1, and lowers the loss more than chance would once in 1,000. */
static bool needs_area(struct point scaled, double unit_loss, size_t count) {
    const double freedom = (double)count - 3;
    return fabs(scaled.at[2] - 1) > GAUSS_AREA_TOLERANCE &&
           (unit_loss - scaled.loss) * freedom >
               scaled.loss * pow(gsl_cdf_tdist_Qinv(0.0005, freedom), 2);
}

/* Whether the misses are large, and each resembles the last by over 2.5 standard errors. */
static bool misses_shape(const struct least_squares *problem, const struct gauss_data *data) {
    const double loss = least_squares_loss(problem, (double[]){0, 0, 0});
    double squares = 0;
    double products = 0;
    double product_squares = 0;
    for (size_t i = 0; i < data->count; i++) {
        const double product = i > 0 ? problem->residuals[i - 1] * problem->residuals[i] : 0;
        squares += data->y[i] * data->y[i];
        products += product;
        product_squares += product * product;
    }
    return loss > GAUSS_MISS_TOLERANCE * squares && products > 2.5 * sqrt(product_squares);
}

enum status gauss_fit(const struct gauss_data *data, struct gauss_fit *fit, struct trace *trace) {
    *fit = (struct gauss_fit){{{NAN, NAN, NAN}, NAN}, NAN, NAN, GAUSS_UNIDENTIFIED};
    if (data->count < 3)
        return STATUS_OK;
    struct frame frame = {.data = data};
    struct least_squares problem = {2, data->count, evaluate, &frame,
                                    calloc(data->count, MOST_POINTS * sizeof(double))};
    if (!problem.residuals)
        return STATUS_NO_MEMORY;
    struct point starts[3];
    find_starts(data, starts);
    const struct point *best = NULL;
    bool converged = false;
    for (size_t i = 0; i < (data->count > 3 ? 3 : 2); i++) {
        struct point found;
        if (!(starts[i].at[1] > 0 && isfinite(starts[i].at[1])))
            continue;
        problem.parameters = i < 2 ? 2 : 3;
        const enum status status = solve_from(&problem, starts[i], &found, NULL);
        if (status != STATUS_NO_MEMORY &&
            (!best || (i < 2 ? found.loss < fit->point.loss * (1 - 1e-9)
                             : needs_area(found, fit->point.loss, data->count)))) {
            best = &starts[i];
            fit->point = found;
            converged = status == STATUS_OK;
        }
    }
    problem.parameters = best == &starts[2] ? 3 : 2;
    if (best && trace)
        solve_from(&problem, *best, &fit->point, trace);
    const enum status status = best ? find_errors(&problem, fit) : STATUS_OK;
    if (fmax(fit->mu_error, fit->sigma_error) < fit->point.at[1])
        fit->verdict = misses_shape(&problem, data) ? GAUSS_MISFIT
                       : converged                  ? GAUSS_OK
                                                    : GAUSS_UNCONVERGED;
    free(problem.residuals);
    return status;
}

enum status gauss_fit_descend(const struct gauss_data *data, const struct descent *descent,
                              struct point start, struct gauss_fit *fit, struct trace *trace) {
    const enum status status = gauss_fit(data, fit, NULL);
    if (status != STATUS_OK || isnan(fit->point.loss))
        return status;
    const struct point minimum = fit->point;
    struct frame frame = {data, {.at = {0, 1, 1}}};
    struct least_squares problem = {2, data->count, evaluate, &frame,
                                    calloc(data->count, sizeof(double))};
    if (!problem.residuals)
        return STATUS_NO_MEMORY;
    fit->point = start;
    descend(descent, squared_error, &problem, 2, &fit->point, trace);
    free(problem.residuals);
    fit->point.at[2] = 1;
    const double distance =
        hypot(fit->point.at[0] - minimum.at[0], fit->point.at[1] - minimum.at[1]);
    if (fit->verdict == GAUSS_OK)
        fit->verdict = minimum.at[2] != 1                ? GAUSS_MISFIT
                       : distance < 0.01 * minimum.at[1] ? GAUSS_OK
                                                         : GAUSS_UNCONVERGED;
    return STATUS_OK;
}
