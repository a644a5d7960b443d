#include "forecast/esn.h"

#include "num/simd.h"
#include "num/standardize.h"

#include <float.h>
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
        settings.standardize = settings.bounded = true;
        settings.tuned = ESN_TUNE_RIDGE | ESN_TUNE_LEAK | ESN_TUNE_INPUT_SCALE | ESN_TUNE_RADIUS;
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
    double *numbers = malloc((esn_model_size(design) + 2 * design->inputs) * sizeof *numbers);
    *model = (struct esn_model){0};
    if (!numbers)
        return STATUS_NO_MEMORY;
    *model = esn_model_view(design, numbers);
    model->low = numbers + esn_model_size(design);
    model->high = model->low + design->inputs;
    return STATUS_OK;
}

void esn_model_free(struct esn_model *model) {
    free(model->center);
}

void esn_bound(const struct esn_settings *settings, const double *least, const double *most,
               const double *last, struct esn_model *model) {
    for (size_t k = 0; k < settings->design.inputs; k++) {
        const bool driver = k + settings->drivers >= settings->design.inputs;
        const double margin = settings->bounded ? ESN_MARGIN * (most[k] - least[k]) : INFINITY;
        model->low[k] = driver ? last[k] : fmax(least[k] - margin, -DBL_MAX);
        model->high[k] = driver ? last[k] : fmin(most[k] + margin, DBL_MAX);
    }
}

const double *esn_frame(const struct esn_settings *settings, const struct esn_history *history,
                        struct esn_model *model) {
    const size_t inputs = settings->design.inputs;
    const size_t steps = history->length - 1;
    model->washout = settings->washout;
    if (settings->washout == ESN_ADAPTED) {
        const size_t spare = settings->train == ESN_ALL ? steps / 4 : steps - settings->train;
        model->washout = spare < LONGEST_WASHOUT ? spare : LONGEST_WASHOUT;
    }
    model->train = settings->train == ESN_ALL ? steps - model->washout : settings->train;
    model->ridge = settings->ridge;
    model->drivers = settings->drivers;
    const size_t rows = model->washout + model->train + 1;
    const double *first = history->values + (history->length - rows) * inputs;
    for (size_t k = 0; k < inputs; k++) {
        const struct scaling scaling = settings->standardize
                                           ? standardize_measure(first + k, rows, inputs)
                                           : (struct scaling){.spread = 1};
        model->center[k] = scaling.center;
        model->spread[k] = scaling.spread;
        model->low[k] = model->high[k] = first[k];
        for (size_t row = 1; row < rows && settings->bounded; row++) {
            model->low[k] = fmin(model->low[k], first[row * inputs + k]);
            model->high[k] = fmax(model->high[k], first[row * inputs + k]);
        }
    }
    esn_bound(settings, model->low, model->high, first + (rows - 1) * inputs, model);
    return first;
}

void esn_scale_row(const struct esn_model *model, size_t inputs, const double *row,
                   double *scaled) {
    for (size_t k = 0; k < inputs; k++)
        scaled[k] = (row[k] - model->center[k]) / model->spread[k];
}

enum status esn_solve(const struct esn_settings *settings, struct ridge *ridge,
                      struct esn_model *model) {
    model->ridge = settings->ridge;
    if (isnan(model->ridge))
        return ridge_solve_best(ridge, &model->ridge, model->readout);
    enum status status = ridge_solve(ridge, model->ridge, model->readout);
    while (status == STATUS_SINGULAR && (settings->tuned & ESN_TUNE_RIDGE) && model->ridge < 1) {
        model->ridge *= 10;
        status = ridge_solve(ridge, model->ridge, model->readout);
    }
    return status;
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
            esn_scale_row(model, inputs, rows[lane] + step * inputs, target);
            for (size_t k = 0; k < inputs; k++)
                run->input[k * run->lanes + lane] = target[k];
            if (step > model->washout)
                ridge_add(ridges[lane], run->state + lane, run->lanes, target, weight);
        }
        reservoir_step(run);
    }
}

static enum status train_lanes(const struct reservoir *reservoir,
                               const struct esn_settings *settings, const double *const *rows,
                               size_t count, struct esn_model *models) {
    const struct reservoir_design *design = &reservoir->design;
    struct reservoir_run run;
    enum status status = reservoir_run_create(reservoir, count > 1 ? RESERVOIR_LANES : 1, &run);
    struct ridge *ridges[RESERVOIR_LANES] = {0};
    double *target = malloc(design->inputs * sizeof *target);
    for (size_t lane = 0; lane < count; lane++) {
        ridges[lane] =
            ridge_create(design->nodes, design->inputs - settings->drivers, models->train);
        if (!ridges[lane] || !target)
            status = STATUS_NO_MEMORY;
    }
    if (status == STATUS_OK)
        drive(&run, settings->forget, rows, models, ridges, count, target);
    for (size_t lane = 0; lane < count; lane++) {
        struct esn_model *model = &models[lane];
        for (size_t node = 0; node < design->nodes && status == STATUS_OK; node++)
            model->state[node] = run.state[node * run.lanes + lane];
        if (status == STATUS_OK)
            status = esn_solve(settings, ridges[lane], model);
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
        rows[i] = esn_frame(settings, &histories[i], &models[i]);
        alike = alike && models[i].washout == models->washout;
    }
    const size_t together = alike ? count : 1;
    enum status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i += together)
        status = train_lanes(reservoir, settings, rows + i, together, models + i);
    return status;
}

enum status esn_predict(const struct reservoir *reservoir, const struct esn_model *models,
                        size_t count, size_t horizon, double *forecasts) {
    return esn_predict_after(reservoir, models, count, &(struct esn_history){0}, horizon,
                             forecasts);
}

/* Writes a row of a lane's forecast, and makes it the next input beside that row's drivers. */
static void feed_back(const struct reservoir_run *run, size_t lane, const struct esn_model *model,
                      size_t step, double *row) {
    const size_t nodes = run->reservoir->design.nodes;
    const size_t outputs = run->reservoir->design.inputs - model->drivers;
    for (size_t k = 0; k < outputs; k++) {
        double output =
            reservoir_read_out(model->readout + k * nodes, run->state + lane, nodes, run->lanes);
        double value = model->center[k] + model->spread[k] * output;
        if (model->low && isfinite(value) && (value < model->low[k] || value > model->high[k])) {
            value = value < model->low[k] ? model->low[k] : model->high[k];
            output = (value - model->center[k]) / model->spread[k];
        }
        run->input[k * run->lanes + lane] = output;
        row[k] = isfinite(value) ? value : NAN;
    }
    for (size_t i = 0, k = outputs; i < model->drivers && model->low; i++, k++) {
        const double value =
            model->future ? model->future[step * model->drivers + i] : model->low[k];
        run->input[k * run->lanes + lane] = (value - model->center[k]) / model->spread[k];
    }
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
            feed_back(&run, lane, &models[lane], step,
                      forecasts + (lane * horizon + step) * (inputs - models->drivers));
    }
    reservoir_run_free(&run);
    return status;
}
