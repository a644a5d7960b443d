#include "forecast/esn.h"

#include "num/ridge.h"
#include "num/simd.h"
#include "num/standardize.h"

#include <stdlib.h>

/* Longer fits go one at a time, because each holds a large system. */
enum { LONGEST_SHARED_FIT = 128, LONGEST_WASHOUT = 100, FEWEST_SAMPLES = 10 };

struct esn_settings esn_preset(enum esn_preset preset) {
    struct esn_settings settings = {.design = {.nodes = 500,
                                               .inputs = 1,
                                               .degree = 3,
                                               .radius = 0.7,
                                               .input_scale = 5.75,
                                               .bias = 0.1,
                                               .leak = 1,
                                               .seed = 1,
                                               .scale = NAN},
                                    .washout = 10,
                                    .train = 21,
                                    .forget = 0.96,
                                    .ridge = 1};
    if (preset == ESN_GENERAL) {
        settings.design.input_scale = 0.5;
        settings.design.bias = 1;
        settings.washout = ESN_ADAPTED;
        settings.train = ESN_ALL;
        settings.forget = 1;
        settings.ridge = NAN;
        settings.standardize = true;
    }
    return settings;
}

size_t esn_rows_needed(const struct esn_settings *settings) {
    const size_t train = settings->train == ESN_ALL ? FEWEST_SAMPLES : settings->train;
    const size_t adapted = train / 3 < LONGEST_WASHOUT ? train / 3 : LONGEST_WASHOUT;
    return (settings->washout == ESN_ADAPTED ? adapted : settings->washout) + train + 1;
}

bool esn_shares_lanes(const struct esn_settings *settings) {
    return settings->train != ESN_ALL && settings->train <= LONGEST_SHARED_FIT;
}

size_t esn_model_size(const struct reservoir_design *design) {
    return (design->inputs + 1) * design->nodes + 2 * design->inputs;
}

struct esn_model esn_model_view(const struct reservoir_design *design, double *numbers) {
    return (struct esn_model){.center = numbers,
                              .spread = numbers + design->inputs,
                              .readout = numbers + 2 * design->inputs,
                              .state = numbers + (2 + design->nodes) * design->inputs};
}

enum status esn_model_create(const struct reservoir_design *design, struct esn_model *model) {
    double *numbers = malloc(esn_model_size(design) * sizeof *numbers);
    *model = numbers ? esn_model_view(design, numbers) : (struct esn_model){0};
    return numbers ? STATUS_OK : STATUS_NO_MEMORY;
}

void esn_model_free(struct esn_model *model) {
    free(model->center);
}

/* Settles the model's steps and scaling, and returns the first row that it sees. */
static const double *frame(const struct esn_settings *settings, size_t inputs,
                           const struct esn_history *history, struct esn_model *model) {
    const size_t steps = history->length - 1;
    model->washout = settings->washout;
    if (settings->washout == ESN_ADAPTED) {
        const size_t spare = settings->train == ESN_ALL ? steps / 4 : steps - settings->train;
        model->washout = spare < LONGEST_WASHOUT ? spare : LONGEST_WASHOUT;
    }
    model->train = settings->train == ESN_ALL ? steps - model->washout : settings->train;
    model->ridge = settings->ridge;
    const size_t rows = model->washout + model->train + 1;
    const double *first = history->values + (history->length - rows) * inputs;
    for (size_t k = 0; k < inputs; k++) {
        const struct scaling scaling = settings->standardize
                                           ? standardize_measure(first + k, rows, inputs)
                                           : (struct scaling){.spread = 1};
        model->center[k] = scaling.center;
        model->spread[k] = scaling.spread;
    }
    return first;
}

/* Drives the lanes through their rows, which must be equally many, and collects the samples. */
static void drive(struct reservoir_run *run, double forget, const double *const *rows,
                  const struct esn_model *models, struct ridge *const *ridges, size_t count,
                  double *target) {
    const size_t inputs = run->reservoir->design.inputs;
    const size_t last = models->washout + models->train;
    for (size_t step = 0; step <= last; step++) {
        const double weight = pow(forget, (double)(last - step));
        for (size_t lane = 0; lane < count; lane++) {
            const struct esn_model *model = &models[lane];
            for (size_t k = 0; k < inputs; k++) {
                target[k] = (rows[lane][step * inputs + k] - model->center[k]) / model->spread[k];
                run->input[k * run->lanes + lane] = target[k];
            }
            if (step > model->washout)
                ridge_add(ridges[lane], run->state + lane, run->lanes, target, weight);
        }
        reservoir_step(run);
    }
}

