#include "learn/gru.h"

#include "learn/activation.h"

#include <stdlib.h>

struct gru gru_design(struct gru_shape shape) {
    struct gru gru = {.shape = shape};
    gru.input = dense_add(shape.inputs, 3 * shape.units, &gru.parameter_count);
    gru.recurrent = dense_add(shape.units, 3 * shape.units, &gru.parameter_count);
    gru.joint = dense_add(shape.units + shape.statics, shape.hidden, &gru.parameter_count);
    gru.output = dense_add(shape.hidden, shape.outputs, &gru.parameter_count);
    return gru;
}

void gru_randomize(const struct gru *gru, float *parameters, struct random *random) {
    dense_randomize(&gru->input, parameters, random);
    dense_randomize(&gru->recurrent, parameters, random);
    dense_randomize(&gru->joint, parameters, random);
    dense_randomize(&gru->output, parameters, random);
}

enum status gru_work_create(const struct gru *gru, struct gru_work *work) {
    const struct gru_shape *shape = &gru->shape;
    const size_t history = shape->window * shape->units;
    const struct {
        float **array;
        size_t width;
    } parts[] = {{&work->rows, shape->window * shape->inputs},
                 {&work->gates, 3 * history},
                 {&work->recurrent, 3 * shape->units},
                 {&work->candidates, history},
                 {&work->states, history + shape->units},
                 {&work->joined, gru->joint.inputs},
                 {&work->hidden, shape->hidden},
                 {&work->outputs, shape->outputs},
                 {&work->state_gradient, shape->units},
                 {&work->carried, shape->units},
                 {&work->joined_gradient, gru->joint.inputs},
                 {&work->hidden_gradient, shape->hidden}};
    size_t total = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        total += GRU_BLOCK * parts[i].width;
    float *next = aligned_alloc(GRU_BLOCK * sizeof *next, total * sizeof *next);
    *work = (struct gru_work){0};
    if (!next)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; next += GRU_BLOCK * parts[i++].width)
        *parts[i].array = next;
    return STATUS_OK;
}

void gru_work_free(struct gru_work *work) {
    free(work->rows);
    *work = (struct gru_work){0};
}

/* `gates` come as W x and leave as r, z and n; `candidates` keeps Un h for the way back. */
VECTORIZED static void step_forward(size_t count, size_t units, float *restrict gates,
                                    const float *restrict recurrent, float *restrict candidates,
                                    const float *restrict before, float *restrict after) {
    for (size_t row = 0; row < count; row++) {
        float *gate = gates + 3 * units * row;
        const float *product = recurrent + 3 * units * row;
#pragma omp simd
        for (size_t i = 0; i < 2 * units; i++)
            gate[i] = activation_sigmoid(gate[i] + product[i]);
    }
    for (size_t row = 0; row < count; row++) {
        float *gate = gates + 3 * units * row;
        const float *product = recurrent + 3 * units * row + 2 * units;
#pragma omp simd
        for (size_t i = 0; i < units; i++) {
            const float fresh = activation_tanh(gate[2 * units + i] + gate[i] * product[i]);
            gate[2 * units + i] = fresh;
            candidates[row * units + i] = product[i];
            after[row * units + i] = fresh + gate[units + i] * (before[row * units + i] - fresh);
        }
    }
}

/* The state's gradient is the sum of what came through U and what `carried` took past the gates.
 * `gates` leave as the gradient at W x, and `recurrent` as that at U h. */
VECTORIZED static void step_backward(size_t count, size_t units, float *restrict gates,
                                     float *restrict recurrent, const float *restrict candidates,
                                     const float *restrict before, const float *restrict through,
                                     float *restrict carried) {
    for (size_t row = 0; row < count; row++) {
        float *gate = gates + 3 * units * row;
        float *product = recurrent + 3 * units * row;
#pragma omp simd
        for (size_t i = 0; i < units; i++) {
            const size_t at = row * units + i;
            const float reset = gate[i];
            const float update = gate[units + i];
            const float fresh = gate[2 * units + i];
            const float gradient = through[at] + carried[at];
            const float renewed = gradient * (1 - update);
            const float at_fresh = renewed * (1 - fresh * fresh);
            gate[i] = product[i] = at_fresh * reset * (1 - reset) * candidates[at];
            gate[units + i] = product[units + i] = renewed * update * (before[at] - fresh);
            gate[2 * units + i] = at_fresh;
            product[2 * units + i] = at_fresh * reset;
            carried[at] = gradient * update;
        }
    }
}

