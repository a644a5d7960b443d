/* Echo state networks: a reservoir with a linear readout, u(t+1) = Wout r(t+1) (Alexander 2021,
 * equations 4.8 to 4.10). */
#pragma once

#include "forecast/reservoir.h"
#include "num/ridge.h"

enum esn_preset { ESN_CASES, ESN_GENERAL };

#define ESN_ALL 0            /* as `train`: the whole history */
#define ESN_ADAPTED SIZE_MAX /* as `washout`: a quarter of the history, at most 100 steps */

enum { ESN_TUNE_RIDGE = 1, ESN_TUNE_LEAK = 2, ESN_TUNE_INPUT_SCALE = 4, ESN_TUNE_RADIUS = 8 };

/* A forecast may leave the range of the training rows by this share of its width. */
static const double ESN_MARGIN = 0.5;

struct esn_settings {
    struct reservoir_design design;
    size_t washout, train; /* steps */
    double forget;         /* a sample's weight is forget^age */
    double ridge;          /* NaN takes the most probable */
    bool standardize;      /* by the mean and deviation of the rows that the model sees */
    bool bounded;          /* forecasts stay near the range of those rows */
    size_t drivers;        /* the last so many inputs are read, and not forecast */
    unsigned tuned;        /* what esn_tune may choose */
};

/* ESN_CASES is table 4.1 of the thesis. ESN_GENERAL suits a series of any scale. */
struct esn_settings esn_preset(enum esn_preset preset);

/* The fewest rows, the origin included, that training needs. */
size_t esn_rows_needed(const struct esn_settings *settings);

/* Whether models gain from being trained RESERVOIR_LANES at a time. */
bool esn_shares_lanes(const struct esn_settings *settings);

struct esn_model {
    size_t washout, train, drivers;
    double ridge;
    double *center, *spread; /* the reservoir sees (value - center) / spread */
    double *readout;         /* a row of nodes per variable that is forecast */
    double *state;           /* after the origin's values went in */
    /* Per variable, the bounds of a forecast; for a driver both are its last value. A view has
     * none. */
    double *low, *high;
    const double *future; /* NULL, or a row of drivers for each row of a forecast */
};

/* A model's center, spread, readout and state lie in a row of this many numbers. */
size_t esn_model_size(const struct reservoir_design *design);

/* The model whose numbers these are. It does not own them. */
struct esn_model esn_model_view(const struct reservoir_design *design, double *numbers);

/* Gives a model room for this reservoir, for esn_model_free. */
enum status esn_model_create(const struct reservoir_design *design, struct esn_model *model);
void esn_model_free(struct esn_model *model);

/* Rows of values without gaps, of which the last is the origin. */
struct esn_history {
    const double *values;
    size_t length;
};

/* The steps of a fit. The first settles the model's steps, scaling and bounds, and returns the
 * first row that it sees. */
const double *esn_frame(const struct esn_settings *settings, const struct esn_history *history,
                        struct esn_model *model);

/* Sets the bounds from each variable's extremes, and from the row at the origin. */
void esn_bound(const struct esn_settings *settings, const double *least, const double *most,
               const double *last, struct esn_model *model);

/* Writes a row as the reservoir sees it. */
void esn_scale_row(const struct esn_model *model, size_t inputs, const double *row, double *scaled);

/* Solves for the readout. A tuned penalty that leaves the system singular is raised. */
enum status esn_solve(const struct esn_settings *settings, struct ridge *ridge,
                      struct esn_model *model);

/* Trains a model on each of up to RESERVOIR_LANES histories, from the zero state. */
enum status esn_train(const struct reservoir *reservoir, const struct esn_settings *settings,
                      const struct esn_history *histories, size_t count, struct esn_model *models);

/* Runs up to RESERVOIR_LANES models closed-loop. `forecasts` gets `horizon` rows for each in turn,
 * without the drivers, and with NaN for what is not finite. A value beyond a bound is held at it.
 */
enum status esn_predict(const struct reservoir *reservoir, const struct esn_model *models,
                        size_t count, size_t horizon, double *forecasts);

/* The same after driving each model with the rows of `lead`. */
enum status esn_predict_after(const struct reservoir *reservoir, const struct esn_model *models,
                              size_t count, const struct esn_history *lead, size_t horizon,
                              double *forecasts);
