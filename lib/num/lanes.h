/* Sums in an array of vector lanes, over a loop whose length is not known. */
#pragma once

#include "num/simd.h"

/* Ends the body of that loop. Without it GCC fuses two rounds, and then keeps the sums in memory.
 */
#define KEEP_ROUNDS_APART __asm__ volatile("")
