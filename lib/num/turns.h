/* Angles in turns, in single precision and without branches, so that loops over them vectorise.
 * In turns an angle wraps by rounding, and its sine needs no further reduction. */
#pragma once

#include "num/simd.h"

/* The same direction within -1/2 .. 1/2, for fewer than 2^22 turns. */
KERNEL float turns_wrap(float turns) {
    const float rounder = 0x1.8p23F;
    return turns - ((turns + rounder) - rounder);
}

/* The Taylor series of the sine, within a quarter turn of 0. The error is under 3e-7. */
KERNEL float turns_sine_near_zero(float turns) {
    const float square = turns * turns;
    const float tail = -76.7058598F + square * (42.0586939F - square * 15.0946426F);
    return turns * (6.28318531F + square * (-41.3417022F + square * (81.6052493F + square * tail)));
}

/* These two take a wrapped angle. */
KERNEL float turns_cosine(float turns) {
    return turns_sine_near_zero(0.25F - fabsf(turns));
}

KERNEL float turns_sine(float turns) {
    return turns_sine_near_zero(copysignf(0.25F - fabsf(0.25F - fabsf(turns)), turns));
}
