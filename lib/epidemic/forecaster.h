/* A GRU as a forecaster of series: how rows and static features become its inputs, and how its
 * outputs, the changes from the origin, become values again. */
#pragma once

#include "learn/gru_train.h"

#include <stdbool.h>

/* How far data may lie beyond those of training and still count as like them: a share by this
 * factor on its odds, and anything else by one spread. The more values a feature had, the better
 * they show its true ends, so past FORECASTER_FEW_VALUES its margin shrinks in proportion. */
#define FORECASTER_ODDS_MARGIN 1.25
#define FORECASTER_FEW_VALUES 40.0

/* The population is the sum of a row's SCALE_SHARE and SCALE_ROOT columns. Roots, which spread out
 * the small counts of an early outbreak, are taken for inputs only. */
enum scale_kind {
    SCALE_PLAIN,
    SCALE_LOG,       /* of a positive feature */
    SCALE_COUNT,     /* log(1 + x) */
    SCALE_SHARE,     /* of the population */
    SCALE_ROOT,      /* the root of that share */
    SCALE_FLOW_ROOT, /* the same for what is no part of the population */
    SCALE_KINDS
};

/* The network sees (the scaled value - center) / spread. */
struct scale {
    enum scale_kind kind;
    double center, spread;
    double low, high;  /* the unscaled values of the training data lay between these */
    double high_share; /* and their shares of the population, if the kind has them, below this */
    double margin;     /* beyond low and high, in spreads */
};

struct forecaster {
    struct gru gru;
    size_t horizon;
    size_t targets; /* the first so many inputs are forecast */
    struct scale *inputs, *statics;
    double *changes; /* per target, the change that an output of 1 stands for */
    float *parameters;
};

/* One series. Its rows have no gaps, and start with the inputs; its features may be NaN. */
struct sequence {
    size_t length, width;
    const double *rows;
    const double *features;
    size_t held_out; /* the row from which on it serves validation rather than training */
    bool has_ended;  /* it is known to stay as in its last row, with no more flow */
};

/* Room for a model. `shape.outputs` is set here. */
enum status forecaster_create(struct gru_shape shape, size_t targets, size_t horizon,
                              struct forecaster *model);

/* How many windows of a sequence serve training, and how many validation. */
void forecaster_count_windows(const struct forecaster *model, const struct sequence *sequence,
                              size_t *training, size_t *held_out);

/* Learns the scales and the parameters, from at least one window. The caller sets the inputs'
 * kinds. The outcome's loss is relative to that of repeating the last value. */
enum status forecaster_train(struct forecaster *model, const struct sequence *sequences,
                             size_t count, const struct gru_recipe *recipe, struct random *random,
                             struct gru_outcome *outcome);

/* The rows that a forecast reads, up to and with its origin `row`. */
struct window {
    const struct sequence *sequence;
    size_t row;
};

/* Writes `horizon` rows of `targets` for each. A feature outside its range counts as the nearest
 * end, and a missing one as the mean. A target that was never negative is not forecast so. */
enum status forecaster_predict(const struct forecaster *model, const struct window *windows,
                               size_t count, double *values);

/* The first input, or else feature (counted on from the inputs), in which a window is unlike all of
 * training, so that its forecast cannot be trusted. SIZE_MAX if there is none. */
size_t forecaster_find_novelty(const struct forecaster *model, struct window window);
