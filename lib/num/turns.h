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

/* atan2(y, x) in turns, to 1e-7, and 0 at the origin. The ratio of the smaller to the larger is
 * brought within tan(pi / 8) of 0, where a short Taylor series suffices. */
KERNEL float turns_direction(float x, float y) {
    const float low = fabsf(x) < fabsf(y) ? fabsf(x) : fabsf(y);
    const float high = fabsf(x) < fabsf(y) ? fabsf(y) : fabsf(x);
    const float steep = low > 0.41421356F * high ? 1 : 0;
    const float ratio = (low - steep * high) / (high > 0 ? high + steep * low : 1);
    const float square = ratio * ratio;
    const float tail = 1.0F / 9 - square * (1.0F / 11 - square * (1.0F / 13));
    const float series =
        1 - square * (1.0F / 3 - square * (1.0F / 5 - square * (1.0F / 7 - square * tail)));
    const float eighth = steep / 8 + ratio * series * (float)(0.5 / M_PI);
    const float quarter = fabsf(x) < fabsf(y) ? 0.25F - eighth : eighth;
    return copysignf(x < 0 ? 0.5F - quarter : quarter, y);
}
