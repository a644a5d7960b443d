#include "epidemic/sir_refine.h"

#include "epidemic/sir_likelihood.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#define USUAL_RISE (1.96 * 1.96)

/* One kind of count shows the rate of recovery only through the shape of its curve. */
static bool hides_gamma(const struct sir_data *data) {
    return isnan(data->gamma) && sir_count_kinds(data) == 1;
}

static bool counts_susceptible(const struct sir_data *data) {
    return data->weights[SIR_SUSCEPTIBLE] > 0;
}

double sir_default_reporting(const struct sir_data *data) {
    return counts_susceptible(data) || (hides_gamma(data) && !(data->weights[SIR_NEW] > 0)) ? 1
                                                                                            : NAN;
}

/* A column that follows from the others would count their evidence twice. S does if S + I + R is
 * always the population, and new cases do if they are always the fall of S. */
static void choose_columns(const struct sir_data *data, bool *scores) {
    size_t sums = 0;
    size_t falls = 0;
    bool adds_up = true;
    bool repeats = true;
    for (const struct sir_row *row = data->rows; row < data->rows + data->length; row++) {
        const double *y = row->counts;
        const double excess =
            y[SIR_SUSCEPTIBLE] + y[SIR_INFECTED] + y[SIR_RECOVERED] - data->population;
        const double rest = row > data->rows && row->since == row[-1].time
                                ? row[-1].counts[SIR_SUSCEPTIBLE] - y[SIR_SUSCEPTIBLE] - y[SIR_NEW]
                                : NAN;
        sums += isnan(excess) ? 0 : 1;
        falls += isnan(rest) ? 0 : 1;
        adds_up = adds_up && !(fabs(excess) > 1e-9 * data->population);
        repeats = repeats && !(fabs(rest) > 1e-9 * data->population);
    }
    for (size_t k = 0; k < SIR_COLUMNS; k++)
        scores[k] = data->weights[k] > 0;
    if (repeats && 2 * falls >= data->length && scores[SIR_SUSCEPTIBLE])
        scores[SIR_NEW] = false;
    if (adds_up && 2 * sums >= data->length && scores[SIR_INFECTED] && scores[SIR_RECOVERED])
        scores[SIR_SUSCEPTIBLE] = false;
}

static void list_counts(struct sir_likelihood *likelihood) {
    const struct sir_problem *problem = likelihood->filter.problem;
    for (size_t row = problem->first; row < problem->data->length; row++)
        for (size_t k = 0; k < SIR_COLUMNS; k++)
            if (likelihood->filter.scores[k] && !isnan(problem->data->rows[row].counts[k]))
                likelihood->counts[likelihood->count++] = problem->data->rows[row].counts[k];
}

static size_t find_last_case(const struct sir_data *data) {
    const bool direct = data->weights[SIR_INFECTED] > 0 || data->weights[SIR_NEW] > 0;
    size_t last = data->length - 1;
    for (; last > 0; last--) {
        const double *now = data->rows[last].counts;
        const double *before = data->rows[last - 1].counts;
        if (direct ? now[SIR_INFECTED] > 0 || now[SIR_NEW] > 0
                   : now[SIR_SUSCEPTIBLE] < before[SIR_SUSCEPTIBLE] ||
                         now[SIR_RECOVERED] > before[SIR_RECOVERED])
            break;
    }
    return last;
}

/* Shares move in steps of one person or more, so their smallest step is a cautious guess at one. */
static double find_person(const struct sir_data *data) {
    bool whole = true;
    double step = 1;
    for (size_t row = 1; row < data->length; row++) {
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            const double count = data->rows[row].counts[k];
            const double change = fabs(count - data->rows[row - 1].counts[k]);
            whole = whole && !(fabs(count - round(count)) > 0);
            step = change > 1e-9 * data->population ? fmin(step, change) : step;
        }
    }
    return whole || data->population > SIR_LARGEST_SHARE ? 1 : step;
}

