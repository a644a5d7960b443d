/* Private to the forecaster: values as its network sees them. */
#pragma once

#include "epidemic/forecaster.h"

#include <math.h>

static inline const double *row_at(const struct sequence *sequence, size_t row) {
    return sequence->rows + row * sequence->width;
}

static inline double population_of(const struct forecaster *model, const double *row) {
    double total = 0;
    for (size_t k = 0; k < model->gru.shape.inputs; k++)
        if (model->inputs[k].kind == SCALE_SHARE || model->inputs[k].kind == SCALE_ROOT)
            total += row[k];
    return total > 0 ? total : 1;
}

/* On the scale on which changes are forecast. */
static inline double level_of(enum scale_kind kind, double value, double population) {
    if (kind >= SCALE_SHARE)
        return value / population;
    return kind == SCALE_COUNT ? log1p(fmax(value, 0)) : kind == SCALE_LOG ? log(value) : value;
}

static inline double input_of(enum scale_kind kind, double value, double population) {
    const double level = level_of(kind, value, population);
    return kind >= SCALE_ROOT ? sqrt(fmax(level, 0)) : level;
}

/* The bound keeps a wild value within single precision. */
static inline float standard(const struct scale *scale, double value, double population) {
    const double score = (input_of(scale->kind, value, population) - scale->center) / scale->spread;
    return (float)(score > 1e6 ? 1e6 : score < -1e6 ? -1e6 : score);
}

static inline void encode_rows(const struct forecaster *model, const struct sequence *sequence,
                               size_t first, size_t count, float *rows) {
    for (size_t row = first; row < first + count; row++) {
        const double population = population_of(model, row_at(sequence, row));
        for (size_t k = 0; k < model->gru.shape.inputs; k++)
            *rows++ = standard(&model->inputs[k], row_at(sequence, row)[k], population);
    }
}

static inline void encode_features(const struct forecaster *model, const double *features,
                                   float *statics) {
    for (size_t k = 0; k < model->gru.shape.statics; k++) {
        const struct scale *scale = &model->statics[k];
        statics[k] = isnan(features[k])
                         ? 0
                         : standard(scale, fmin(fmax(features[k], scale->low), scale->high), 1);
    }
}
