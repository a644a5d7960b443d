#include "learn/adam.h"

#include "num/simd.h"

#include <stdlib.h>

enum status adam_create(size_t count, struct adam *adam) {
    const size_t room = simd_padded(count);
    float *numbers = calloc(4 * room, sizeof *numbers);
    *adam = (struct adam){.count = count, .parameters = numbers};
    if (!numbers)
        return STATUS_NO_MEMORY;
    adam->gradients = numbers + room;
    adam->mean = numbers + 2 * room;
    adam->square = numbers + 3 * room;
    return STATUS_OK;
}

void adam_free(struct adam *adam) {
    free(adam->parameters);
}

VECTORIZED void adam_step(struct adam *adam, double rate) {
    const double steps = (double)++adam->steps;
    const double correction = sqrt(1 - pow(0.999, steps));
    const float stride = (float)(rate * correction / (1 - pow(0.9, steps)));
    const float epsilon = (float)(1e-8 * correction);
    float *parameters = adam->parameters;
    float *gradients = adam->gradients;
    float *mean = adam->mean;
    float *square = adam->square;
    const size_t count = adam->count;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The offset keeps the averages of a dead unit from decaying into slow subnormal numbers.
         */
        const float gradient = gradients[i] + 1e-17F;
        mean[i] += 0.1F * (gradient - mean[i]);
        square[i] += 0.001F * (gradient * gradient - square[i]);
        parameters[i] -= stride * mean[i] / (sqrtf(square[i]) + epsilon);
        gradients[i] = 0;
    }
}
