#include "epidemic/forecaster.h"

#include "num/blas.h"

#include <math.h>
#include <stdlib.h>

enum status forecaster_create(struct gru_shape shape, size_t targets, size_t horizon,
                              struct forecaster *model) {
    shape.outputs = targets * horizon;
    *model = (struct forecaster){.gru = gru_design(shape), .horizon = horizon, .targets = targets};
    model->inputs = calloc(shape.inputs + shape.statics, sizeof *model->inputs);
    model->changes = calloc(targets, sizeof *model->changes);
    model->parameters = calloc(model->gru.parameter_count, sizeof *model->parameters);
    if (!model->inputs || !model->changes || !model->parameters)
        return STATUS_NO_MEMORY;
    model->statics = model->inputs + shape.inputs;
    return STATUS_OK;
}

void forecaster_free(struct forecaster *model) {
    free(model->inputs);
    free(model->changes);
    free(model->parameters);
    *model = (struct forecaster){0};
}

static const double *row_at(const struct history *history, size_t row) {
    return history->rows + row * history->width;
}

static double population_of(const struct forecaster *model, const double *row) {
    double total = 0;
    for (size_t k = 0; k < model->gru.shape.inputs; k++)
        if (model->inputs[k].kind == SCALE_SHARE || model->inputs[k].kind == SCALE_ROOT)
            total += row[k];
    return total > 0 ? total : 1;
}

/* On the scale on which changes are forecast. */
static double level_of(enum scale_kind kind, double value, double population) {
    if (kind >= SCALE_SHARE)
        return value / population;
    return kind == SCALE_COUNT ? log1p(fmax(value, 0)) : kind == SCALE_LOG ? log(value) : value;
}

static double input_of(enum scale_kind kind, double value, double population) {
    const double level = level_of(kind, value, population);
    return kind >= SCALE_ROOT ? sqrt(fmax(level, 0)) : level;
}

/* The bound keeps a wild value within single precision. */
static float standard(const struct scale *scale, double value, double population) {
    const double score = (input_of(scale->kind, value, population) - scale->center) / scale->spread;
    return (float)(score > 1e6 ? 1e6 : score < -1e6 ? -1e6 : score);
}

static void encode_rows(const struct forecaster *model, const struct history *history, size_t first,
                        size_t count, float *rows) {
    for (size_t row = first; row < first + count; row++) {
        const double population = population_of(model, row_at(history, row));
        for (size_t k = 0; k < model->gru.shape.inputs; k++)
            *rows++ = standard(&model->inputs[k], row_at(history, row)[k], population);
    }
}

static void encode_features(const struct forecaster *model, const double *features,
                            float *statics) {
    for (size_t k = 0; k < model->gru.shape.statics; k++) {
        const struct scale *scale = &model->statics[k];
        statics[k] = isnan(features[k])
                         ? 0
                         : standard(scale, fmin(fmax(features[k], scale->low), scale->high), 1);
    }
}

/* Welford's running moments; `spread` holds the sum of squares until finish_scale. */
static void observe(struct scale *scale, size_t *seen, double value, double population) {
    const double input = input_of(scale->kind, value, population);
    const double surprise = input - scale->center;
    scale->low = *seen == 0 || value < scale->low ? value : scale->low;
    scale->high = *seen == 0 || value > scale->high ? value : scale->high;
    scale->center += surprise / (double)++*seen;
    scale->spread += surprise * (input - scale->center);
}

static void finish_scale(struct scale *scale, size_t seen) {
    const double spread = sqrt(scale->spread / (double)seen);
    scale->spread = spread > 1e-12 * fabs(scale->center) ? spread : 1;
}

