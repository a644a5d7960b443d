/* Activation functions in single precision, to an absolute error of 3e-7. They are plain
 * arithmetic, so that loops over them vectorise, need no padding, and agree on every processor. */
#pragma once

#include "num/simd.h"

KERNEL float activation_sigmoid(float x) {
    const struct fraction exp = simd_exp_fraction(x);
    return exp.above / (exp.above + exp.below);
}

KERNEL float activation_tanh(float x) {
    const struct fraction exp = simd_exp_fraction(2 * x);
    return (exp.above - exp.below) / (exp.above + exp.below);
}

enum activation { ACTIVATION_RELU, ACTIVATION_TANH, ACTIVATION_SIGMOID };

/* In place. */
void activation_forward(enum activation activation, float *values, size_t count);

/* Turns the gradient at the outputs, which activation_forward gave, into that at the inputs. */
void activation_backward(enum activation activation, const float *outputs, float *gradient,
                         size_t count);