static enum status train_lanes(const struct reservoir *reservoir, double forget,
                               const double *const *rows, size_t count, struct esn_model *models) {
    const struct reservoir_design *design = &reservoir->design;
    struct reservoir_run run;
    enum status status = reservoir_run_create(reservoir, count > 1 ? RESERVOIR_LANES : 1, &run);
    struct ridge *ridges[RESERVOIR_LANES] = {0};
    double *target = malloc(design->inputs * sizeof *target);
    for (size_t lane = 0; lane < count; lane++) {
        ridges[lane] = ridge_create(design->nodes, design->inputs, models->train);
        if (!ridges[lane] || !target)
            status = STATUS_NO_MEMORY;
    }
    if (status == STATUS_OK)
        drive(&run, forget, rows, models, ridges, count, target);
    for (size_t lane = 0; lane < count; lane++) {
        struct esn_model *model = &models[lane];
        for (size_t node = 0; node < design->nodes && status == STATUS_OK; node++)
            model->state[node] = run.state[node * run.lanes + lane];
        if (status == STATUS_OK)
            status = isnan(model->ridge)
                         ? ridge_solve_best(ridges[lane], &model->ridge, model->readout)
                         : ridge_solve(ridges[lane], model->ridge, model->readout);
        ridge_free(ridges[lane]);
    }
    free(target);
    reservoir_run_free(&run);
    return status;
}

enum status esn_train(const struct reservoir *reservoir, const struct esn_settings *settings,
                      const struct esn_history *histories, size_t count, struct esn_model *models) {
    const double *rows[RESERVOIR_LANES];
    bool alike = esn_shares_lanes(settings);
    for (size_t i = 0; i < count; i++) {
        rows[i] = frame(settings, reservoir->design.inputs, &histories[i], &models[i]);
        alike = alike && models[i].washout == models->washout;
    }
    const size_t together = alike ? count : 1;
    enum status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i += together)
        status = train_lanes(reservoir, settings->forget, rows + i, together, models + i);
    return status;
}

enum status esn_predict(const struct reservoir *reservoir, const struct esn_model *models,
                        size_t count, size_t horizon, double *forecasts) {
    return esn_predict_after(reservoir, models, count, &(struct esn_history){0}, horizon,
                             forecasts);
}

enum status esn_predict_after(const struct reservoir *reservoir, const struct esn_model *models,
                              size_t count, const struct esn_history *lead, size_t horizon,
                              double *forecasts) {
    const size_t nodes = reservoir->design.nodes;
    const size_t inputs = reservoir->design.inputs;
    struct reservoir_run run;
    const enum status status =
        reservoir_run_create(reservoir, count > 1 ? RESERVOIR_LANES : 1, &run);
    for (size_t lane = 0; lane < count && status == STATUS_OK; lane++)
        for (size_t node = 0; node < nodes; node++)
            run.state[node * run.lanes + lane] = models[lane].state[node];
    for (size_t step = 0; step < lead->length && status == STATUS_OK; step++) {
        for (size_t lane = 0; lane < count; lane++)
            for (size_t k = 0; k < inputs; k++)
                run.input[k * run.lanes + lane] =
                    (lead->values[step * inputs + k] - models[lane].center[k]) /
                    models[lane].spread[k];
        reservoir_step(&run);
    }
    for (size_t step = 0; step < horizon && status == STATUS_OK; step++) {
        if (step > 0)
            reservoir_step(&run);
        for (size_t lane = 0; lane < count; lane++)
            for (size_t k = 0; k < inputs; k++) {
                const struct esn_model *model = &models[lane];
                const double output = reservoir_read_out(model->readout + k * nodes,
                                                         run.state + lane, nodes, run.lanes);
                const double value = model->center[k] + model->spread[k] * output;
                run.input[k * run.lanes + lane] = output;
                forecasts[(lane * horizon + step) * inputs + k] = isfinite(value) ? value : NAN;
            }
    }
    reservoir_run_free(&run);
    return status;
}