static struct sir_estimate choose_unknowns(struct sir_likelihood *likelihood,
                                           struct sir_parameters start) {
    const struct sir_problem *problem = likelihood->filter.problem;
    const struct sir_data *data = problem->data;
    const double people = data->population;
    const double person = likelihood->filter.person;
    const bool fits_initial = isnan(problem->fixed.infected);
    struct range {
        bool is_free;
        double start, low, high;
    } unknowns[SIR_UNKNOWNS] = {
        [SIR_R0] = {true, start.beta / start.gamma, 1e-3, 1e4},
        [SIR_GAMMA] = {isnan(data->gamma), start.gamma, start.gamma / 1e3, start.gamma * 1e3},
        [SIR_INITIAL] = {fits_initial, start.infected / start.reporting, person / 2, people},
        [SIR_REPORTING] = {isnan(data->reporting), start.reporting, 1e-9, 1},
        [SIR_POPULATION] = {data->fit_population, people, people / 2, people * 2},
        [SIR_DEPLETION] = {false, 1, 0.05, 1e3}};
    /* A column that is not scored gets no noise. */
    for (size_t k = 0; k < SIR_COLUMNS; k++) {
        const bool scored = likelihood->filter.scores[k];
        const double least = 1e-3 * person / people;
        unknowns[SIR_NOISE_LINEAR + k] = (struct range){scored, scored ? 1 : least, least, 1e9};
        unknowns[SIR_NOISE_SQUARE + k] =
            (struct range){scored, scored ? 0.01 : least * least, least * least, 100};
    }
    struct sir_estimate estimate = {0};
    for (size_t k = 0; k < SIR_UNKNOWNS; k++) {
        const double bounded = fmin(fmax(unknowns[k].start, unknowns[k].low), unknowns[k].high);
        estimate.is_free[k] = unknowns[k].is_free;
        estimate.point.logs[k] = log(unknowns[k].is_free ? bounded : unknowns[k].start);
        likelihood->low.logs[k] = log(unknowns[k].low);
        likelihood->high.logs[k] = log(unknowns[k].high);
    }
    likelihood->filter.starts_from_row = !fits_initial && isnan(data->start_infected);
    return estimate;
}

/* The steps stay the same during a search, which keeps the deviance smooth. */
static void maximize_at_own_pace(struct sir_likelihood *likelihood, struct sir_estimate *estimate) {
    const double *logs = estimate->point.logs;
    for (int round = 0; round < 4; round++) {
        const double pace = 2 * exp(logs[SIR_GAMMA]) * (1 + exp(logs[SIR_R0]));
        if (round > 0 && fabs(log(pace / likelihood->filter.pace)) < M_LN2 / 2)
            return;
        likelihood->filter.pace = pace;
        sir_likelihood_maximize(likelihood, estimate);
    }
}

static double gain_of_freeing(const struct sir_likelihood *likelihood,
                              const struct sir_estimate *best, enum sir_unknown unknown) {
    struct sir_estimate wider = *best;
    wider.is_free[unknown] = true;
    sir_likelihood_maximize(likelihood, &wider);
    return best->deviance - wider.deviance;
}

/* Whether the predictions are hardly better than each column's mean, and worse than the noise of
 * counting explains; or whether they miss to the same side for long stretches. */
