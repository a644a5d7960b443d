/* A gated recurrent unit (Cho et al. 2014) that reads a window of rows, in PyTorch's form:
 *
 *   r = sigmoid(Wr x + Ur h)   z = sigmoid(Wz x + Uz h)   n = tanh(Wn x + r Un h)
 *   h' = z h + (1 - z) n
 *
 * where each product has a bias. The last state, joined to static features, goes through a dense
 * layer with ReLU to the outputs. The order of the parameters is part of the model format. */
#pragma once

#include "learn/dense.h"
#include "num/status.h"

/* Samples that go through the network together. Their activations fit in the cache. */
enum { GRU_BLOCK = 32 };

struct gru_shape {
    size_t window, inputs, statics, units, hidden, outputs;
};

struct gru {
    struct gru_shape shape;
    struct dense input, recurrent, joint, output; /* the first two give r, z and n in turn */
    size_t parameter_count;
};

struct gru gru_design(struct gru_shape shape);
void gru_randomize(const struct gru *gru, float *parameters, struct random *random);

struct gru_sample {
    const float *rows; /* `window` rows of `inputs` */
    const float *statics;
    const float *targets; /* for training */
};

/* One block's activations. */
struct gru_work {
    float *rows, *gates, *recurrent, *candidates, *states, *joined, *hidden, *outputs;
    float *state_gradient, *carried, *joined_gradient, *hidden_gradient;
};

enum status gru_work_create(const struct gru *gru, struct gru_work *work);
void gru_work_free(struct gru_work *work);

/* Leaves a row for each of at most GRU_BLOCK samples in `work->outputs`. */
void gru_forward(const struct gru *gru, const float *parameters, const struct gru_sample *samples,
                 size_t count, struct gru_work *work);

/* The sum of the squared errors. Unless `gradients` is NULL, its gradient is added there. */
double gru_loss(const struct gru *gru, const float *parameters, const struct gru_sample *samples,
                size_t count, struct gru_work *work, float *gradients);
