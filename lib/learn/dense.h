/* A fully connected layer, output = input W + b, in single precision.
 *
 * A network keeps all its parameters in one array and their gradients in another of the same size,
 * and a layer is a place in those. Batches have a row per sample. */
#pragma once

#include "num/random.h"

#include <stddef.h>

struct dense {
    size_t inputs, outputs;
    size_t weights, biases; /* where W, a row per input, and b start */
};

/* The next layer of a network that has `*parameter_count` parameters so far, which it increases. */
struct dense dense_add(size_t inputs, size_t outputs, size_t *parameter_count);

/* Uniform on plus or minus 1 / sqrt(inputs), as in PyTorch. */
void dense_randomize(const struct dense *layer, float *parameters, struct random *random);

void dense_forward(const struct dense *layer, const float *parameters, const float *input,
                   size_t rows, float *output);

/* Adds this batch's share to `gradients`, and writes `input_gradient` unless that is NULL. */
void dense_backward(const struct dense *layer, const float *parameters, const float *input,
                    const float *output_gradient, size_t rows, float *gradients,
                    float *input_gradient);
