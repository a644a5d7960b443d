#include "epidemic/forecaster.h"

#include "num/blas.h"
#include "num/hash.h"

#include <math.h>
#include <stdlib.h>

static const double *row_at(const struct sequence *sequence, size_t row) {
    return sequence->rows + row * sequence->width;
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
static float standardized(const struct scale *scale, double value, double population) {
    const double score = (input_of(scale->kind, value, population) - scale->center) / scale->spread;
    return (float)(score > 1e6 ? 1e6 : score < -1e6 ? -1e6 : score);
}

static void encode_rows(const struct forecaster *model, const struct sequence *sequence,
                        size_t first, size_t count, float *rows) {
    for (size_t row = first; row < first + count; row++) {
        const double population = population_of(model, row_at(sequence, row));
        for (size_t k = 0; k < model->gru.shape.inputs; k++)
            *rows++ = standardized(&model->inputs[k], row_at(sequence, row)[k], population);
    }
}

static void encode_features(const struct forecaster *model, const double *features,
                            float *statics) {
    for (size_t k = 0; k < model->gru.shape.statics; k++) {
        const struct scale *scale = &model->statics[k];
        statics[k] = isnan(features[k])
                         ? 0
                         : standardized(scale, fmin(fmax(features[k], scale->low), scale->high), 1);
    }
}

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

/* Welford's running moments; `spread` holds the sum of squares until finish_scale. */
static void observe(struct scale *scale, size_t seen, double value, double population) {
    const double input = input_of(scale->kind, value, population);
    const double surprise = input - scale->center;
    scale->low = seen == 0 || value < scale->low ? value : scale->low;
    scale->high = seen == 0 || value > scale->high ? value : scale->high;
    if (scale->kind >= SCALE_SHARE)
        scale->high_share = fmax(scale->high_share, value / population);
    scale->center += surprise / (double)(seen + 1);
    scale->spread += surprise * (input - scale->center);
}

static void finish_scale(struct scale *scale, size_t seen) {
    scale->margin = 1;
    const double spread = sqrt(scale->spread / (double)seen);
    scale->spread = spread > 1e-12 * fabs(scale->center) ? spread : 1;
}

static void learn_scales(struct forecaster *model, const struct sequence *sequences, size_t count) {
    size_t rows = 0;
    for (const struct sequence *sequence = sequences; sequence < sequences + count; sequence++) {
        for (size_t row = 0; row < sequence->held_out; row++, rows++) {
            const double population = population_of(model, row_at(sequence, row));
            for (size_t k = 0; k < model->gru.shape.inputs; k++)
                observe(&model->inputs[k], rows, row_at(sequence, row)[k], population);
        }
    }
    for (size_t k = 0; k < model->gru.shape.inputs; k++)
        finish_scale(&model->inputs[k], rows);
    for (size_t k = 0; k < model->gru.shape.statics; k++) {
        struct scale *scale = &model->statics[k];
        size_t seen = 0;
        scale->kind = SCALE_LOG;
        for (size_t i = 0; i < count; i++)
            scale->kind = sequences[i].features[k] <= 0 ? SCALE_PLAIN : scale->kind;
        for (size_t i = 0; i < count; i++)
            if (sequences[i].held_out > 0 && !isnan(sequences[i].features[k]))
                observe(scale, seen++, sequences[i].features[k], 1);
        finish_scale(scale, seen);
        double values = 1; /* series that share a value, as those of one graph do, stand together */
        for (size_t i = 1; i < count; i++)
            values += fabs(sequences[i].features[k] - sequences[i - 1].features[k]) > 0;
        scale->margin = fmin(FORECASTER_FEW_VALUES / values, 1);
        scale->kind = seen > 0 ? scale->kind : SCALE_PLAIN;
    }
}

enum use { UNUSED, TRAINING, HELD_OUT };

/* No row is a target of both kinds of window. Without those that pass the end of an outbreak, the
 * model would learn that none ever dies out. */
static enum use use_of(const struct forecaster *model, const struct sequence *sequence,
                       size_t origin) {
    const bool passes_end = origin + model->horizon >= sequence->length;
    if (origin + 1 < model->gru.shape.window || (passes_end && !sequence->has_ended))
        return UNUSED;
    return (passes_end ? sequence->length - 1 : origin + model->horizon) < sequence->held_out
               ? TRAINING
           : origin + 1 >= sequence->held_out ? HELD_OUT
                                              : UNUSED;
}

void forecaster_count_windows(const struct forecaster *model, const struct sequence *sequence,
                              size_t *training, size_t *held_out) {
    for (size_t origin = 0; origin < sequence->length; origin++) {
        *training += use_of(model, sequence, origin) == TRAINING;
        *held_out += use_of(model, sequence, origin) == HELD_OUT;
    }
}

static double change_of(const struct forecaster *model, const struct sequence *sequence,
                        size_t origin, double population, size_t output) {
    const size_t k = output % model->targets;
    const enum scale_kind kind = model->inputs[k].kind;
    const double *now = row_at(sequence, origin);
    const size_t row = origin + 1 + output / model->targets;
    const double later = row < sequence->length    ? row_at(sequence, row)[k]
                         : kind == SCALE_FLOW_ROOT ? 0
                                                   : row_at(sequence, sequence->length - 1)[k];
    return level_of(kind, later, population) - level_of(kind, now[k], population);
}

static void learn_changes(struct forecaster *model, const struct sequence *sequences, size_t count,
                          size_t windows) {
    for (const struct sequence *sequence = sequences; sequence < sequences + count; sequence++) {
        for (size_t origin = 0; origin < sequence->length; origin++) {
            if (use_of(model, sequence, origin) != TRAINING)
                continue;
            const double population = population_of(model, row_at(sequence, origin));
            for (size_t i = 0; i < model->gru.shape.outputs; i++)
                model->changes[i % model->targets] +=
                    pow(change_of(model, sequence, origin, population, i), 2);
        }
    }
    for (size_t k = 0; k < model->targets; k++)
        model->changes[k] = sqrt(model->changes[k] / (double)(windows * model->horizon));
}

/* Appends a sequence's windows to `samples`, and returns the end of what it wrote to `numbers`. */
static float *cut_windows(const struct forecaster *model, const struct sequence *sequence,
                          struct gru_samples *samples, float *numbers) {
    const struct gru_shape *shape = &model->gru.shape;
    float *statics = numbers + sequence->length * shape->inputs;
    float *targets = statics + shape->statics;
    encode_rows(model, sequence, 0, sequence->length, numbers);
    encode_features(model, sequence->features, statics);
    for (size_t origin = 0; origin < sequence->length; origin++) {
        const enum use use = use_of(model, sequence, origin);
        if (use == UNUSED)
            continue;
        samples[use].items[samples[use].count++] = (struct gru_sample){
            numbers + (origin + 1 - shape->window) * shape->inputs, statics, targets};
        const double population = population_of(model, row_at(sequence, origin));
        for (size_t i = 0; i < shape->outputs; i++) {
            const double unit = model->changes[i % model->targets];
            *targets++ =
                unit > 0 ? (float)(change_of(model, sequence, origin, population, i) / unit) : 0;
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

enum status forecaster_train(struct forecaster *model, const struct sequence *sequences,
                             size_t count, const struct gru_recipe *recipe, struct random *random,
                             struct gru_outcome *outcome) {
    const struct gru_shape *shape = &model->gru.shape;
    size_t training = 0;
    size_t held_out = 0;
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        forecaster_count_windows(model, &sequences[i], &training, &held_out);
        size += sequences[i].length * shape->inputs + shape->statics;
    }
    learn_scales(model, sequences, count);
    learn_changes(model, sequences, count, training);
    float *numbers = calloc(size + (training + held_out) * shape->outputs, sizeof *numbers);
    struct gru_sample *items = calloc(training + held_out + 1, sizeof *items);
    enum status status = STATUS_NO_MEMORY;
    if (numbers && items) {
        struct gru_samples samples[] = {
            [TRAINING] = {0, items}, [HELD_OUT] = {0, items + training}};
        float *next = numbers;
        for (size_t i = 0; i < count; i++)
            next = cut_windows(model, &sequences[i], samples, next);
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

struct query {
    struct gru_sample sample;
    size_t next; /* the following query of the same place in a block */
};

/* Overlapping windows share their rows, and those of one sequence their features. */
static void encode_windows(const struct forecaster *model, const struct window *windows,
                           size_t count, float *numbers, struct query *queries) {
    const struct gru_shape *shape = &model->gru.shape;
    const float *statics = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct window now = windows[i];
        size_t fresh = shape->window;
        if (i == 0 || now.sequence != windows[i - 1].sequence) {
            encode_features(model, now.sequence->features, numbers);
            statics = numbers;
            numbers += shape->statics;
        } else if (now.row - windows[i - 1].row < fresh) {
            fresh = now.row - windows[i - 1].row;
        }
        encode_rows(model, now.sequence, now.row + 1 - fresh, fresh, numbers);
        numbers += fresh * shape->inputs;
        queries[i].sample =
            (struct gru_sample){numbers - shape->window * shape->inputs, statics, NULL};
    }
}

/* BLAS rounds a row according to its place in a block and the block's size. So blocks are always
 * whole, and a forecast's place is set by its own row and the first window of its sequence, not by
 * which others are asked for. `waiting` gets the first query of each place, or `count`. */
static void assign_places(const struct forecaster *model, const struct window *windows,
                          size_t count, struct query *queries, size_t *waiting) {
    for (size_t place = 0; place < GRU_BLOCK; place++)
        waiting[place] = count;
    uint64_t start = 0;
    for (size_t i = count; i-- > 0;) {
        const struct sequence *sequence = windows[i].sequence;
        if (i + 1 == count || sequence != windows[i + 1].sequence)
            start = hash_bytes((const char *)sequence->rows,
                               model->gru.shape.window * sequence->width * sizeof(double));
        size_t *first = &waiting[(start + windows[i].row) % GRU_BLOCK];
        queries[i].next = *first;
        *first = i;
    }
}

static void answer(const struct forecaster *model, const struct window *windows, size_t count,
                   struct query *queries, struct gru_work *work, double *values) {
    const size_t outputs = model->gru.shape.outputs;
    size_t waiting[GRU_BLOCK];
    assign_places(model, windows, count, queries, waiting);
    for (size_t done = 0; done < count;) {
        struct gru_sample samples[GRU_BLOCK];
        for (size_t place = 0; place < GRU_BLOCK; place++)
            samples[place] = queries[waiting[place] < count ? waiting[place] : 0].sample;
        gru_forward(&model->gru, model->parameters, samples, GRU_BLOCK, work);
        for (size_t place = 0; place < GRU_BLOCK; place++) {
            const size_t i = waiting[place];
            if (i == count)
                continue;
            decode(model, row_at(windows[i].sequence, windows[i].row),
                   work->outputs + place * outputs, values + i * outputs);
            waiting[place] = queries[i].next;
            done++;
        }
    }
}

enum status forecaster_predict(const struct forecaster *model, const struct window *windows,
                               size_t count, double *values) {
    blas_prepare();
    const struct gru_shape *shape = &model->gru.shape;
    struct gru_work work;
    float *numbers =
        calloc(count + 1, (shape->window * shape->inputs + shape->statics) * sizeof *numbers);
    struct query *queries = calloc(count + 1, sizeof *queries);
    const bool ready = gru_work_create(&model->gru, &work) == STATUS_OK && numbers && queries;
    if (ready) {
        encode_windows(model, windows, count, numbers, queries);
        answer(model, windows, count, queries, &work, values);
    }
    gru_work_free(&work);
    free(numbers);
    free(queries);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

static bool is_novel(const struct scale *scale, double value, double population) {
    if (scale->kind >= SCALE_SHARE) {
        const double high = scale->high_share;
        return value * (1 - high) > FORECASTER_ODDS_MARGIN * high * (population - value) &&
               scale->kind != SCALE_SHARE;
    }
    if (!(value < scale->low || value > scale->high))
        return false;
    const double end = level_of(scale->kind, value < scale->low ? scale->low : scale->high, 1);
    /* What never varied has no spread, and may differ by a tenth. */
    const double margin = scale->low < scale->high   ? scale->margin * scale->spread
                          : scale->kind == SCALE_LOG ? 0.1
                                                     : 0.1 * fabs(end);
    return !(fabs(level_of(scale->kind, value, 1) - end) <= margin);
}

size_t forecaster_find_novelty(const struct forecaster *model, struct window window) {
    const struct gru_shape *shape = &model->gru.shape;
    for (size_t back = 0; back < shape->window; back++) {
        const double *row = row_at(window.sequence, window.row - back);
        const double population = population_of(model, row);
        for (size_t k = 0; k < shape->inputs; k++)
            if (is_novel(&model->inputs[k], row[k], population))
                return k;
    }
    for (size_t k = 0; k < shape->statics; k++)
        if (is_novel(&model->statics[k], window.sequence->features[k], 1))
            return shape->inputs + k;
    return SIZE_MAX;
}
