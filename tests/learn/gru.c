#include "learn/gru.h"

#include "../check.h"

enum { ROOM = 4000, SIDE = 16 };

static void plain_layer(const struct dense *layer, const double *parameters, const double *input,
                        double *output) {
    for (size_t j = 0; j < layer->outputs; j++) {
        output[j] = parameters[layer->biases + j];
        for (size_t i = 0; i < layer->inputs; i++)
            output[j] += input[i] * parameters[layer->weights + i * layer->outputs + j];
    }
}

/* The equations of the header, in double precision. */
static double plain_loss(const struct gru *gru, const double *parameters,
                         const struct gru_sample *sample) {
    const struct gru_shape *shape = &gru->shape;
    const size_t units = shape->units;
    double state[2 * SIDE] = {0};
    double row[SIDE] = {0};
    double own[3 * SIDE] = {0};
    double past[3 * SIDE] = {0};
    for (size_t step = 0; step < shape->window; step++) {
        for (size_t i = 0; i < shape->inputs; i++)
            row[i] = sample->rows[step * shape->inputs + i];
        plain_layer(&gru->input, parameters, row, own);
        plain_layer(&gru->recurrent, parameters, state, past);
        for (size_t i = 0; i < units; i++) {
            const double reset = 1 / (1 + exp(-own[i] - past[i]));
            const double update = 1 / (1 + exp(-own[units + i] - past[units + i]));
            state[i] = update * state[i] +
                       (1 - update) * tanh(own[2 * units + i] + reset * past[2 * units + i]);
        }
    }
    for (size_t i = 0; i < shape->statics; i++)
        state[units + i] = sample->statics[i];
    plain_layer(&gru->joint, parameters, state, own);
    for (size_t i = 0; i < shape->hidden; i++)
        own[i] = fmax(own[i], 0);
    plain_layer(&gru->output, parameters, own, past);
    double loss = 0;
    for (size_t i = 0; i < shape->outputs; i++)
        loss += pow(past[i] - sample->targets[i], 2);
    return loss;
}

static double plain_total(const struct gru *gru, const double *parameters,
                          const struct gru_sample *samples, size_t count) {
    double loss = 0;
    for (size_t i = 0; i < count; i++)
        loss += plain_loss(gru, parameters, &samples[i]);
    return loss;
}

static void gradients_agree_with_differences(struct random *random, struct gru_shape shape,
                                             size_t count) {
    const struct gru gru = gru_design(shape);
    float numbers[ROOM];
    for (size_t i = 0; i < ROOM; i++)
        numbers[i] = (float)random_normal(random);
    struct gru_sample samples[GRU_BLOCK];
    for (size_t i = 0; i < count; i++)
        samples[i] =
            (struct gru_sample){numbers + 100 * i, numbers + 100 * i + 60, numbers + 100 * i + 80};
    float parameters[ROOM] = {0};
    float gradients[ROOM] = {0};
    double exact[ROOM];
    gru_randomize(&gru, parameters, random);
    for (size_t i = 0; i < ROOM; i++)
        exact[i] = parameters[i];
    struct gru_work work;
    CHECK(gru_work_create(&gru, &work) == STATUS_OK);
    const double loss = gru_loss(&gru, parameters, samples, count, &work, gradients);
    gru_work_free(&work);
    CHECK_NEAR(loss, plain_total(&gru, exact, samples, count), 1e-5 * loss);
    for (size_t i = 0; i < gru.parameter_count; i++) {
        exact[i] = parameters[i] + 1e-6;
        const double above = plain_total(&gru, exact, samples, count);
        exact[i] = parameters[i] - 1e-6;
        const double slope = (above - plain_total(&gru, exact, samples, count)) / 2e-6;
        exact[i] = parameters[i];
        CHECK_NEAR(gradients[i], slope, 1e-5 * fmax(1, fabs(slope)));
    }
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    gradients_agree_with_differences(&random, (struct gru_shape){1, 1, 0, 1, 1, 1}, 1);
    gradients_agree_with_differences(&random, (struct gru_shape){10, 4, 3, 9, 7, 5}, 3);
    gradients_agree_with_differences(&random, (struct gru_shape){3, 2, 1, 4, 5, 2}, GRU_BLOCK);
}