void gru_forward(const struct gru *gru, const float *parameters, const struct gru_sample *samples,
                 size_t count, struct gru_work *work) {
    const struct gru_shape *shape = &gru->shape;
    const size_t size = count * shape->units;
    memset(work->states, 0, size * sizeof(float));
    for (size_t step = 0; step < shape->window; step++) {
        float *rows = work->rows + step * count * shape->inputs;
        float *gates = work->gates + 3 * step * size;
        float *state = work->states + step * size;
        for (size_t row = 0; row < count; row++)
            memcpy(rows + row * shape->inputs, samples[row].rows + step * shape->inputs,
                   shape->inputs * sizeof(float));
        dense_forward(&gru->input, parameters, rows, count, gates);
        if (step > 0)
            dense_forward(&gru->recurrent, parameters, state, count, work->recurrent);
        for (size_t row = 0; row < count && step == 0; row++) /* a state of 0 leaves the biases */
            memcpy(work->recurrent + row * 3 * shape->units, parameters + gru->recurrent.biases,
                   3 * shape->units * sizeof(float));
        step_forward(count, shape->units, gates, work->recurrent, work->candidates + step * size,
                     state, state + size);
    }
    for (size_t row = 0; row < count; row++) {
        float *joined = work->joined + row * gru->joint.inputs;
        memcpy(joined, work->states + shape->window * size + row * shape->units,
               shape->units * sizeof(float));
        for (size_t i = 0; i < shape->statics; i++)
            joined[shape->units + i] = samples[row].statics[i];
    }
    dense_forward(&gru->joint, parameters, work->joined, count, work->hidden);
    activation_forward(ACTIVATION_RELU, work->hidden, count * shape->hidden);
    dense_forward(&gru->output, parameters, work->hidden, count, work->outputs);
}

/* From the gradient at the outputs, which has taken their place. */
static void backward(const struct gru *gru, const float *parameters, size_t count,
                     struct gru_work *work, float *gradients) {
    const struct gru_shape *shape = &gru->shape;
    const size_t size = count * shape->units;
    dense_backward(&gru->output, parameters, work->hidden, work->outputs, count, gradients,
                   work->hidden_gradient);
    activation_backward(ACTIVATION_RELU, work->hidden, work->hidden_gradient,
                        count * shape->hidden);
    dense_backward(&gru->joint, parameters, work->joined, work->hidden_gradient, count, gradients,
                   work->joined_gradient);
    for (size_t row = 0; row < count; row++)
        memcpy(work->state_gradient + row * shape->units,
               work->joined_gradient + row * gru->joint.inputs, shape->units * sizeof(float));
    memset(work->carried, 0, size * sizeof(float));
    for (size_t step = shape->window; step-- > 0;) {
        float *gates = work->gates + 3 * step * size;
        const float *state = work->states + step * size;
        step_backward(count, shape->units, gates, work->recurrent, work->candidates + step * size,
                      state, work->state_gradient, work->carried);
        dense_backward(&gru->recurrent, parameters, state, work->recurrent, count, gradients,
                       step > 0 ? work->state_gradient : NULL);
    }
    dense_backward(&gru->input, parameters, work->rows, work->gates, shape->window * count,
                   gradients, NULL);
}

double gru_loss(const struct gru *gru, const float *parameters, const struct gru_sample *samples,
                size_t count, struct gru_work *work, float *gradients) {
    gru_forward(gru, parameters, samples, count, work);
    double loss = 0;
    for (size_t row = 0; row < count; row++) {
        float *outputs = work->outputs + row * gru->shape.outputs;
        for (size_t i = 0; i < gru->shape.outputs; i++) {
            const float error = outputs[i] - samples[row].targets[i];
            loss += (double)error * error;
            outputs[i] = 2 * error;
        }
    }
    if (gradients)
        backward(gru, parameters, count, work, gradients);
    return loss;
}
