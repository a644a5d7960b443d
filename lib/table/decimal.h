/* Private to lib/table. Models are gigabytes of 17-digit numbers. For those of usual size, exact
 * 128-bit arithmetic on 10^k = 5^k 2^k is several times faster than strtod, printf or stb_sprintf,
 * and gives the C library's own result. */
#pragma once

#include <stdint.h>

enum { LARGEST_POWER = 27 };
static const uint64_t powers_of_five[LARGEST_POWER + 1] = {1,
                                                           5,
                                                           25,
                                                           125,
                                                           625,
                                                           3125,
                                                           15625,
                                                           78125,
                                                           390625,
                                                           1953125,
                                                           9765625,
                                                           48828125,
                                                           244140625,
                                                           1220703125,
                                                           6103515625,
                                                           30517578125,
                                                           152587890625,
                                                           762939453125,
                                                           3814697265625,
                                                           19073486328125,
                                                           95367431640625,
                                                           476837158203125,
                                                           2384185791015625,
                                                           11920928955078125,
                                                           59604644775390625,
                                                           298023223876953125,
                                                           1490116119384765625,
                                                           7450580596923828125};

/* A byte times this fills a word with it. */
#define EVERY_BYTE 0x0101010101010101U
