#include "../check.h"
#include "epidemic/mixed.h"
#include "epidemic/sir_filter.h"
#include "epidemic/sir_fit.h"
#include "num/random.h"

#include <gsl/gsl_odeiv2.h>

static double log_uniform(struct random *random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

static double himmelblau(void *context, const double *at) {
    (void)context;
    return pow(at[0] * at[0] + at[1] - 11, 2) + pow(at[0] + at[1] * at[1] - 7, 2);
}

static double quartic(void *context, const double *at) {
    (void)context;
    return pow(at[0], 4) + 3 * pow(at[0], 3) - 3 * at[0] + 5;
}

static void descent_gives_the_problem_sets_values(void) {
    const struct descent descent = {100, 0.01, 0.001};
    struct point point = {0};
    descend(&descent, himmelblau, NULL, 2, &point, NULL);
    CHECK_NEAR(point.at[0], 2.999566, 1e-6);
    CHECK_NEAR(point.at[1], 1.999755, 1e-6);
    point = (struct point){.at = {-1}};
    descend(&descent, quartic, NULL, 1, &point, NULL);
    CHECK_NEAR(point.at[0], -2.076468, 1e-6);
}

static int logarithmic_slopes(double time, const double *logs, double *slopes, void *context) {
    (void)time;
    const struct sir_model *model = context;
    slopes[0] = -model->beta * exp(logs[1]) / model->population;
    slopes[1] = model->beta * exp(logs[0]) / model->population - model->gamma;
    return 0;
}

static void series_agree_with_runge_kutta(struct random *random) {
    const double gamma = log_uniform(random, 1e-6, 1e6);
    struct sir_model model = {gamma * log_uniform(random, 0.3, 30), gamma,
                              log_uniform(random, 1, 1e10)};
    const double infected = model.population * log_uniform(random, 1e-9, 0.5);
    const struct sir_state start = {model.population - infected, infected, 0, 0};
    double logs[] = {log(start.susceptible), log(infected)};
    const gsl_odeiv2_system system = {logarithmic_slopes, NULL, 2, &model};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 0.01 / gamma, 1e-13, 0);
    struct sir_solver solver;
    sir_start(&solver, model, start);
    double time = 0;
    for (int row = 0; row < 10; row++) {
        CHECK(gsl_odeiv2_driver_apply(driver, &time, time + random_uniform(random) * 3 / gamma,
                                      logs) == 0);
        const struct sir_state state = sir_advance(&solver, time);
        CHECK_NEAR(log(state.susceptible), logs[0], 1e-9);
        CHECK_NEAR(log(state.infected), logs[1], 1e-9);
        CHECK_NEAR((state.susceptible + state.infected + state.recovered) / model.population, 1,
                   1e-13);
    }
    gsl_odeiv2_driver_free(driver);
}

enum { ROWS = 60 };

static struct sir_data data_of(const struct sir_row *rows, size_t length, double population) {
    return (struct sir_data){.length = length,
                             .rows = rows,
                             .population = population,
                             .from = -INFINITY,
                             .start_time = NAN,
                             .start_infected = NAN,
                             .gamma = NAN,
                             .reporting = 1};
}

/* A whole outbreak at uneven times, seen through the columns in `mask`. */
static void observe(struct sir_model model, unsigned mask, struct random *random,
                    struct sir_row *rows, struct sir_data *data) {
    const double span =
        2 * log(model.population / 5) / (model.beta - model.gamma) + 3 / model.gamma;
    const double step = fmin(span / ROWS, 0.6 / model.gamma);
    *data = data_of(rows, ROWS, model.population);
    struct sir_solver solver;
    sir_start(&solver, model, (struct sir_state){model.population - 5, 5, 0, 0});
    double cases = NAN;
    for (size_t i = 0; i < ROWS; i++) {
        rows[i].since = i ? rows[i - 1].time : -step;
        rows[i].time = i ? rows[i].since + step * random_between(random, 0.5, 1.5) : 0;
        const struct sir_state state = sir_advance(&solver, rows[i].time);
        const double counts[] = {state.susceptible, state.infected, state.recovered,
                                 state.cases - cases};
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            data->weights[k] = mask >> k & 1;
            rows[i].counts[k] = mask >> k & 1 ? counts[k] : NAN;
        }
        cases = state.cases;
    }
}

static struct sir_fit fitted(const struct sir_data *data) {
    struct sir_problem problem;
    struct sir_fit fit;
    CHECK(sir_problem_create(data, &problem) == STATUS_OK);
    CHECK(sir_fit(&problem, &fit) == STATUS_OK);
    sir_problem_free(&problem);
    return fit;
}

