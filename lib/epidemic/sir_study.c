#include "epidemic/sir_study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* If the times lie on a grid with rows absent, makes each row's new cases those of one step of the
 * grid, and returns true. */
static bool narrow_rows(struct sir_row *rows, size_t length) {
    double step = INFINITY;
    for (size_t i = 0; i < length; i++)
        step = fmin(step, rows[i].time - rows[i].since);
    bool has_gap = false;
    for (size_t i = 0; i < length; i++) {
        const double steps = (rows[i].time - rows[i].since) / step;
        if (fabs(steps - round(steps)) > 1e-3)
            return false;
        has_gap = has_gap || steps > 1.5;
    }
    for (size_t i = 0; i < length && has_gap; i++)
        rows[i].since = fmax(rows[i].since, rows[i].time - step);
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

static enum status follow(const struct sir_route *route, struct sir_study *study) {
    struct sir_fit *fit = &study->fit;
    struct sir_parameters start = sir_problem_parameters(&study->problem, fit->start.at);
    start.beta = isnan(route->start_beta) ? start.beta : route->start_beta;
    start.gamma = isnan(route->start_gamma) ? start.gamma : route->start_gamma;
    fit->start = sir_problem_point(&study->problem, start);
    struct trace *trace = route->traces ? &study->trace : NULL;
    if (trace && trace_create(&route->descent, trace) != STATUS_OK)
        return STATUS_NO_MEMORY;
    if (route->method == OPTIMIZER_DESCENT)
        sir_fit_descend(&study->problem, &route->descent, fit, trace);
    else if (trace)
        least_squares_solve(&study->problem.squares, &fit->start, trace);
    return STATUS_OK;
}

enum status sir_study(const struct sir_data *data, const struct sir_route *route,
                      struct sir_study *study) {
    *study = (struct sir_study){.data = *data};
    enum status status = fit_rows(study, data->rows);
    if (status == STATUS_OK && data->weights[SIR_NEW] > 0)
        status = fit_across_gaps(study);
    return status == STATUS_OK && !isnan(study->fit.point.loss) ? follow(route, study) : status;
}

void sir_study_free(struct sir_study *study) {
    sir_problem_free(&study->problem);
    free(study->trace.points);
    free(study->narrowed);
}
