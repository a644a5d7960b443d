/* Activation functions in single precision, to an absolute error of 3e-7. They are plain
 * arithmetic, so that loops over them vectorise, need no padding, and agree on every processor. */
#pragma once

#include "num/simd.h"

#include <stdint.h>
#include <string.h>

/* exp(x) = 2^k exp(y) as a fraction, with the Pade form (even + odd) / (even - odd) of exp(y). */
struct fraction {
    float above, below;
};

KERNEL struct fraction activation_exp(float x) {
    const float rounder = 0x1.8p23F + 127; /* adding it leaves k + 127 in the lowest bits */
    x = x < -30 ? -30 : x;
    x = x > 30 ? 30 : x;
    float power = x * (float)M_LOG2E + rounder;
    const float y = x - (power - rounder) * (float)M_LN2;
    uint32_t bits;
    memcpy(&bits, &power, sizeof bits);
    bits <<= 23;
    memcpy(&power, &bits, sizeof bits);
    const float even = 120 + 12 * y * y;
    const float odd = y * (60 + y * y);
    return (struct fraction){power * (even + odd), even - odd};
}

KERNEL float activation_sigmoid(float x) {
    const struct fraction exp = activation_exp(x);
    return exp.above / (exp.above + exp.below);
}

KERNEL float activation_tanh(float x) {
    const struct fraction exp = activation_exp(2 * x);
    return (exp.above - exp.below) / (exp.above + exp.below);
}

enum activation { ACTIVATION_RELU, ACTIVATION_TANH, ACTIVATION_SIGMOID };

/* In place. */
void activation_forward(enum activation activation, float *values, size_t count);

/* Turns the gradient at the outputs, which activation_forward gave, into that at the inputs. */
void activation_backward(enum activation activation, const float *outputs, float *gradient,
                         size_t count);
