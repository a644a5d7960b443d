#include "forecast/esn_tune.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ladder {
    size_t count, start;
    double rungs[6];
};

static const struct ladder input_scales = {5, 3, {0.04, 0.1, 0.25, 0.6, 1.5}};
static const struct ladder leaks = {5, 3, {0.06, 0.12, 0.25, 0.5, 1}};
static const struct ladder radii = {3, 1, {0.4, 0.7, 0.95}};
static const struct ladder ridges = {6, 0, {1e-9, 1e-7, 1e-5, 1e-3, 0.1, 10}};

size_t esn_basis(const struct esn_settings *settings, size_t length) {
    static const size_t leading[] = {100, 120, 150, 200, 250, 300, 400, 500, 600, 800};
    if (!settings->standardize || length < ESN_FEWEST_TUNED_ROWS ||
        (settings->train != ESN_ALL && settings->train < ESN_FEWEST_TUNED_ROWS))
        return 0;
    size_t unit = 1;
    while (length / unit >= 1000)
        unit *= 10;
    size_t i = sizeof leading / sizeof *leading - 1;
    while (leading[i] * unit > length)
        i--;
    return leading[i] * unit;
}

struct search {
    struct esn_history rows;
    size_t fitted, horizon, starts[RESERVOIR_LANES];
    struct esn_model model; /* the lanes share all of it but the state */
    struct ridge *ridge;
    double *states; /* before each held-out row */
    double *futures, *forecasts;
    struct esn_settings best;
    double best_score;
    double scale_per_radius;
    size_t best_ridge; /* its rung */
};

/* Collects the samples of the fit, and the held-out states. */
static enum status drive(struct search *search, const struct reservoir *reservoir) {
    const size_t nodes = reservoir->design.nodes;
    const size_t inputs = reservoir->design.inputs;
    struct reservoir_run run;
    const enum status status = reservoir_run_create(reservoir, 1, &run);
    ridge_reset(search->ridge);
    for (size_t row = 0; row < search->rows.length && status == STATUS_OK; row++) {
        esn_scale_row(&search->model, inputs, search->rows.values + row * inputs, run.input);
        if (row > search->model.washout && row < search->fitted)
            ridge_add(search->ridge, run.state, 1, run.input,
                      pow(search->best.forget, (double)(search->fitted - 1 - row)));
        if (row >= search->fitted)
            memcpy(search->states + (row - search->fitted) * nodes, run.state,
                   nodes * sizeof *run.state);
        reservoir_step(&run);
    }
    reservoir_run_free(&run);
    return status;
}

/* The root mean squared error one step ahead, over all the held-out rows. */
static double step_error(const struct search *search, const struct reservoir_design *design) {
    const struct esn_model *model = &search->model;
    const size_t outputs = design->inputs - model->drivers;
    const size_t count = search->rows.length - search->fitted;
    const double *rows = search->rows.values + search->fitted * design->inputs;
    double squares = 0;
    for (size_t row = 0; row < count; row++)
        for (size_t k = 0; k < outputs; k++)
            squares +=
                pow(reservoir_read_out(model->readout + k * design->nodes,
                                       search->states + row * design->nodes, design->nodes, 1) -
                        (rows[row * design->inputs + k] - model->center[k]) / model->spread[k],
                    2);
    return sqrt(squares / (double)(count * outputs));
}

static enum status run_free(const struct search *search, const struct reservoir *reservoir,
                            double *score) {
    const struct esn_model *model = &search->model;
    const size_t inputs = reservoir->design.inputs;
    const size_t outputs = inputs - model->drivers;
    struct esn_model lanes[RESERVOIR_LANES];
    for (size_t lane = 0; lane < RESERVOIR_LANES; lane++) {
        lanes[lane] = *model;
        lanes[lane].state =
            search->states + (search->starts[lane] - search->fitted) * reservoir->design.nodes;
        lanes[lane].future = search->futures + lane * search->horizon * model->drivers;
    }
    const enum status status =
        esn_predict(reservoir, lanes, RESERVOIR_LANES, search->horizon, search->forecasts);
    *score = ESN_STEP_WEIGHT * step_error(search, &reservoir->design);
    for (size_t i = 0; i < RESERVOIR_LANES * search->horizon && status == STATUS_OK; i++) {
        const double *truth = search->rows.values +
                              (search->starts[i / search->horizon] + i % search->horizon) * inputs;
        double squares = 1e-18; /* an exact forecast has a logarithm too */
        for (size_t k = 0; k < outputs; k++)
            squares += pow((search->forecasts[i * outputs + k] - truth[k]) / model->spread[k], 2);
        *score +=
            log(fmin(squares / (double)outputs, 1)) / (double)(RESERVOIR_LANES * search->horizon);
    }
    return status;
}