static void fits_recover_the_rates(struct random *random, unsigned mask) {
    const double gamma = log_uniform(random, 1e-6, 1e4);
    const struct sir_model model = {gamma * log_uniform(random, 1.5, 15), gamma,
                                    log_uniform(random, 300, 1e7)};
    struct sir_row rows[ROWS];
    struct sir_data data;
    observe(model, mask, random, rows, &data);
    const struct sir_fit fit = fitted(&data);
    CHECK(fit.verdict == SIR_OK);
    CHECK_NEAR(fit.parameters.beta / model.beta, 1, 1e-4);
    CHECK_NEAR(fit.parameters.gamma / model.gamma, 1, 1e-4);
}

/* Under independent noise, errors over standard errors have variance 1; 300 fits give that to 8%.
 */
static void standard_errors_are_calibrated(struct random *random) {
    double squares[3] = {0};
    for (int repeat = 0; repeat < 300; repeat++) {
        struct sir_row rows[ROWS];
        struct sir_data data;
        observe((struct sir_model){0.5, 0.2, 1e4}, 1U << SIR_INFECTED, random, rows, &data);
        for (size_t i = 1; i < ROWS; i++)
            rows[i].counts[SIR_INFECTED] += 50 * random_normal(random);
        const struct sir_fit fit = fitted(&data);
        squares[0] += pow((fit.parameters.beta - 0.5) / fit.errors.beta, 2);
        squares[1] += pow((fit.parameters.gamma - 0.2) / fit.errors.gamma, 2);
        squares[2] += pow((fit.parameters.beta / fit.parameters.gamma - 2.5) / fit.r0_error, 2);
    }
    for (size_t k = 0; k < 3; k++)
        CHECK_NEAR(squares[k] / 300, 1, 0.3);
}

/* From exact counts, the filter's band for the next row has the mean and the deviation of simulated
 * outbreaks. 1,000 of them give those to 0.03 deviations and 2.2%. */
static void the_filter_predicts_simulations(struct random *random) {
    enum { RUNS = 1000 };
    const struct sir_model model = {random_between(random, 0.5, 4), 1, 1500};
    const struct sir_state start = {1000, round(random_between(random, 100, 400)), 0, 0};
    const struct sir_row rows[] = {
        {.time = 0, .since = -1, .counts = {1000, start.infected, 500 - start.infected, NAN}},
        {.time = 0.8, .since = 0, .counts = {NAN, NAN, NAN, NAN}}};
    const struct sir_data data = data_of(rows, 2, model.population);
    struct sir_problem problem;
    CHECK(sir_problem_create(&data, &problem) == STATUS_OK);
    const struct sir_filter filter = {
        .problem = &problem, .starts_from_row = true, .person = 1, .pace = 10};
    struct sir_point point = {
        {[SIR_R0] = log(model.beta), [SIR_POPULATION] = log(model.population)}};
    for (size_t k = SIR_NOISE_LINEAR; k < SIR_UNKNOWNS; k++)
        point.logs[k] = -50;
    struct sir_band bands[2][SIR_COLUMNS];
    sir_filter_bands(&filter, point, bands);
    double sums[SIR_COLUMNS][2] = {0};
    for (int run = 0; run < RUNS; run++) {
        struct sir_state end = start;
        mixed_advance(model, 0.8, random, &end);
        const double counts[] = {end.susceptible, end.infected,
                                 1500 - end.susceptible - end.infected, end.cases};
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            const struct sir_band *band = &bands[1][k];
            const double score = 1.96 * (counts[k] - band->mean) / (band->high - band->mean);
            sums[k][0] += score / RUNS;
            sums[k][1] += score * score / RUNS;
        }
    }
    for (size_t k = 0; k < SIR_COLUMNS; k++) {
        CHECK_NEAR(sums[k][0], 0, 0.15);
        CHECK_NEAR(sqrt(sums[k][1]), 1, 0.1);
    }
    sir_problem_free(&problem);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    descent_gives_the_problem_sets_values();
    for (int i = 0; i < 100; i++)
        series_agree_with_runge_kutta(&random);
    for (unsigned i = 0; i < 300; i++)
        fits_recover_the_rates(&random, 1 + i % 15);
    standard_errors_are_calibrated(&random);
    for (int i = 0; i < 5; i++)
        the_filter_predicts_simulations(&random);
}
