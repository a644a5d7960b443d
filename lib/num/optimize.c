#include "num/optimize.h"

#include "num/simd.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_multilarge_nlinear.h>
#include <stdlib.h>
#include <string.h>

/* GSL's own handler would abort where a status is wanted. */
__attribute__((constructor)) static void return_errors(void) {
    gsl_set_error_handler_off();
}

enum status trace_create(const struct descent *descent, struct trace *trace) {
    const size_t room = descent->iterations + LEAST_SQUARES_STEPS + 1;
    *trace = (struct trace){0, malloc(room * sizeof *trace->points)};
    return trace->points ? STATUS_OK : STATUS_NO_MEMORY;
}

static void record(struct trace *trace, const struct point *point) {
    if (trace)
        trace->points[trace->count++] = *point;
}

VECTORIZED static double dot(const double *one, const double *other, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += one[i] * other[i];
    return sum;
}

static struct point point_at(const struct least_squares *problem, const double *at) {
    struct point point = {0};
    memcpy(point.at, at, problem->parameters * sizeof *at);
    return point;
}

void least_squares_losses(const struct least_squares *problem, struct point *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i % MOST_POINTS == 0)
            problem->evaluate(problem->context, points + i,
                              count - i < MOST_POINTS ? count - i : MOST_POINTS,
                              problem->residuals);
        const double *residuals = problem->residuals + i % MOST_POINTS * problem->count;
        points[i].loss = dot(residuals, residuals, problem->count);
    }
}

double least_squares_loss(const struct least_squares *problem, const double *at) {
    struct point point = point_at(problem, at);
    least_squares_losses(problem, &point, 1);
    return point.loss;
}

/* Writes the Jacobian, a column after another. GSL's own differences shrink with the parameter, and
 * drown in rounding near a logarithm of 0. */
VECTORIZED static void find_slopes(const struct least_squares *problem, const double *at,
                                   double *restrict slopes) {
    const double step = 2e-6;
    const size_t count = problem->count;
    const size_t sides = 2 * problem->parameters;
    struct point moved[2 * MOST_PARAMETERS];
    for (size_t side = 0; side < sides; side++) {
        moved[side] = point_at(problem, at);
        moved[side].at[side / 2] += side % 2 ? -step : step;
    }
    for (size_t side = 0; side < sides; side += 2, slopes += count) {
        if (side % MOST_POINTS == 0)
            problem->evaluate(problem->context, moved + side,
                              sides - side < MOST_POINTS ? sides - side : MOST_POINTS,
                              problem->residuals);
        const double *above = problem->residuals + side % MOST_POINTS * count;
        for (size_t i = 0; i < count; i++)
            slopes[i] = (above[i] - above[count + i]) * (0.5 / step);
    }
}

/* The method needs only the length of the residuals f, J'f and J'J. GSL is given just those, since
 * its own sums over many residuals would take longer than evaluating them. */
struct search {
    const struct least_squares *problem;
    struct point point; /* the last that was tried */
    double *residuals, *slopes;
};

/* GSL would accept a step to NaN, so that becomes a large loss. */
static int find_length(const gsl_vector *at, void *context, gsl_vector *length) {
    struct search *search = context;
    const struct least_squares *problem = search->problem;
    search->point = point_at(problem, at->data);
    problem->evaluate(problem->context, &search->point, 1, search->residuals);
    search->point.loss = fmin(dot(search->residuals, search->residuals, problem->count), 1e200);
    gsl_vector_set_zero(length);
    length->data[0] = sqrt(search->point.loss);
    return GSL_SUCCESS;
}

/* Levenberg-Marquardt asks for these only at a point that it has just tried and accepted. */
static int find_products(CBLAS_TRANSPOSE_t transpose, const gsl_vector *at,
                         const gsl_vector *length, void *context, gsl_vector *gradient,
                         gsl_matrix *curvature) {
    (void)transpose;
    (void)length;
    const struct search *search = context;
    const size_t count = search->problem->count;
    find_slopes(search->problem, at->data, search->slopes);
    for (size_t k = 0; k < at->size; k++) {
        const double *column = search->slopes + k * count;
        gsl_vector_set(gradient, k, dot(column, search->residuals, count));
        for (size_t j = 0; j <= k; j++)
            gsl_matrix_set(curvature, k, j, dot(column, search->slopes + j * count, count));
    }
    return GSL_SUCCESS;
}

static enum status iterate(gsl_multilarge_nlinear_workspace *solver, const struct search *search,
                           struct point *point, struct trace *trace) {
    for (size_t step = 0; step < LEAST_SQUARES_STEPS; step++) {
        if (gsl_multilarge_nlinear_iterate(solver) != GSL_SUCCESS)
            return STATUS_OK; /* no step lowers the loss */
        const struct point next = search->point;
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
    const size_t size = problem->parameters;
    gsl_multilarge_nlinear_parameters settings = gsl_multilarge_nlinear_default_parameters();
    settings.scale = gsl_multilarge_nlinear_scale_levenberg;
    settings.solver = gsl_multilarge_nlinear_solver_mcholesky;
    gsl_multilarge_nlinear_workspace *solver =
        gsl_multilarge_nlinear_alloc(gsl_multilarge_nlinear_trust, &settings, size, size);
    double *memory = malloc((size + 1) * problem->count * sizeof *memory);
    enum status status = STATUS_NO_MEMORY;
    if (solver && memory) {
        struct search search = {problem, *point, memory, memory + problem->count};
        gsl_multilarge_nlinear_fdf functions = {
            .f = find_length, .df = find_products, .n = size, .p = size, .params = &search};
        const gsl_vector_view start = gsl_vector_view_array(point->at, size);
        gsl_multilarge_nlinear_init(&start.vector, &functions, solver);
        *point = search.point;
        record(trace, point);
        status = iterate(solver, &search, point, trace);
    }
    gsl_multilarge_nlinear_free(solver);
    free(memory);
    return status;
}

/* Gram and Schmidt's method leaves the columns orthogonal, and gives the triangle R with R'R = J'J
 * without the loss of digits in forming that. */
VECTORIZED static void find_triangle(double *columns, size_t count, gsl_matrix *triangle) {
    for (size_t k = 0; k < triangle->size2; k++) {
        const double *column = columns + k * count;
        const double length = sqrt(dot(column, column, count));
        gsl_matrix_set(triangle, k, k, length);
        for (size_t j = k + 1; j < triangle->size2 && length > 0; j++) {
            const double along = dot(column, columns + j * count, count) / length;
            gsl_matrix_set(triangle, k, j, along);
            simd_add_scaled(columns + j * count, -along / length, column, count);
        }
    }
}

enum status least_squares_covariance(const struct least_squares *problem, const double *at,
                                     double covariance[MOST_PARAMETERS][MOST_PARAMETERS]) {
    const size_t size = problem->parameters;
    double *slopes = calloc(size * problem->count, sizeof *slopes);
    if (!slopes)
        return STATUS_NO_MEMORY;
    double entries[MOST_PARAMETERS * MOST_PARAMETERS] = {0};
    gsl_matrix_view triangle = gsl_matrix_view_array(entries, size, size);
    gsl_matrix_view inverse =
        gsl_matrix_view_array_with_tda(*covariance, size, size, MOST_PARAMETERS);
    find_slopes(problem, at, slopes);
    find_triangle(slopes, problem->count, &triangle.matrix);
    free(slopes);
    const int failed = gsl_multifit_nlinear_covar(&triangle.matrix, 1e-8, &inverse.matrix);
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
