/* Echo state networks: a reservoir with a linear readout, u(t+1) = Wout r(t+1) (Alexander 2021,
 * equations 4.8 to 4.10). */
#pragma once

#include "forecast/reservoir.h"

enum esn_preset { ESN_CASES, ESN_GENERAL };

#define ESN_ALL 0            /* as `train`: the whole history */
#define ESN_ADAPTED SIZE_MAX /* as `washout`: a quarter of the history, at most 100 steps */

struct esn_settings {
    struct reservoir_design design;
    size_t washout, train; /* steps */
    double forget;         /* a sample's weight is forget^age */
    double ridge;          /* NaN lets the data choose */
    bool standardize;      /* by the mean and deviation of the rows that the model sees */
};

/* ESN_CASES is table 4.1 of the thesis. ESN_GENERAL suits a series of any scale. */
struct esn_settings esn_preset(enum esn_preset preset);

/* The fewest rows, the origin included, that training needs. */
size_t esn_rows_needed(const struct esn_settings *settings);

/* Whether models gain from being trained RESERVOIR_LANES at a time. */
bool esn_shares_lanes(const struct esn_settings *settings);

struct esn_model {
    size_t washout, train;
    double ridge;
    double *center, *spread; /* the reservoir sees (value - center) / spread */
    double *readout;         /* a row of nodes per variable */
    double *state;           /* after the origin's values went in */
};

/* A model's center, spread, readout and state lie in a row of this many numbers. */
size_t esn_model_size(const struct reservoir_design *design);

/* The model whose numbers these are. It does not own them. */
struct esn_model esn_model_view(const struct reservoir_design *design, double *numbers);

/* Gives a model room for this reservoir. */
enum status esn_model_create(const struct reservoir_design *design, struct esn_model *model);
void esn_model_free(struct esn_model *model);

/* Rows of values without gaps, of which the last is the origin. */
struct esn_history {
    const double *values;
    size_t length;
};

/* Trains a model on each of up to RESERVOIR_LANES histories, from the zero state. */
enum status esn_train(const struct reservoir *reservoir, const struct esn_settings *settings,
                      const struct esn_history *histories, size_t count, struct esn_model *models);

/* Runs up to RESERVOIR_LANES models closed-loop. `forecasts` gets `horizon` rows for each in turn,
 * with NaN for what is not finite. */
enum status esn_predict(const struct reservoir *reservoir, const struct esn_model *models,
                        size_t count, size_t horizon, double *forecasts);

/* The same after driving each model with the rows of `lead`. */
enum status esn_predict_after(const struct reservoir *reservoir, const struct esn_model *models,
                              size_t count, const struct esn_history *lead, size_t horizon,
                              double *forecasts);
