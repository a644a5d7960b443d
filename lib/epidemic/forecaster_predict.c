/* Forecasts from a trained forecaster. */
#include "epidemic/forecaster_scale.h"

#include "num/blas.h"
#include "num/hash.h"

#include <stdlib.h>
#include <string.h>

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
static void encode_outlooks(const struct forecaster *model, const struct outlook *outlooks,
                            size_t count, float *numbers, struct query *queries) {
    const struct gru_shape *shape = &model->gru.shape;
    const float *statics = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct outlook now = outlooks[i];
        size_t fresh = shape->window;
        if (i == 0 || now.sequence != outlooks[i - 1].sequence) {
            encode_features(model, now.sequence->features, numbers);
            statics = numbers;
            numbers += shape->statics;
        } else if (now.row - outlooks[i - 1].row < fresh) {
            fresh = now.row - outlooks[i - 1].row;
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
static void assign_places(const struct forecaster *model, const struct outlook *outlooks,
                          size_t count, struct query *queries, size_t *waiting) {
    for (size_t place = 0; place < GRU_BLOCK; place++)
        waiting[place] = count;
    uint64_t start = 0;
    for (size_t i = count; i-- > 0;) {
        const struct sequence *sequence = outlooks[i].sequence;
        if (i + 1 == count || sequence != outlooks[i + 1].sequence)
            start = hash_bytes((const char *)sequence->rows,
                               model->gru.shape.window * sequence->width * sizeof(double));
        size_t *first = &waiting[(start + outlooks[i].row) % GRU_BLOCK];
        queries[i].next = *first;
        *first = i;
    }
}

static void answer(const struct forecaster *model, const struct outlook *outlooks, size_t count,
                   struct query *queries, struct gru_work *work, double *values) {
    const size_t outputs = model->gru.shape.outputs;
    size_t waiting[GRU_BLOCK];
    assign_places(model, outlooks, count, queries, waiting);
    for (size_t done = 0; done < count;) {
        struct gru_sample samples[GRU_BLOCK];
        for (size_t place = 0; place < GRU_BLOCK; place++)
            samples[place] = queries[waiting[place] < count ? waiting[place] : 0].sample;
        gru_forward(&model->gru, model->parameters, samples, GRU_BLOCK, work);
        for (size_t place = 0; place < GRU_BLOCK; place++) {
            const size_t i = waiting[place];
            if (i == count)
                continue;
            decode(model, row_at(outlooks[i].sequence, outlooks[i].row),
                   work->outputs + place * outputs, values + i * outputs);
            waiting[place] = queries[i].next;
            done++;
        }
    }
}

enum status forecaster_predict(const struct forecaster *model, const struct outlook *outlooks,
                               size_t count, double *values) {
    blas_prepare();
    const struct gru_shape *shape = &model->gru.shape;
    struct gru_work work;
    float *numbers =
        calloc(count + 1, (shape->window * shape->inputs + shape->statics) * sizeof *numbers);
    struct query *queries = calloc(count + 1, sizeof *queries);
    const bool ready = gru_work_create(&model->gru, &work) == STATUS_OK && numbers && queries;
    if (ready) {
        encode_outlooks(model, outlooks, count, numbers, queries);
        answer(model, outlooks, count, queries, &work, values);
    }
    gru_work_free(&work);
    free(numbers);
    free(queries);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