static bool predicts_badly(const struct sir_likelihood *likelihood, struct sir_estimate *best) {
    const struct sir_problem *problem = likelihood->filter.problem;
    sir_likelihood_evaluate(likelihood, best);
    struct {
        double count, mean, spread, squares, last;
    } columns[SIR_COLUMNS] = {0};
    double products = 0;
    double product_squares = 0;
    const struct sir_prediction *prediction = likelihood->predictions;
    for (size_t row = problem->first; row < problem->data->length; row++) {
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            const double count = problem->data->rows[row].counts[k];
            if (!likelihood->filter.scores[k] || isnan(count))
                continue;
            const double miss = count - *prediction->mean;
            const double score = miss / sqrt(*prediction++->variance +
                                             SIR_GRAIN * pow(likelihood->filter.person, 2));
            const double surprise = count - columns[k].mean;
            columns[k].mean += surprise / ++columns[k].count;
            columns[k].spread += surprise * (count - columns[k].mean);
            columns[k].squares += miss * miss;
            products += score * columns[k].last;
            product_squares += pow(score * columns[k].last, 2);
            columns[k].last = score;
        }
    }
    bool all_poor = true;
    for (size_t k = 0; k < SIR_COLUMNS; k++) {
        const double counting = columns[k].count * columns[k].mean * likelihood->filter.person;
        all_poor = all_poor && columns[k].squares >= fmax(4 * counting, 0.75 * columns[k].spread);
    }
    return all_poor ||
           products > SIR_MOST_PERSISTENCE * sqrt(fmax(product_squares, (double)likelihood->count));
}

/* The rise of the deviance at the ends of a 95% interval. It is 1.96^2 for many counts. For few it
 * is more, as in a regression, in so far as their variance is noise that they had to measure. */
static double critical_rise(const struct sir_likelihood *likelihood,
                            const struct sir_estimate *best) {
    double counts = 0;
    for (size_t i = 0; i < likelihood->count; i++)
        counts += likelihood->counts[i] > 0;
    double freedom = counts;
    for (size_t k = 0; k < SIR_NOISE_LINEAR; k++)
        freedom -= best->is_free[k];
    if (freedom < 1)
        return INFINITY;
    double information = 0; /* of all noise together: half the sum of its squared shares */
    for (size_t k = SIR_NOISE_LINEAR; k < SIR_UNKNOWNS; k++)
        for (size_t j = SIR_NOISE_LINEAR; j < SIR_UNKNOWNS; j++)
            information += best->information[k][j];
    const double noise_share = sqrt(2 * information / counts);
    double columns = 0; /* each measures its own noise */
    for (size_t k = 0; k < SIR_COLUMNS; k++)
        columns += likelihood->filter.scores[k];
    counts /= columns;
    freedom = fmax(freedom / columns, 1);
    const double measured = fmin(noise_share + 1 / freedom, 1);
    const double regression = counts * log1p(pow(gsl_cdf_tdist_Pinv(0.975, freedom), 2) / freedom);
    return USUAL_RISE + measured * (regression - USUAL_RISE);
}

static void find_interval(const struct sir_likelihood *likelihood, struct sir_estimate *best,
                          double rise, struct sir_fit *fit) {
    double down = NAN;
    double up = NAN;
    for (int round = 0; round < 5 && isnan(down + up) && isfinite(rise); round++) {
        up = sir_likelihood_reach(likelihood, best, 1, rise, 2 * M_LN2);
        down = isfinite(up) ? sir_likelihood_reach(likelihood, best, -1, rise, 2 * M_LN2) : up;
    }
    fit->r0_low = exp(best->point.logs[SIR_R0] - down);
    fit->r0_high = exp(best->point.logs[SIR_R0] + up);
}

/* Least squares on changed data, as a start for the filter. It leaves `start` if they fix nothing.
 */
static enum status find_start(const struct sir_data *data, struct sir_parameters *start) {
    struct sir_problem problem;
    struct sir_parameters found = {.beta = NAN};
    enum status status = sir_problem_create(data, &problem);
    if (status == STATUS_OK)
        status = sir_fit_parameters(&problem, &found);
    *start = isnan(found.beta) ? *start : found;
    sir_problem_free(&problem);
    return status;
}

/* In least squares the noise of S, the largest count, can drown I and R. */
static enum status start_without_susceptible(struct sir_data data, struct sir_parameters *start) {
    struct sir_row *rows = calloc(data.length, sizeof *rows);
    if (!rows)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < data.length; i++) {
        rows[i] = data.rows[i];
        rows[i].counts[SIR_SUSCEPTIBLE] = NAN;
    }
    data.rows = rows;
    const enum status status = find_start(&data, start);
    free(rows);
    return status;
}

