#include "epidemic/sir_fit.h"

#include "epidemic/sir_guess.h"

#include <math.h>

enum { MOST_STARTS = 5 };

/* Two standard errors of a logarithm that make a factor of two. */
#define LARGEST_ERROR (M_LN2 / 2)

/* Further starts are tried until two reach the same loss, or one fits closely. But where the share
 * reported is free as well as gamma, a slow and a fast recovery can give nearly the same curve, so
 * all are tried. `rival` gets the least loss of a minimum with quite another beta. */
static enum status search(const struct sir_problem *problem, struct sir_fit *fit, double *rival) {
    struct point guesses[SIR_GUESSES];
    struct point minima[SIR_GUESSES];
    sir_guess(problem, guesses);
    const bool has_twins = isnan(problem->fixed.reporting) && isnan(problem->fixed.gamma);
    const double close = problem->squares.parameters <= 2 ? 0.01 : 1e-9;
    fit->point.loss = INFINITY;
    size_t found = 0;
    for (size_t i = 0; i < (has_twins ? SIR_GUESSES : MOST_STARTS); i++) {
        if (i > 0 && guesses[i].loss == guesses[i - 1].loss)
            continue;
        struct point *point = &minima[found++];
        *point = guesses[i];
        if (least_squares_solve(&problem->squares, point, NULL) == STATUS_NO_MEMORY)
            return STATUS_NO_MEMORY;
        const bool confirms = fabs(point->loss - fit->point.loss) <= 1e-6 * point->loss;
        if (!confirms && point->loss < fit->point.loss) {
            fit->point = *point;
            fit->start = guesses[i];
        }
        if (!has_twins && (confirms || fit->point.loss < close * problem->spread))
            break;
    }
    *rival = INFINITY;
    for (size_t i = 0; i < found; i++)
        if (fabs(minima[i].at[0] - fit->point.at[0]) > M_LN2 / 2)
            *rival = fmin(*rival, minima[i].loss);
    return STATUS_OK;
}

/* How many times the variance of a fit is understated because its residuals run together. They do
 * from row to row where chance acts on the outbreak itself. Under a weekly rhythm of reports that
 * shows only in their sums over longer stretches. */
static double persistence(const struct sir_problem *problem, const double *at) {
    const double loss = least_squares_loss(&problem->squares, at);
    const double *residual = problem->squares.residuals;
    const size_t count = problem->squares.count;
    const size_t stretch = (size_t)sqrt((double)count);
    double product = 0;
    double squared_sums = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        product += i > 0 ? residual[i - 1] * residual[i] : 0;
        sum += residual[i] - (i >= stretch ? residual[i - stretch] : 0);
        squared_sums += sum * sum / (double)stretch;
    }
    const double correlation = product > 0 ? product / loss : 0;
    const double most = fmax((double)(problem->data->length - problem->first) / 4, 1);
    return fmin(fmax((1 + correlation) / (1 - correlation), squared_sums / loss), most);
}

static double residual_variance(const struct sir_problem *problem, double loss) {
    return loss / (double)(problem->squares.count - problem->squares.parameters);
}

/* Whether residuals of this variance leave each fitted rate known to a factor of two. */
static bool fixes_rates(const struct sir_problem *problem, const double *at, double variance) {
    double covariance[MOST_PARAMETERS][MOST_PARAMETERS];
    if (least_squares_covariance(&problem->squares, at, covariance) != STATUS_OK)
        return false;
    const double largest =
        fmax(covariance[0][0], isnan(problem->fixed.gamma) ? covariance[1][1] : 0);
    return sqrt(largest * variance) < LARGEST_ERROR;
}

double sir_growth_after(const struct sir_problem *problem, struct sir_parameters parameters,
                        double time) {
    struct sir_solver solver;
    const struct sir_course course = sir_problem_course(problem, parameters);
    sir_start(&solver, course.model, course.start);
    return parameters.beta * sir_advance(&solver, time).susceptible / course.model.population -
           parameters.gamma;
}

/* Chance bends early growth a little, and the equations can explain any bend by running out of
 * susceptibles. So where plain exponential growth fits nearly as well, that must fix the rates. If
 * it does not, its growth rate is the one to give. */
static bool rests_on_a_chance_bend(const struct sir_problem *problem, struct sir_fit *fit,
                                   double variance) {
    const struct sir_data *data = problem->data;
    const double span = data->rows[data->length - 1].time - problem->start_time;
    const double late_growth = sir_growth_after(problem, fit->parameters, span);
    const bool has_peak =
        fit->growth_rate > 0 && late_growth < -fmin(fit->growth_rate, fit->parameters.gamma) / 2;
    if (!isnan(problem->fixed.gamma) || (has_peak && fit->point.loss < problem->spread / 2))
        return false;
    struct sir_problem exponential = *problem;
    exponential.squares.context = &exponential;
    exponential.population_factor = 1e12;
    exponential.fixed.reporting = fit->parameters.reporting;
    exponential.squares.parameters -= isnan(problem->fixed.reporting) ? 1 : 0;
    struct sir_parameters start = fit->parameters;
    start.beta = start.gamma + (fit->growth_rate + late_growth) / 2;
    struct point point = sir_problem_point(&exponential, start);
    least_squares_solve(&exponential.squares, &point, NULL);
    if (point.loss - fit->point.loss >= 25 * variance ||
        fixes_rates(&exponential, point.at, variance))
        return false;
    fit->growth_rate =
        sir_growth_after(&exponential, sir_problem_parameters(&exponential, point.at), 0);
    return true;
}

