/* Reservoirs against plain references. */
#include "../check.h"
#include "forecast/esn_path.h"
#include "num/blas.h"
#include "num/random.h"

#include <string.h>

static double *dense_links(const struct sparse *links) {
    double *dense = calloc(links->size * links->size, sizeof *dense);
    for (size_t row = 0; row < links->size; row++)
        for (size_t k = links->starts[row]; k < links->starts[row + 1]; k++)
            dense[row * links->size + links->columns[k]] = links->values[k];
    return dense;
}

static void radius_agrees_with_lapack(struct random *random) {
    for (size_t seed = 1; seed <= 150; seed++) {
        struct reservoir_design design = esn_preset(ESN_CASES).design;
        design.seed = seed;
        design.nodes = 1 + random_below(random, seed % 5 ? 30 : 200);
        design.degree = random_between(random, 0.5, 5);
        struct reservoir reservoir;
        CHECK(reservoir_create(&design, &reservoir) == STATUS_OK);
        double *dense = dense_links(&reservoir.links);
        double real[200];
        double imaginary[200];
        double work[2000];
        const int size = (int)design.nodes;
        const int room = 2000;
        int failed;
        LAPACK_dgeev("N", "N", &size, dense, &size, real, imaginary, work, &size, work, &size, work,
                     &room, &failed);
        double radius = 0;
        for (int i = 0; i < size; i++)
            radius = fmax(radius, hypot(real[i], imaginary[i]));
        CHECK_NEAR(radius, reservoir.acyclic ? 0 : 0.7, 1e-7);
        free(dense);
        reservoir_free(&reservoir);
    }
}

enum { NODES = 30, ROWS = 80 };

static void plain_step(const struct reservoir *reservoir, double input, double *state) {
    double *dense = dense_links(&reservoir->links);
    double next[NODES];
    for (size_t i = 0; i < NODES; i++)
        next[i] = tanh(cblas_ddot(NODES, dense + i * NODES, 1, state, 1) +
                       reservoir->input_weights[i] * input + reservoir->biases[i]);
    for (size_t i = 0; i < NODES; i++)
        state[i] += reservoir->design.leak * (next[i] - state[i]);
    free(dense);
}

/* The thesis's recursive least squares, started so that it ends at the same penalty. */
static void plain_forecast(const struct reservoir *reservoir, const struct esn_settings *settings,
                           const double *last, double forecast[3]) {
    double state[NODES] = {0};
    double readout[NODES] = {0};
    double inverse[NODES][NODES] = {{0}};
    for (size_t i = 0; i < NODES; i++)
        inverse[i][i] = pow(settings->forget, (double)settings->train) / settings->ridge;
    for (const double *u = last - settings->washout - settings->train; u <= last; u++) {
        if (u > last - settings->train) {
            double gain[NODES];
            cblas_dgemv(CblasRowMajor, CblasNoTrans, NODES, NODES, 1, *inverse, NODES, state, 1, 0,
                        gain, 1);
            const double size = settings->forget + cblas_ddot(NODES, gain, 1, state, 1);
            const double miss = *u - cblas_ddot(NODES, readout, 1, state, 1);
            cblas_daxpy(NODES, miss / size, gain, 1, readout, 1);
            cblas_dger(CblasRowMajor, NODES, NODES, -1 / size, gain, 1, gain, 1, *inverse, NODES);
            cblas_dscal(NODES * NODES, 1 / settings->forget, *inverse, 1);
        }
        plain_step(reservoir, *u, state);
    }
    for (size_t step = 0; step < 3; step++) {
        forecast[step] = cblas_ddot(NODES, readout, 1, state, 1);
        plain_step(reservoir, forecast[step], state);
    }
}

