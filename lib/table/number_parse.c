#include "table/number.h"

#include "num/platform.h"
#include "table/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXACT_DIGITS = 18, LONGEST_NUMBER = 400 };

static bool is_missing(const char *text, size_t size) {
    static const char *const words[] = {"",     "NA",   "NaN", "-nan", "n/a",
                                        "#N/A", "<NA>", "NaT", "null", "None"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (size == strlen(words[i]) && strncasecmp(text, words[i], size) == 0)
            return true;
    return false;
}

/* Eight bytes, the first lowest, in which a digit has become its value. */
static inline uint64_t digits_at(const char *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return le64toh(word) ^ ('0' * EVERY_BYTE);
}

/* Appends the digits at `*cursor` to `*digits`, and returns how many there were. */
static inline int take_digits(const char **cursor, const char *end, uint64_t *digits) {
    const char *start = *cursor;
    const char *next = start;
    uint64_t sum = *digits;
    for (uint64_t eight; end - next >= 8 && join_digits(digits_at(next), &eight); next += 8)
        sum = sum * 100000000 + eight;
    for (; next < end && (unsigned)(*next - '0') < 10; next++)
        sum = sum * 10 + (uint64_t)(*next - '0');
    *digits = sum;
    *cursor = next;
    return (int)(next - start);
}

/* digits / 10^places, rounded only once: either both are exact as doubles, or the quotient has
 * over 60 bits, and its lowest marks a remainder. */
static double divide_exactly(uint64_t digits, int places) {
    if (digits >> 53 == 0 && places <= EXACT_DIGITS)
        return (double)(int64_t)digits / (double)(int64_t)(powers_of_five[places] << places);
    const int up = __builtin_clzll(digits | 1) - 2;
    const int down = __builtin_clzll(powers_of_five[places]);
    const uint64_t divisor = powers_of_five[places] << down;
    const uint64_t quotient = (uint64_t)(((__uint128_t)(digits << up) << 64) / divisor);
    const uint64_t exponent = (uint64_t)(1023 + down - up - 64 - places) << 52;
    double unit;
    memcpy(&unit, &exponent, sizeof unit);
    return (double)(int64_t)(quotient | (quotient * divisor != 0)) * unit;
}

static double convert_slowly(const char *text, size_t size) {
    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, text, size);
    copy[size] = '\0';
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return fabs(strtod(copy, NULL));
}

enum number_form number_parse(const char *text, size_t size, bool decimal_comma, double *value) {
    const char *end = text + size;
    const bool negative = size > 0 && *text == '-';
    const char *first = text + (negative | (size > 0 && *text == '+'));
    const char *cursor = first;
    uint64_t digits = 0;
    const int whole = take_digits(&cursor, end, &digits);
    if (cursor == end && whole > 0 && whole <= EXACT_DIGITS) {
        *value = (double)(negative ? -(int64_t)digits : (int64_t)digits);
        return NUMBER_WHOLE;
    }

    int zeros = 0; /* leading ones, which do not count against the exact digits */
    int decimals = 0;
    if (cursor < end && (*cursor == '.' || (decimal_comma && *cursor == ','))) {
        cursor++;
        if (digits == 0 && end - cursor >= 8)
            zeros = __builtin_ctzll(digits_at(cursor) | 1ULL << 63) / 8;
        cursor += zeros;
        decimals = take_digits(&cursor, end, &digits);
    }
    *value = NAN;
    if (whole + zeros + decimals == 0 || size > LONGEST_NUMBER)
        return is_missing(text, size) ? NUMBER_MISSING : NUMBER_INVALID;
    const bool grouped =
        cursor == end && decimals == 3 && whole >= 1 && whole <= 3 && *first != '0';

    int exponent = 0;
    if (cursor < end && (*cursor == 'e' || *cursor == 'E')) {
        cursor++;
        const int sign = cursor < end && *cursor == '-' ? -1 : 1;
        cursor += cursor < end && (*cursor == '-' || *cursor == '+');
        uint64_t power = 0;
        const int length = take_digits(&cursor, end, &power);
        if (length == 0 || length > 6)
            return NUMBER_INVALID;
        exponent = sign * (int)power;
    }
    if (cursor != end)
        return NUMBER_INVALID;
    const int places = zeros + decimals - exponent;
    const bool usual = whole + decimals <= EXACT_DIGITS && places >= 0 && places <= LARGEST_POWER;
    const double magnitude = usual ? divide_exactly(digits, places) : convert_slowly(text, size);
    *value = copysign(magnitude, 0.5 - negative);
    return isinf(magnitude) ? NUMBER_INVALID : grouped ? NUMBER_GROUPED : NUMBER_FRACTION;
}

bool number_is(const char *text, bool decimal_comma) {
    double value;
    return number_parse(text, strlen(text), decimal_comma, &value) > NUMBER_MISSING;
}