/* Before the peak, a small reported share explains any chance bend as a lack of susceptibles, which
 * raises R0. So the interval also reaches down as far as with full reporting, unless the counts
 * rule that out. This gives that `lowest` R0, or NaN, and may find a better `best`. */
static enum status try_full_reporting(struct sir_likelihood *likelihood,
                                      struct sir_parameters start, struct sir_estimate *best,
                                      double *lowest) {
    struct sir_data data = *likelihood->filter.problem->data;
    start.reporting = data.reporting = 1;
    const enum status status = find_start(&data, &start);
    struct sir_estimate full = choose_unknowns(likelihood, start);
    full.is_free[SIR_REPORTING] = false;
    sir_likelihood_maximize(likelihood, &full);
    double covariances[SIR_UNKNOWNS];
    sir_likelihood_covariances(likelihood, &full, SIR_R0, covariances);
    if (full.deviance < best->deviance + SIR_DECISIVE_GAIN)
        *lowest = exp(full.point.logs[SIR_R0] - sqrt(USUAL_RISE * covariances[SIR_R0]));
    if (full.deviance < best->deviance - 0.1) {
        best->point = full.point;
        maximize_at_own_pace(likelihood, best);
    }
    return status;
}

/* One kind of count may be explained as well by a slower recovery at the same growth. */
static double cost_of_twice_r0(const struct sir_likelihood *likelihood,
                               const struct sir_estimate *best) {
    struct sir_estimate rival = *best;
    const double r0 = exp(best->point.logs[SIR_R0]);
    rival.is_free[SIR_R0] = false;
    rival.point.logs[SIR_R0] += M_LN2;
    rival.point.logs[SIR_GAMMA] += r0 > 1 ? log((r0 - 1) / (2 * r0 - 1)) : 0;
    sir_likelihood_maximize(likelihood, &rival);
    return rival.deviance - best->deviance;
}

static void describe(const struct sir_likelihood *likelihood, const struct sir_estimate *best,
                     struct sir_fit *fit) {
    const struct sir_problem *problem = likelihood->filter.problem;
    double covariance[SIR_POPULATION][SIR_UNKNOWNS];
    double values[SIR_POPULATION];
    double errors[SIR_POPULATION];
    for (enum sir_unknown k = 0; k < SIR_POPULATION; k++) {
        sir_likelihood_covariances(likelihood, best, k, covariance[k]);
        values[k] = exp(best->point.logs[k]);
        errors[k] = best->is_free[k] ? values[k] * sqrt(covariance[k][k]) : NAN;
    }
    const double gamma = best->is_free[SIR_GAMMA] ? values[SIR_GAMMA] : problem->data->gamma;
    const double beta = values[SIR_R0] * gamma;
    const double share = values[SIR_REPORTING];
    const double infected =
        likelihood->filter.starts_from_row ? problem->fixed.infected : values[SIR_INITIAL] * share;
    const double beta_variance = covariance[SIR_R0][SIR_R0] + 2 * covariance[SIR_R0][SIR_GAMMA] +
                                 covariance[SIR_GAMMA][SIR_GAMMA];
    fit->parameters = (struct sir_parameters){beta, gamma, infected, share};
    fit->errors = (struct sir_parameters){beta * sqrt(beta_variance), errors[SIR_GAMMA], NAN,
                                          errors[SIR_REPORTING]};
    fit->r0_error = errors[SIR_R0];
}