/* One kind of count shows recovery only through the shape of its curve, which cannot resolve a time
 * shorter than its steps. Two kinds measure it directly. */
static bool recovers_unseen(const struct sir_problem *problem, double gamma) {
    const struct sir_data *data = problem->data;
    size_t longer = 0;
    for (size_t row = problem->begun + 1; row < data->length; row++)
        longer += (data->rows[row].time - data->rows[row - 1].time) * gamma > 1 + 1e-6;
    return isnan(problem->fixed.gamma) && sir_count_kinds(data) == 1 &&
           2 * longer >= data->length - problem->begun;
}

static enum sir_verdict judge(const struct sir_problem *problem, struct sir_fit *fit,
                              double rival) {
    /* No count is trusted beyond five digits, or rounding alone would seem to fix the rates. */
    const double runs = persistence(problem, fit->point.at);
    const double variance =
        residual_variance(problem, fit->point.loss * runs + 1e-10 * problem->spread);
    /* Level counts have no spread to explain, so the misses must also run together. */
    const bool misses = fit->point.loss > problem->spread / 3 && runs > 3;
    const bool by_chance = rests_on_a_chance_bend(problem, fit, variance);
    fit->growth_rate = misses ? NAN : fit->growth_rate;
    if (by_chance)
        return SIR_UNIDENTIFIED;
    if (recovers_unseen(problem, fit->parameters.gamma))
        return SIR_IMPLAUSIBLE;
    if (!fixes_rates(problem, fit->point.at, variance) || rival - fit->point.loss < 9 * variance)
        return SIR_UNIDENTIFIED;
    return misses ? SIR_IMPLAUSIBLE : SIR_OK;
}

static void describe(const struct sir_problem *problem, struct sir_fit *fit) {
    const struct sir_parameters best = sir_problem_parameters(problem, fit->point.at);
    fit->parameters = best;
    fit->growth_rate = sir_growth_after(problem, best, 0);
    double covariance[MOST_PARAMETERS][MOST_PARAMETERS];
    if (least_squares_covariance(&problem->squares, fit->point.at, covariance) != STATUS_OK)
        return;
    const double variance = residual_variance(problem, fit->point.loss);
    const bool fitted[] = {true, isnan(problem->fixed.gamma), isnan(problem->fixed.infected),
                           isnan(problem->fixed.reporting)};
    double errors[MOST_PARAMETERS];
    for (size_t i = 0, k = 0; i < MOST_PARAMETERS; k += fitted[i++])
        errors[i] = fitted[i] ? sqrt(variance * covariance[k][k]) : NAN;
    fit->errors = (struct sir_parameters){best.beta * errors[0], best.gamma * errors[1],
                                          best.infected * errors[2], best.reporting * errors[3]};
    const double ratio =
        covariance[0][0] + (fitted[1] ? covariance[1][1] - 2 * covariance[0][1] : 0);
    fit->r0_error = best.beta / best.gamma * sqrt(variance * fmax(ratio, 0));
}

enum status sir_fit(struct sir_problem *problem, struct sir_fit *fit) {
    const struct sir_parameters unknown = {NAN, NAN, NAN, NAN};
    *fit = (struct sir_fit){
        SIR_UNIDENTIFIED, {.loss = NAN}, {.loss = NAN}, unknown, unknown, NAN, NAN, NAN, NAN};
    if (problem->squares.count <= problem->squares.parameters)
        return STATUS_OK;
    double rival;
    const enum status status = search(problem, fit, &rival);
    if (status != STATUS_OK)
        return status;
    describe(problem, fit);
    fit->verdict = judge(problem, fit, rival);
    if (fit->parameters.reporting <= 1)
        return STATUS_OK;

    /* The bound settles the share only if the counts had fixed the rates without it. */
    const enum sir_verdict unbounded = fit->verdict;
    problem->fixed.reporting = 1;
    problem->squares.parameters--;
    const enum status bounded = sir_fit(problem, fit);
    fit->verdict = unbounded == SIR_OK ? fit->verdict : unbounded;
    return bounded;
}

enum status sir_fit_parameters(const struct sir_problem *problem, struct sir_parameters *best) {
    *best = (struct sir_parameters){NAN, NAN, NAN, NAN};
    if (problem->squares.count <= problem->squares.parameters)
        return STATUS_OK;
    struct sir_fit fit = {0};
    double rival;
    const enum status status = search(problem, &fit, &rival);
    *best = sir_problem_parameters(problem, fit.point.at);
    return status;
}

static double loss_unit(const struct sir_problem *problem) {
    return problem->spread > 0 ? problem->spread : 1;
}

static double relative_loss(void *context, const double *at) {
    const struct sir_problem *problem = context;
    return least_squares_loss(&problem->squares, at) / loss_unit(problem);
}

void sir_fit_descend(struct sir_problem *problem, const struct descent *descent,
                     struct sir_fit *fit, struct trace *trace) {
    if (isnan(fit->point.loss))
        return;
    const struct point minimum = fit->point;
    fit->point = fit->start;
    descend(descent, relative_loss, problem, problem->squares.parameters, &fit->point, trace);
    fit->point.loss *= loss_unit(problem);
    for (size_t i = 0; trace && i < trace->count; i++)
        trace->points[i].loss *= loss_unit(problem);
    describe(problem, fit);
    for (size_t k = 0; k < problem->squares.parameters; k++)
        if (fit->verdict == SIR_OK && fabs(fit->point.at[k] - minimum.at[k]) > 0.01)
            fit->verdict = SIR_UNCONVERGED;
}
