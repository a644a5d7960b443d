#include "learn/activation.h"

VECTORIZED void activation_forward(enum activation activation, float *values, size_t count) {
    if (activation == ACTIVATION_RELU)
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] > 0 ? values[i] : 0;
    if (activation == ACTIVATION_TANH)
        for (size_t i = 0; i < count; i++)
            values[i] = activation_tanh(values[i]);
    if (activation == ACTIVATION_SIGMOID)
        for (size_t i = 0; i < count; i++)
            values[i] = activation_sigmoid(values[i]);
}

VECTORIZED void activation_backward(enum activation activation, const float *outputs,
                                    float *gradient, size_t count) {
    if (activation == ACTIVATION_RELU)
        for (size_t i = 0; i < count; i++)
            gradient[i] = outputs[i] > 0 ? gradient[i] : 0;
    if (activation == ACTIVATION_TANH)
        for (size_t i = 0; i < count; i++)
            gradient[i] *= 1 - outputs[i] * outputs[i];
    if (activation == ACTIVATION_SIGMOID)
        for (size_t i = 0; i < count; i++)
            gradient[i] *= outputs[i] * (1 - outputs[i]);
}
