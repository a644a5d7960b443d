#include "sir_fit_table.h"

enum { SURFACE_SIDE = 61 };

void put_sir_header(struct output *output, const struct count_table *counts, enum sir_emit emit) {
    static const char *const columns[] = {"S,S_fit", "I,I_fit", "R,R_fit", "new,new_fit"};
    put_key_names(output, &counts->groups);
    if (emit == SIR_EMIT_RATES)
        put_names(output,
                  "beta,gamma,r0,beta_se,gamma_se,r0_se,se_factor,growth_rate,initial,reporting,"
                  "reporting_se,loss,status");
    else if (emit == SIR_EMIT_CURVE)
        put_text(output, counts->clock.name);
    else
        put_names(output, emit == SIR_EMIT_TRACE ? "iteration,beta,gamma,loss" : "beta,gamma,loss");
    for (size_t k = 0; k < SIR_COLUMNS && emit == SIR_EMIT_CURVE; k++)
        if (counts->columns[k])
            put_names(output, columns[k]);
    end_row(output);
}

static void put_keys(struct output *output, const struct sir_result *result) {
    put_cells(output, groups_cells(&result->counts->groups, result->group));
}

static void put_rates(struct output *output, const struct sir_result *result) {
    static const char *const verdicts[] = {"ok", "unconverged", "unidentified", "implausible"};
    const struct sir_fit *fit = &result->study.fit;
    const struct sir_parameters *best = &fit->parameters;
    const double shown = fit->verdict <= SIR_UNCONVERGED ? 1 : NAN;
    const double rates[] = {best->beta,       best->gamma,       best->beta / best->gamma,
                            fit->errors.beta, fit->errors.gamma, fit->r0_error,
                            fit->error_factor};
    const double start[] = {best->infected / best->reporting, best->reporting,
                            fit->errors.reporting};
    put_keys(output, result);
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        put_real(output, shown * rates[i]);
    put_real(output, fit->growth_rate);
    for (size_t i = 0; i < sizeof start / sizeof *start; i++)
        put_real(output, shown * start[i]);
    put_real(output, fit->point.loss);
    put_text(output, verdicts[fit->verdict]);
    end_row(output);
}

static void put_curve(struct output *output, const struct sir_result *result) {
    const struct sir_problem *problem = &result->study.problem;
    const bool fitted = !isnan(result->study.fit.point.loss);
    if (fitted)
        sir_problem_solve(problem, result->study.fit.parameters);
    for (size_t i = 0; i < problem->data->length; i++) {
        const struct sir_row *row = &problem->data->rows[i];
        if (row->time < problem->data->from)
            continue;
        const bool covered = fitted && i >= problem->begun;
        put_keys(output, result);
        put_time(output, row->time, result->counts->clock.is_date);
        for (size_t k = 0; k < SIR_COLUMNS; k++)
            if (result->counts->columns[k])
                put_reals(
                    output,
                    (double[]){row->counts[k], covered ? sir_problem_count(problem, i, k) : NAN},
                    2);
        end_row(output);
    }
}

static void put_trace(struct output *output, const struct sir_result *result) {
    for (size_t i = 0; i < result->study.trace.count; i++) {
        const struct point *point = &result->study.trace.points[i];
        const struct sir_parameters at = sir_problem_parameters(&result->study.problem, point->at);
        put_keys(output, result);
        put_reals(output, (double[]){(double)i, at.beta, at.gamma, point->loss}, 4);
        end_row(output);
    }
}

/* A grid that holds the path with a margin. The other unknowns stay at their best values. */
static void put_surface(struct output *output, const struct sir_result *result) {
    struct sir_problem problem = result->study.problem;
    problem.squares.context = &problem;
    problem.fixed.gamma = NAN;
    struct sir_parameters at = result->study.fit.parameters;
    double low[] = {at.beta, at.gamma};
    double high[] = {at.beta, at.gamma};
    for (size_t i = 0; i < result->study.trace.count; i++) {
        const struct sir_parameters step =
            sir_problem_parameters(&result->study.problem, result->study.trace.points[i].at);
        const double rates[] = {step.beta, step.gamma};
        for (size_t k = 0; k < 2; k++) {
            low[k] = fmin(low[k], rates[k]);
            high[k] = fmax(high[k], rates[k]);
        }
    }
    for (size_t i = 0; i < SURFACE_SIDE && result->study.trace.count > 0; i++) {
        for (size_t j = 0; j < SURFACE_SIDE; j++) {
            at.beta =
                0.8 * low[0] + (1.2 * high[0] - 0.8 * low[0]) * (double)i / (SURFACE_SIDE - 1);
            at.gamma =
                0.8 * low[1] + (1.2 * high[1] - 0.8 * low[1]) * (double)j / (SURFACE_SIDE - 1);
            const struct point point = sir_problem_point(&problem, at);
            put_keys(output, result);
            put_reals(output,
                      (double[]){at.beta, at.gamma, least_squares_loss(&problem.squares, point.at)},
                      3);
            end_row(output);
        }
    }
}

void put_sir_result(struct output *output, const struct sir_result *result, enum sir_emit emit) {
    static void (*const writers[])(struct output *, const struct sir_result *) = {
        put_rates, put_curve, put_trace, put_surface};
    writers[emit](output, result);
}
