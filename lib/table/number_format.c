#include "table/number.h"

#include "num/platform.h"
#include "table/decimal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The eight digits of a number below 1e8, the first in the lowest byte: it is split into fours,
 * then pairs, then digits, all within one word. */
static inline uint64_t spread_digits(uint64_t number) {
    const uint64_t fours = number / 10000 | (number % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (pairs - 10 * tens) << 8;
}

static inline void write_digits(char *text, uint64_t digits) {
    digits = htole64(digits + '0' * EVERY_BYTE);
    memcpy(text, &digits, sizeof digits);
}

char *number_format_count(char *text, uint64_t count) {
    if (count >= 100000000) {
        text = number_format_count(text, count / 100000000);
        write_digits(text, spread_digits(count % 100000000));
        return text + 8;
    }
    const uint64_t digits = spread_digits(count);
    const int zeros = __builtin_ctzll(digits | 1ULL << 56) / 8;
    write_digits(text, digits >> (8 * zeros));
    return text + 8 - zeros;
}

/* The double with these bits times 10^power, to the nearest integer and to even on a tie. */
static inline uint64_t scale(uint64_t bits, int power) {
    const uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    const __uint128_t product = (__uint128_t)(mantissa << 8) * powers_of_five[power];
    const int shift = 1075 + 8 - (int)(bits >> 52) - power;
    const uint64_t halves = (uint64_t)(product >> (shift - 1));
    const bool beyond_half = __builtin_ctzll(mantissa) + 8 < shift - 1;
    return (halves + (beyond_half | (halves >> 1 & 1))) >> 1;
}

/* Writes a positive number's 17 leading figures, rounded to `digits`, and returns its exponent. */
static int write_figures(char *figures, double value, int digits) {
    const uint64_t limit = digits == MODEL_DIGITS ? 100000000000000000 : 1000000000000000;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (((int)(bits >> 52) - 1023) * 78913) >> 18; /* right, or one too small */
    uint64_t number = scale(bits, digits - 1 - exponent);
    while (number >= limit)
        number = scale(bits, digits - 1 - ++exponent);
    number *= digits == MODEL_DIGITS ? 1 : 100;
    figures[0] = (char)('0' + number / 10000000000000000);
    write_digits(figures + 1, spread_digits(number / 100000000 % 100000000));
    write_digits(figures + 9, spread_digits(number % 100000000));
    return exponent;
}

/* As printf's %g. Copies have fixed sizes, which makes them single instructions. */
static char *format_fraction(char *text, double value, int digits) {
    char figures[2 * MODEL_DIGITS] = {0};
    const int exponent = write_figures(figures, value, digits);
    int length = digits;
    while (figures[length - 1] == '0')
        length--;
    if (exponent < 0 && exponent >= -4) {
        memset(text, '0', 8);
        text[1] = '.';
        memcpy(text + 1 - exponent, figures, MODEL_DIGITS);
        return text + 1 - exponent + length;
    }
    const int whole = exponent >= 0 ? exponent + 1 : 1;
    memcpy(text, figures, MODEL_DIGITS);
    text[whole] = '.';
    memcpy(text + whole + 1, figures + whole, MODEL_DIGITS - 1);
    text += length > whole ? length + 1 : whole;
    if (exponent >= 0)
        return text;
    const char ending[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)};
    return mempcpy(text, ending, sizeof ending);
}

char *number_format(char *text, double value, int digits) {
    if (isnan(value))
        return mempcpy(text, "NA", 2);
    *text = '-';
    text += value < 0;
    value = fabs(value);
    if (value < 1e15 && value == (double)(int64_t)value)
        return number_format_count(text, (uint64_t)(int64_t)value);
    if (value > 1e-10 && value < 1e14)
        return format_fraction(text, value, digits);
    if (isinf(value))
        return mempcpy(text, "Inf", 3);
    return text + snprintf(text, NUMBER_ROOM - 1, "%.*g", digits, value);
}