static void esn_agrees_with_recursive_least_squares(struct random *random, size_t train,
                                                    double leak) {
    struct esn_settings settings = esn_preset(ESN_CASES);
    settings.design.nodes = NODES;
    settings.design.leak = leak;
    settings.train = train;
    struct reservoir reservoir;
    CHECK(reservoir_create(&settings.design, &reservoir) == STATUS_OK);
    double values[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        values[i] = 0.1 * sin((double)i) + 0.03 * random_normal(random);
    struct esn_history histories[5];
    struct esn_model models[5];
    for (size_t i = 0; i < 5; i++) {
        histories[i] = (struct esn_history){values, ROWS - i};
        CHECK(esn_model_create(&settings.design, &models[i]) == STATUS_OK);
    }
    double together[5][3];
    CHECK(esn_train(&reservoir, &settings, histories, 5, models) == STATUS_OK);
    CHECK(esn_predict(&reservoir, models, 5, 3, *together) == STATUS_OK);
    for (size_t i = 0; i < 5; i++) {
        double alone[3];
        double plain[3];
        CHECK(esn_train(&reservoir, &settings, histories + i, 1, models + i) == STATUS_OK);
        CHECK(esn_predict(&reservoir, models + i, 1, 3, alone) == STATUS_OK);
        plain_forecast(&reservoir, &settings, values + ROWS - 1 - i, plain);
        for (size_t step = 0; step < 3; step++) {
            CHECK(alone[step] == together[i][step]);
            CHECK_NEAR(alone[step], plain[step], 1e-10);
        }
        esn_model_free(&models[i]);
    }
    reservoir_free(&reservoir);
}

enum { LONG = 700, BASIS = 200, ORIGINS = 7 };
static const size_t lengths[ORIGINS] = {200, 201, 327, 328, 329, 650, 700};

struct refit {
    const struct reservoir *reservoir;
    const struct esn_settings *settings;
    const double *values;
    size_t visits;
};

static void compare_with_refit(void *context, size_t index, const struct esn_model *model) {
    struct refit *refit = context;
    struct esn_model plain;
    CHECK(esn_model_create(&refit->settings->design, &plain) == STATUS_OK);
    const struct esn_history history = {refit->values, lengths[index]};
    CHECK(esn_train(refit->reservoir, refit->settings, &history, 1, &plain) == STATUS_OK);
    CHECK(index == refit->visits++ && model->train == plain.train);
    for (size_t i = 0; i < (size_t)2 * NODES; i++)
        CHECK_NEAR(model->readout[i], plain.readout[i], 1e-8);
    for (size_t i = 0; i < NODES; i++)
        CHECK(model->state[i] == plain.state[i]);
    for (size_t k = 0; k < 3; k++)
        CHECK(model->low[k] == plain.low[k] && model->high[k] == plain.high[k]);
    esn_model_free(&plain);
}

/* Two variables and a driver, with origins at the edges of blocks and one block skipped. */
static void a_path_agrees_with_refits(struct random *random) {
    struct esn_settings settings = esn_preset(ESN_GENERAL);
    settings.design.nodes = NODES;
    settings.design.inputs = 3;
    settings.drivers = 1;
    settings.washout = 20;
    settings.ridge = 0.01;
    settings.standardize = false;
    struct reservoir reservoir;
    CHECK(reservoir_create(&settings.design, &reservoir) == STATUS_OK);
    double values[3 * LONG];
    for (size_t i = 0; i < (size_t)3 * LONG; i++)
        values[i] = sin(0.1 * (double)i) + 0.3 * random_normal(random);
    struct refit refit = {&reservoir, &settings, values, 0};
    CHECK(esn_path_applies(&settings, BASIS));
    CHECK(esn_path_train(&reservoir, &settings, values, BASIS, lengths, ORIGINS, compare_with_refit,
                         &refit) == STATUS_OK);
    CHECK(refit.visits == ORIGINS);
    reservoir_free(&reservoir);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    radius_agrees_with_lapack(&random);
    esn_agrees_with_recursive_least_squares(&random, 21, 1);
    esn_agrees_with_recursive_least_squares(&random, 60, 0.4);
    a_path_agrees_with_refits(&random);
}