static enum sir_verdict judge(const struct sir_likelihood *likelihood, struct sir_estimate *best,
                              double rise, const struct sir_fit *fit) {
    const struct sir_data *data = likelihood->filter.problem->data;
    const double few = rise / USUAL_RISE; /* few counts let any further unknown gain more */
    if (isfinite(rise) && predicts_badly(likelihood, best))
        return SIR_MISFIT;
    if (!(fit->r0_high < 4 * fit->r0_low) ||
        fit->errors.gamma > M_LN2 / 2 * fit->parameters.gamma ||
        (hides_gamma(data) && cost_of_twice_r0(likelihood, best) < SIR_DECISIVE_GAIN * few))
        return SIR_UNIDENTIFIED;
    const bool tests_reporting =
        data->assumes_reporting && hides_gamma(data) && !counts_susceptible(data);
    const double unreported =
        tests_reporting ? gain_of_freeing(likelihood, best, SIR_REPORTING) : 0;
    if (gain_of_freeing(likelihood, best, SIR_DEPLETION) >
        fmax(SIR_DECISIVE_GAIN * few, unreported))
        return SIR_MISFIT;
    return unreported > SIR_HIDDEN_GAIN * few ? SIR_HIDDEN : SIR_OK;
}

static enum status estimate(struct sir_likelihood *likelihood, struct sir_fit *fit,
                            struct sir_band (*bands)[SIR_COLUMNS]) {
    const struct sir_problem *problem = likelihood->filter.problem;
    const bool *scores = likelihood->filter.scores;
    struct sir_parameters start = fit->parameters;
    enum status status = STATUS_OK;
    if (scores[SIR_SUSCEPTIBLE] && scores[SIR_INFECTED] && scores[SIR_RECOVERED])
        status = start_without_susceptible(*problem->data, &start);
    struct sir_estimate best = choose_unknowns(likelihood, start);
    maximize_at_own_pace(likelihood, &best);
    double lowest = NAN;
    if (status == STATUS_OK && best.is_free[SIR_REPORTING])
        status = try_full_reporting(likelihood, start, &best, &lowest);
    fit->verdict = SIR_UNIDENTIFIED;
    if (!isfinite(best.deviance))
        return status;
    const double rise = critical_rise(likelihood, &best);
    find_interval(likelihood, &best, rise, fit);
    fit->r0_low = fmin(fit->r0_low, lowest);
    describe(likelihood, &best, fit);
    fit->verdict = judge(likelihood, &best, rise, fit);
    if (fit->verdict == SIR_OK)
        fit->growth_rate = sir_growth_after(problem, fit->parameters, 0);
    if (bands)
        sir_filter_bands(&likelihood->filter, best.point, bands);
    return status;
}

enum status sir_refine(const struct sir_problem *problem, struct sir_fit *fit,
                       struct sir_band (*bands)[SIR_COLUMNS]) {
    const struct sir_data *data = problem->data;
    const enum sir_verdict before = fit->verdict;
    /* A solution of the equations holds no chance, so least squares is right about it. */
    if (before == SIR_OK && fit->point.loss < 1e-9 * problem->spread) {
        const double r0 = fit->parameters.beta / fit->parameters.gamma;
        fit->r0_low = r0 - 1.96 * fit->r0_error;
        fit->r0_high = r0 + 1.96 * fit->r0_error;
        return STATUS_OK;
    }
    if (hides_gamma(data) && data->weights[SIR_NEW] > 0 && isnan(data->reporting)) {
        fit->verdict = SIR_HIDDEN;
        return STATUS_OK;
    }

    const size_t room = problem->squares.count;
    struct sir_likelihood likelihood = {
        .filter = {.problem = problem,
                   .last_case = find_last_case(data),
                   .person = find_person(data)},
        .counts = calloc(room, sizeof(double)),
        .predictions = calloc(SIR_BATCHES * room, sizeof(struct sir_prediction))};
    enum status status = STATUS_NO_MEMORY;
    if (likelihood.counts && likelihood.predictions) {
        choose_columns(data, likelihood.filter.scores);
        list_counts(&likelihood);
        status = estimate(&likelihood, fit, bands);
    }
    /* Where least squares found no shape to hold on to, a poor fit says nothing against the model.
     */
    if (hides_gamma(data) && before == SIR_UNIDENTIFIED && fit->verdict != SIR_OK)
        fit->verdict = SIR_UNIDENTIFIED;
    free(likelihood.counts);
    free(likelihood.predictions);
    return status;
}