static void learn_scales(struct forecaster *model, const struct history *histories, size_t count) {
    for (size_t k = 0; k < model->gru.shape.inputs; k++) {
        size_t seen = 0;
        for (const struct history *history = histories; history < histories + count; history++)
            for (size_t row = 0; row < history->held_out; row++)
                observe(&model->inputs[k], &seen, row_at(history, row)[k],
                        population_of(model, row_at(history, row)));
        finish_scale(&model->inputs[k], seen);
    }
    for (size_t k = 0; k < model->gru.shape.statics; k++) {
        struct scale *scale = &model->statics[k];
        size_t seen = 0;
        scale->kind = SCALE_LOG;
        for (size_t i = 0; i < count; i++)
            scale->kind = histories[i].features[k] <= 0 ? SCALE_PLAIN : scale->kind;
        for (size_t i = 0; i < count; i++)
            if (histories[i].held_out > 0 && !isnan(histories[i].features[k]))
                observe(scale, &seen, histories[i].features[k], 1);
        finish_scale(scale, seen);
        scale->kind = seen > 0 ? scale->kind : SCALE_PLAIN;
    }
}

enum use { UNUSED, TRAINING, HELD_OUT };

/* No row is a target of both kinds of window. Without those that pass the end of an outbreak, the
 * model would learn that none ever dies out. */
static enum use use_of(const struct forecaster *model, const struct history *history,
                       size_t origin) {
    const bool passes_end = origin + model->horizon >= history->length;
    if (origin + 1 < model->gru.shape.window || (passes_end && !history->has_ended))
        return UNUSED;
    return (passes_end ? history->length - 1 : origin + model->horizon) < history->held_out
               ? TRAINING
           : origin + 1 >= history->held_out ? HELD_OUT
                                             : UNUSED;
}

void forecaster_count_windows(const struct forecaster *model, const struct history *history,
                              size_t *training, size_t *held_out) {
    for (size_t origin = 0; origin < history->length; origin++) {
        *training += use_of(model, history, origin) == TRAINING;
        *held_out += use_of(model, history, origin) == HELD_OUT;
    }
}

static double change_of(const struct forecaster *model, const struct history *history,
                        size_t origin, size_t output) {
    const size_t k = output % model->targets;
    const enum scale_kind kind = model->inputs[k].kind;
    const double *now = row_at(history, origin);
    const size_t row = origin + 1 + output / model->targets;
    const double later = row < history->length     ? row_at(history, row)[k]
                         : kind == SCALE_FLOW_ROOT ? 0
                                                   : row_at(history, history->length - 1)[k];
    const double population = population_of(model, now);
    return level_of(kind, later, population) - level_of(kind, now[k], population);
}

static void learn_changes(struct forecaster *model, const struct history *histories, size_t count,
                          size_t windows) {
    for (const struct history *history = histories; history < histories + count; history++) {
        for (size_t origin = 0; origin < history->length; origin++) {
            const bool trains = use_of(model, history, origin) == TRAINING;
            for (size_t i = 0; trains && i < model->gru.shape.outputs; i++)
                model->changes[i % model->targets] += pow(change_of(model, history, origin, i), 2);
        }
    }
    for (size_t k = 0; k < model->targets; k++)
        model->changes[k] = sqrt(model->changes[k] / (double)(windows * model->horizon));
}

/* Appends a history's windows to `samples`, and returns the end of what it wrote to `numbers`. */
static float *cut_windows(const struct forecaster *model, const struct history *history,
                          struct gru_samples *samples, float *numbers) {
    const struct gru_shape *shape = &model->gru.shape;
    float *statics = numbers + history->length * shape->inputs;
    float *targets = statics + shape->statics;
    encode_rows(model, history, 0, history->length, numbers);
    encode_features(model, history->features, statics);
    for (size_t origin = 0; origin < history->length; origin++) {
        const enum use use = use_of(model, history, origin);
        if (use == UNUSED)
            continue;
        samples[use].items[samples[use].count++] = (struct gru_sample){
            numbers + (origin + 1 - shape->window) * shape->inputs, statics, targets};
        for (size_t i = 0; i < shape->outputs; i++) {
            const double unit = model->changes[i % model->targets];
            *targets++ = unit > 0 ? (float)(change_of(model, history, origin, i) / unit) : 0;
        }
    }
    return targets;
}

