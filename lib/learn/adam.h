/* A network's parameters, trained by Adam (Kingma and Ba 2015) with its usual constants. */
#pragma once

#include "num/status.h"

#include <stddef.h>

struct adam {
    size_t count;
    float *parameters;
    float *gradients; /* summed by the caller between steps */
    float *mean, *square;
    size_t steps;
};

/* Everything starts at zero. */
enum status adam_create(size_t count, struct adam *adam);
void adam_free(struct adam *adam);

/* Moves the parameters, and sets the gradients back to zero. */
void adam_step(struct adam *adam, double rate);
