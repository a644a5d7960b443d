/* Private to lib/table. Models are gigabytes of 17-digit numbers. For those of usual size, exact
 * 128-bit arithmetic on 10^k = 5^k 2^k is several times faster than strtod, printf or stb_sprintf,
 * and gives the C library's own result. */
#pragma once

#include <stdbool.h>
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

/* The number of a word whose bytes are the values of eight digits, the first lowest; false if one
 * is above 9. It joins neighbouring digits, then pairs, then fours. */
static inline bool join_digits(uint64_t word, uint64_t *value) {
    if (((word + 0x76 * EVERY_BYTE) | word) & (0x80 * EVERY_BYTE))
        return false;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *value = (word * 10000 + (word >> 32)) & 0xffffffffU;
    return true;
}