static double mean_square(struct gru_samples samples, size_t outputs) {
    double total = 0;
    for (size_t i = 0; i < samples.count; i++)
        for (size_t k = 0; k < outputs; k++)
            total += pow(samples.items[i].targets[k], 2);
    return total > 0 ? total / (double)(samples.count * outputs) : NAN;
}

enum status forecaster_train(struct forecaster *model, const struct history *histories,
                             size_t count, const struct gru_recipe *recipe, struct random *random,
                             struct gru_outcome *outcome) {
    const struct gru_shape *shape = &model->gru.shape;
    size_t training = 0;
    size_t held_out = 0;
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        forecaster_count_windows(model, &histories[i], &training, &held_out);
        size += histories[i].length * shape->inputs + shape->statics;
    }
    learn_scales(model, histories, count);
    learn_changes(model, histories, count, training);
    float *numbers = calloc(size + (training + held_out) * shape->outputs, sizeof *numbers);
    struct gru_sample *items = calloc(training + held_out + 1, sizeof *items);
    enum status status = STATUS_NO_MEMORY;
    if (numbers && items) {
        struct gru_samples samples[] = {
            [TRAINING] = {0, items}, [HELD_OUT] = {0, items + training}};
        float *next = numbers;
        for (size_t i = 0; i < count; i++)
            next = cut_windows(model, &histories[i], samples, next);
        status = gru_train(&model->gru, recipe, samples[TRAINING], samples[HELD_OUT], random,
                           model->parameters, outcome);
        outcome->loss /= mean_square(samples[HELD_OUT], shape->outputs);
    }
    free(numbers);
    free(items);
    return status;
}

static void decode(const struct forecaster *model, const double *now, const float *outputs,
                   double *values) {
    const double population = population_of(model, now);
    for (size_t i = 0; i < model->gru.shape.outputs; i++) {
        const size_t k = i % model->targets;
        const struct scale *scale = &model->inputs[k];
        const double level =
            level_of(scale->kind, now[k], population) + outputs[i] * model->changes[k];
        const double value = scale->kind >= SCALE_SHARE   ? fmin(level, 1) * population
                             : scale->kind == SCALE_COUNT ? expm1(level)
                                                          : level;
        values[i] = scale->low >= 0 && value < 0 ? 0 : value;
    }
}

/* BLAS rounds a row according to its place in a block and the block's size. So blocks are always
 * whole, and a forecast's place is set by its row, not by which others are asked for. */
enum status forecaster_predict(const struct forecaster *model, const struct history *history,
                               const uint32_t *origins, size_t count, double *values) {
    blas_prepare();
    const struct gru_shape *shape = &model->gru.shape;
    const size_t window = shape->window * shape->inputs;
    struct gru_work work;
    float *rows = calloc(GRU_BLOCK * window + shape->statics, sizeof *rows);
    const enum status status = rows ? gru_work_create(&model->gru, &work) : STATUS_NO_MEMORY;
    if (status != STATUS_OK) {
        free(rows);
        return status;
    }
    struct gru_sample samples[GRU_BLOCK];
    encode_features(model, history->features, rows + GRU_BLOCK * window);
    for (size_t place = 0; place < GRU_BLOCK; place++)
        samples[place] =
            (struct gru_sample){rows + place * window, rows + GRU_BLOCK * window, NULL};
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && origins[end] - origins[first] < GRU_BLOCK; end++)
            encode_rows(model, history, origins[end] + 1 - shape->window, shape->window,
                        rows + origins[end] % GRU_BLOCK * window);
        gru_forward(&model->gru, model->parameters, samples, GRU_BLOCK, &work);
        for (size_t i = first; i < end; i++)
            decode(model, row_at(history, origins[i]),
                   work.outputs + origins[i] % GRU_BLOCK * shape->outputs,
                   values + i * shape->outputs);
    }
    gru_work_free(&work);
    free(rows);
    return STATUS_OK;
}
