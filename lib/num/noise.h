/* Normal numbers in bulk, in single precision: Box and Muller's method on several streams at once.
 */
#pragma once

#include "num/random.h"

#include <stddef.h>

enum { NOISE_STREAMS = 8, NOISE_BATCH = 2 * NOISE_STREAMS };

struct noise {
    uint64_t state[4][NOISE_STREAMS];
};

/* Seeds the streams from `random`, which advances. */
struct noise noise_start(struct random *random);

/* Standard normal numbers, none beyond 6.7. `count` is a multiple of NOISE_BATCH. */
void noise_fill(struct noise *noise, float *values, size_t count);
