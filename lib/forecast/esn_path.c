#include "forecast/esn_path.h"

#include "num/blas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool esn_path_applies(const struct esn_settings *settings, size_t basis) {
    const size_t washout = settings->washout == ESN_ADAPTED ? basis / 4 : settings->washout;
    return settings->train == ESN_ALL && settings->forget == 1 &&
           basis > washout + settings->design.nodes;
}

struct path {
    const struct esn_settings *settings;
    const double *values;
    size_t nodes, inputs, width; /* the last of a sample */
    struct reservoir_run run;
    struct ridge *ridge;
    struct esn_model model;
    double *samples; /* RIDGE_AHEAD of them */
    double *changes; /* what ridge_look_ahead makes of them */
    double *least, *most;
    size_t bounded; /* the rows that those cover */
};

/* Feeds rows to the reservoir, and keeps their samples. */
static void take_rows(struct path *path, size_t first, size_t count) {
    memset(path->samples, 0, RIDGE_AHEAD * path->width * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double *sample = path->samples + i * path->width;
        esn_scale_row(&path->model, path->inputs, path->values + (first + i) * path->inputs,
                      path->run.input);
        memcpy(sample, path->run.state, path->nodes * sizeof *sample);
        memcpy(sample + path->nodes, path->run.input, (path->width - path->nodes) * sizeof *sample);
        reservoir_step(&path->run);
    }
}

static void add_samples(const struct path *path, size_t first, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (first + i > path->model.washout)
            ridge_add(path->ridge, path->samples + i * path->width, 1,
                      path->samples + i * path->width + path->nodes, 1);
}

/* Gives the model the state and the bounds of `length` rows. */
static void finish_model(struct path *path, const double *state, size_t length) {
    for (; path->bounded < length; path->bounded++)
        for (size_t k = 0; k < path->inputs; k++) {
            const double value = path->values[path->bounded * path->inputs + k];
            path->least[k] = path->bounded ? fmin(path->least[k], value) : value;
            path->most[k] = path->bounded ? fmax(path->most[k], value) : value;
        }
    esn_bound(path->settings, path->least, path->most, path->values + (length - 1) * path->inputs,
              &path->model);
    memcpy(path->model.state, state, path->nodes * sizeof *state);
    path->model.train = length - 1 - path->model.washout;
}

/* Blocks start at fixed rows, so that the last bits do not depend on the origins. */
static enum status follow(struct path *path, size_t basis, const size_t *lengths, size_t count,
                          esn_visitor *visit, void *context) {
    for (size_t first = 0; first < basis; first += RIDGE_AHEAD) {
        const size_t rows = basis - first < RIDGE_AHEAD ? basis - first : RIDGE_AHEAD;
        take_rows(path, first, rows);
        add_samples(path, first, rows);
    }
    enum status status = STATUS_OK;
    for (size_t first = basis, next = 0; next < count; first += RIDGE_AHEAD) {
        const size_t rows =
            lengths[count - 1] - first < RIDGE_AHEAD ? lengths[count - 1] - first : RIDGE_AHEAD;
        ridge_settle(path->ridge);
        take_rows(path, first, rows);
        if (lengths[next] < first + RIDGE_AHEAD)
            status = esn_solve(path->settings, path->ridge, &path->model);
        if (lengths[next] < first + RIDGE_AHEAD && rows > 0 && status == STATUS_OK) {
            memcpy(path->changes, path->samples, RIDGE_AHEAD * path->width * sizeof(double));
            status = ridge_look_ahead(path->ridge, path->changes);
        }
        if (status != STATUS_OK)
            break;
        for (size_t i = 0; next < count && lengths[next] < first + RIDGE_AHEAD; next++) {
            for (; first + i < lengths[next]; i++) {
                const double *change = path->changes + i * path->width;
                cblas_dger(CblasRowMajor, (int)(path->width - path->nodes), (int)path->nodes, 1,
                           change + path->nodes, 1, change, 1, path->model.readout,
                           (int)path->nodes);
            }
            finish_model(path, i < rows ? path->samples + i * path->width : path->run.state,
                         lengths[next]);
            visit(context, next, &path->model);
        }
        add_samples(path, first, rows);
    }
    return status;
}

enum status esn_path_train(const struct reservoir *reservoir, const struct esn_settings *settings,
                           const double *values, size_t basis, const size_t *lengths, size_t count,
                           esn_visitor *visit, void *context) {
    const struct reservoir_design *design = &reservoir->design;
    const size_t outputs = design->inputs - settings->drivers;
    struct path path = {settings,
                        values,
                        design->nodes,
                        design->inputs,
                        design->nodes + outputs,
                        .ridge = ridge_create(design->nodes, outputs, basis)};
    const size_t block = RIDGE_AHEAD * path.width;
    path.samples = malloc(2 * (block + path.inputs) * sizeof(double));
    enum status status = reservoir_run_create(reservoir, 1, &path.run);
    if (status == STATUS_OK)
        status =
            path.ridge && path.samples ? esn_model_create(design, &path.model) : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        path.changes = path.samples + block;
        path.least = path.changes + block;
        path.most = path.least + path.inputs;
        esn_frame(settings, &(struct esn_history){values, basis}, &path.model);
        status = follow(&path, basis, lengths, count, visit, context);
    }
    esn_model_free(&path.model);
    reservoir_run_free(&path.run);
    ridge_free(path.ridge);
    free(path.samples);
    return status;
}
