#include "num/optimize.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>
#include <string.h>

/* GSL's own handler would abort where a status is wanted. */
__attribute__((constructor)) static void return_errors(void) {
    gsl_set_error_handler_off();
}

static void record(struct trace *trace, const struct point *point) {
    if (trace)
        trace->points[trace->count++] = *point;
}

double least_squares_loss(const struct least_squares *problem, const double *at) {
    problem->evaluate(problem->context, at, problem->residuals);
    double loss = 0;
    for (size_t i = 0; i < problem->count; i++)
        loss += problem->residuals[i] * problem->residuals[i];
    return loss;
}

/* GSL would accept a step to NaN, so that becomes a large residual. */
static int find_residuals(const gsl_vector *at, void *context, gsl_vector *residuals) {
    const struct least_squares *problem = context;
    problem->evaluate(problem->context, at->data, residuals->data);
    for (size_t i = 0; i < problem->count; i++)
        if (!(fabs(residuals->data[i]) < 1e100))
            residuals->data[i] = 1e100;
    return GSL_SUCCESS;
}

/* GSL's differences shrink with the parameter, and drown in rounding near a logarithm of 0. */
static int find_jacobian(const gsl_vector *at, void *context, gsl_matrix *jacobian) {
    const struct least_squares *problem = context;
    const double step = 2e-6;
    for (size_t k = 0; k < problem->parameters; k++) {
        double moved[MOST_PARAMETERS];
        memcpy(moved, at->data, problem->parameters * sizeof *moved);
        moved[k] = at->data[k] + step;
        problem->evaluate(problem->context, moved, problem->residuals);
        for (size_t i = 0; i < problem->count; i++)
            jacobian->data[i * jacobian->tda + k] = problem->residuals[i];
        moved[k] = at->data[k] - step;
        problem->evaluate(problem->context, moved, problem->residuals);
        for (size_t i = 0; i < problem->count; i++) {
            double *slope = &jacobian->data[i * jacobian->tda + k];
            *slope = (*slope - problem->residuals[i]) * (0.5 / step);
        }
    }
    return GSL_SUCCESS;
}

static struct point position(const gsl_multifit_nlinear_workspace *solver) {
    struct point point = {0};
    memcpy(point.at, solver->x->data, solver->x->size * sizeof *point.at);
    gsl_blas_ddot(solver->f, solver->f, &point.loss);
    return point;
}

static enum status iterate(gsl_multifit_nlinear_workspace *solver, struct point *point,
                           struct trace *trace) {
    for (size_t step = 0; step < LEAST_SQUARES_STEPS; step++) {
        if (gsl_multifit_nlinear_iterate(solver) != GSL_SUCCESS)
            return STATUS_OK; /* no step lowers the loss */
        const struct point next = position(solver);
        if (!(next.loss <= point->loss))
            return STATUS_OK;
        double moved = 0;
        for (size_t k = 0; k < MOST_PARAMETERS; k++)
            moved = fmax(moved, fabs(next.at[k] - point->at[k]));
        const double gain = point->loss - next.loss;
        *point = next;
        record(trace, point);
        if (moved < 1e-7 || gain <= 1e-13 * point->loss)
            return STATUS_OK;
    }
    return STATUS_NO_CONVERGENCE;
}

enum status least_squares_solve(const struct least_squares *problem, struct point *point,
                                struct trace *trace) {
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    settings.scale = gsl_multifit_nlinear_scale_levenberg;
    settings.solver = gsl_multifit_nlinear_solver_mcholesky;
    gsl_multifit_nlinear_workspace *solver = gsl_multifit_nlinear_alloc(
        gsl_multifit_nlinear_trust, &settings, problem->count, problem->parameters);
    if (!solver)
        return STATUS_NO_MEMORY;
    gsl_multifit_nlinear_fdf functions = {.f = find_residuals,
                                          .df = find_jacobian,
                                          .n = problem->count,
                                          .p = problem->parameters,
                                          .params = (void *)problem};
    const gsl_vector_view start = gsl_vector_view_array(point->at, problem->parameters);
    gsl_multifit_nlinear_init(&start.vector, &functions, solver);
    *point = position(solver);
    record(trace, point);
    const enum status status = iterate(solver, point, trace);
    gsl_multifit_nlinear_free(solver);
    return status;
}

enum status least_squares_covariance(const struct least_squares *problem, const double *at,
                                     double covariance[MOST_PARAMETERS][MOST_PARAMETERS]) {
    const size_t size = problem->parameters;
    gsl_matrix *jacobian = gsl_matrix_alloc(problem->count, size);
    if (!jacobian)
        return STATUS_NO_MEMORY;
    const gsl_vector_const_view point = gsl_vector_const_view_array(at, size);
    gsl_matrix_view inverse =
        gsl_matrix_view_array_with_tda(*covariance, size, size, MOST_PARAMETERS);
    find_jacobian(&point.vector, (void *)problem, jacobian);
    const int failed = gsl_multifit_nlinear_covar(jacobian, 1e-8, &inverse.matrix);
    gsl_matrix_free(jacobian);
    for (size_t k = 0; k < size; k++)
        if (failed || !(covariance[k][k] > 0 && isfinite(covariance[k][k])))
            return STATUS_SINGULAR;
    return STATUS_OK;
}

void descend(const struct descent *descent, loss_function *loss, void *context, size_t parameters,
             struct point *point, struct trace *trace) {
    const int halvings = isnan(descent->rate) ? 40 : 0;
    double rate = halvings ? 0.001 : descent->rate;
    point->loss = loss(context, point->at);
    record(trace, point);
    for (size_t step = 0; step < descent->iterations; step++) {
        double gradient[MOST_PARAMETERS];
        for (size_t k = 0; k < parameters; k++) {
            struct point moved = *point;
            moved.at[k] += descent->difference;
            gradient[k] = (loss(context, moved.at) - point->loss) / descent->difference;
        }
        struct point next = *point;
        for (int tries = 0;; tries++) {
            for (size_t k = 0; k < parameters; k++)
                next.at[k] = point->at[k] - rate * gradient[k];
            next.loss = loss(context, next.at);
            if (!halvings || next.loss < point->loss)
                break;
            if (tries == halvings)
                return;
            rate /= 2;
        }
        if (!isfinite(next.loss))
            return;
        rate *= halvings ? 1.25 : 1;
        *point = next;
        record(trace, point);
    }
}
