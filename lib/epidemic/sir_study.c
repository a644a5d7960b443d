#include "epidemic/sir_study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Makes each row's new cases those of one step, and returns whether that changed any. */
static bool narrow_rows(struct sir_row *rows, size_t length) {
    bool has_gap = false;
    for (size_t i = 0; i < length; i++) {
        has_gap = has_gap || rows[i].step_start > rows[i].since;
        rows[i].since = rows[i].step_start;
    }
    return has_gap;
}

static enum status fit_rows(struct sir_study *study, const struct sir_row *rows) {
    study->data.rows = rows;
    sir_problem_free(&study->problem);
    const enum status status = sir_problem_create(&study->data, &study->problem);
    return status == STATUS_OK ? sir_fit(&study->problem, &study->fit) : status;
}

static enum status fit_across_gaps(struct sir_study *study) {
    const struct sir_row *wide = study->data.rows;
    const size_t length = study->data.length;
    const double wide_loss = study->fit.point.loss;
    study->narrowed = calloc(length + 1, sizeof *wide);
    if (!study->narrowed)
        return STATUS_NO_MEMORY;
    if (!narrow_rows(memcpy(study->narrowed, wide, length * sizeof *wide), length))
        return STATUS_OK;
    const enum status status = fit_rows(study, study->narrowed);
    study->gaps = wide_loss < study->fit.point.loss ? SIR_GAPS_WIDE : SIR_GAPS_NARROW;
    return status == STATUS_OK && study->gaps == SIR_GAPS_WIDE ? fit_rows(study, wide) : status;
}

static enum status run_optimizer(const struct sir_method *method, struct sir_study *study) {
    struct sir_fit *fit = &study->fit;
    struct sir_parameters start = sir_problem_parameters(&study->problem, fit->start.at);
    start.beta = isnan(method->start_beta) ? start.beta : method->start_beta;
    start.gamma = isnan(method->start_gamma) ? start.gamma : method->start_gamma;
    fit->start = sir_problem_point(&study->problem, start);
    struct trace *trace = method->traces ? &study->trace : NULL;
    if (trace && trace_create(&method->descent, trace) != STATUS_OK)
        return STATUS_NO_MEMORY;
    if (method->optimizer == OPTIMIZER_DESCENT)
        sir_fit_descend(&study->problem, &method->descent, fit, trace);
    else if (trace)
        least_squares_solve(&study->problem.squares, &fit->start, trace);
    return STATUS_OK;
}

static enum status draw_curve(struct sir_study *study) {
    const struct sir_problem *problem = &study->problem;
    const bool fitted = !isnan(study->fit.point.loss);
    study->bands = calloc(study->data.length + 1, sizeof *study->bands);
    if (!study->bands)
        return STATUS_NO_MEMORY;
    if (fitted)
        sir_problem_solve(problem, study->fit.parameters);
    for (size_t row = 0; row < study->data.length; row++)
        for (size_t k = 0; k < SIR_COLUMNS; k++)
            study->bands[row][k] = (struct sir_band){
                fitted && row >= problem->begun ? sir_problem_count(problem, row, k) : NAN, NAN,
                NAN};
    return STATUS_OK;
}

enum status sir_study(const struct sir_data *data, const struct sir_method *method,
                      struct sir_study *study) {
    *study = (struct sir_study){.data = *data};
    enum status status = fit_rows(study, data->rows);
    if (status == STATUS_OK && data->weights[SIR_NEW] > 0)
        status = fit_across_gaps(study);
    const bool fitted = !isnan(study->fit.point.loss);
    if (status == STATUS_OK && fitted)
        status = run_optimizer(method, study);
    if (status == STATUS_OK && method->bands)
        status = draw_curve(study);
    if (status == STATUS_OK && fitted && method->filters)
        status = sir_refine(&study->problem, &study->fit, study->bands);
    return status;
}

void sir_study_free(struct sir_study *study) {
    sir_problem_free(&study->problem);
    free(study->trace.points);
    free(study->bands);
    free(study->narrowed);
}

void sir_study_surface(const struct sir_study *study, double grid[SIR_SURFACE_POINTS][3]) {
    struct sir_problem problem = study->problem;
    problem.squares.context = &problem;
    problem.fixed.gamma = NAN;
    struct sir_parameters at = study->fit.parameters;
    double low[] = {at.beta, at.gamma};
    double high[] = {at.beta, at.gamma};
    for (size_t i = 0; i < study->trace.count; i++) {
        const struct sir_parameters step =
            sir_problem_parameters(&study->problem, study->trace.points[i].at);
        const double rates[] = {step.beta, step.gamma};
        for (size_t k = 0; k < 2; k++) {
            low[k] = fmin(low[k], rates[k]);
            high[k] = fmax(high[k], rates[k]);
        }
    }
    for (size_t i = 0; i < SIR_SURFACE_POINTS; i++) {
        const size_t places[] = {i / SIR_SURFACE_SIDE, i % SIR_SURFACE_SIDE};
        for (size_t k = 0; k < 2; k++)
            grid[i][k] = 0.8 * low[k] + (1.2 * high[k] - 0.8 * low[k]) * (double)places[k] /
                                            (SIR_SURFACE_SIDE - 1);
        at.beta = grid[i][0];
        at.gamma = grid[i][1];
        grid[i][2] = least_squares_loss(&problem.squares, sir_problem_point(&problem, at).at);
    }
}