/* The first candidate tries every ridge, and later ones the best so far and its neighbours. */
static enum status try_candidate(struct search *search, struct esn_settings candidate) {
    const bool choose = candidate.tuned & ESN_TUNE_RIDGE;
    const bool first = isinf(search->best_score);
    const size_t low = first || search->best_ridge == 0 ? 0 : search->best_ridge - 1;
    const size_t end = !choose ? 1 : first ? ridges.count : search->best_ridge + 2;
    if (candidate.tuned & ESN_TUNE_RADIUS)
        candidate.design.scale = search->scale_per_radius * candidate.design.radius;
    struct reservoir reservoir;
    enum status status = reservoir_create(&candidate.design, &reservoir);
    if (status == STATUS_OK)
        status = drive(search, &reservoir);
    for (size_t rung = low; rung < end && rung < ridges.count && status == STATUS_OK; rung++) {
        candidate.ridge = choose ? ridges.rungs[rung] : candidate.ridge;
        double score = INFINITY;
        if (ridge_solve(search->ridge, candidate.ridge, search->model.readout) == STATUS_OK)
            status = run_free(search, &reservoir, &score);
        if (score < search->best_score) {
            search->best = candidate;
            search->best_score = score;
            search->best_ridge = rung;
        }
    }
    reservoir_free(&reservoir);
    return status;
}

/* Moves one setting of the best candidate up its ladder while that helps, or else down. */
static enum status walk(struct search *search, const struct ladder *ladder, double *setting) {
    enum status status = STATUS_OK;
    for (int way = 1; way >= -1 && *setting == ladder->rungs[ladder->start]; way -= 2) {
        bool better = true;
        for (size_t rung = ladder->start + (size_t)way;
             rung < ladder->count && better && status == STATUS_OK; rung += (size_t)way) {
            const double kept = *setting;
            *setting = ladder->rungs[rung];
            const struct esn_settings candidate = search->best;
            *setting = kept;
            status = try_candidate(search, candidate);
            better = *setting != kept;
        }
    }
    return status;
}

/* Spreads the starts over the held-out rows, and copies the drivers that follow each. */
static void place_starts(struct search *search, size_t inputs, size_t drivers) {
    const size_t room = search->rows.length - search->fitted - search->horizon;
    double *future = search->futures;
    for (size_t lane = 0; lane < RESERVOIR_LANES; lane++) {
        search->starts[lane] = search->fitted + room * lane / (RESERVOIR_LANES - 1);
        for (size_t step = 0; step < search->horizon; step++, future += drivers)
            memcpy(future,
                   search->rows.values + (search->starts[lane] + step + 1) * inputs - drivers,
                   drivers * sizeof *future);
    }
}

static enum status search_ladders(struct search *search) {
    struct esn_settings *best = &search->best;
    if (best->tuned & ESN_TUNE_INPUT_SCALE)
        best->design.input_scale = input_scales.rungs[input_scales.start];
    if (best->tuned & ESN_TUNE_LEAK)
        best->design.leak = leaks.rungs[leaks.start];
    if (best->tuned & ESN_TUNE_RADIUS) {
        search->scale_per_radius = best->design.scale / best->design.radius;
        best->design.radius = radii.rungs[radii.start];
    }
    enum status status = try_candidate(search, *best);
    if (status == STATUS_OK && (best->tuned & ESN_TUNE_INPUT_SCALE))
        status = walk(search, &input_scales, &best->design.input_scale);
    if (status == STATUS_OK && (best->tuned & ESN_TUNE_LEAK))
        status = walk(search, &leaks, &best->design.leak);
    if (status == STATUS_OK && (best->tuned & ESN_TUNE_RADIUS))
        status = walk(search, &radii, &best->design.radius);
    return status;
}

enum status esn_tune(struct esn_settings *settings, struct esn_history history) {
    if (!settings->tuned)
        return STATUS_OK;
    const struct reservoir_design *design = &settings->design;
    size_t rows = 5 * design->nodes > ESN_MOST_TUNED_ROWS ? 5 * design->nodes : ESN_MOST_TUNED_ROWS;
    rows = settings->train != ESN_ALL && settings->train < rows ? settings->train : rows;
    rows = history.length < rows ? history.length : rows;
    struct search search = {
        .rows = {history.values + (history.length - rows) * design->inputs, rows},
        .fitted = rows - rows / 5,
        .horizon = rows / 10 < ESN_FREE_STEPS ? rows / 10 : ESN_FREE_STEPS,
        .best = *settings,
        .best_score = INFINITY};
    const size_t forecast_size = RESERVOIR_LANES * search.horizon * design->inputs;
    search.ridge = ridge_create(design->nodes, design->inputs - settings->drivers, search.fitted);
    search.states = malloc((rows / 5 * design->nodes + 2 * forecast_size) * sizeof(double));
    enum status status =
        search.ridge && search.states ? esn_model_create(design, &search.model) : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        search.futures = search.states + rows / 5 * design->nodes;
        search.forecasts = search.futures + forecast_size;
        struct esn_settings whole = *settings;
        whole.train = ESN_ALL;
        whole.washout = settings->washout > rows / 2 ? ESN_ADAPTED : settings->washout;
        esn_frame(&whole, &search.rows, &search.model);
        place_starts(&search, design->inputs, settings->drivers);
        status = search_ladders(&search);
    }
    *settings = search.best;
    esn_model_free(&search.model);
    ridge_free(search.ridge);
    free(search.states);
    return status;
}
