#include "table/number.h"

#include <math.h>
#include <stb/stb_sprintf.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* All exact in the 64 or more bits of a long double. */
static const long double powers_of_ten[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                            1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                            1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                            1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
enum { LARGEST_POWER = 27, EXACT_DIGITS = 18, LONGEST_NUMBER = 400 };

static bool is_missing(const char *text, size_t size) {
    static const char *const words[] = {"", "NA", "NaN", "-nan", "n/a", "#N/A"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (size == strlen(words[i]) && strncasecmp(text, words[i], size) == 0)
            return true;
    return false;
}

/* Appends the digits at `*cursor` to `*digits`, and returns how many there were. */
static inline int take_digits(const char **cursor, const char *end, uint64_t *digits) {
    const char *start = *cursor;
    const char *next = start;
    uint64_t sum = *digits;
    for (; next < end && (unsigned)(*next - '0') < 10; next++)
        sum = sum * 10 + (uint64_t)(*next - '0');
    *digits = sum;
    *cursor = next;
    return (int)(next - start);
}

/* digits * 10^exponent in one long double operation. Rounding that to a double is right unless it
 * fell exactly between two doubles, where it returns false. */
static bool scale_exactly(uint64_t digits, int exponent, double *value) {
    if (abs(exponent) > LARGEST_POWER)
        return false;
    const long double wide = exponent < 0 ? (int64_t)digits / powers_of_ten[-exponent]
                                          : (int64_t)digits * powers_of_ten[exponent];
    *value = (double)wide;
    const long double mirrored = wide + (wide - *value);
    return mirrored == wide || mirrored != (double)mirrored;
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
        for (cursor++; digits == 0 && cursor < end && *cursor == '0'; cursor++)
            zeros++;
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
    double magnitude;
    if (whole + decimals > EXACT_DIGITS ||
        !scale_exactly(digits, exponent - zeros - decimals, &magnitude))
        magnitude = convert_slowly(text, size);
    *value = copysign(magnitude, 0.5 - negative);
    return isinf(magnitude) ? NUMBER_INVALID : grouped ? NUMBER_GROUPED : NUMBER_FRACTION;
}

bool number_is(const char *text, bool decimal_comma) {
    double value;
    return number_parse(text, strlen(text), decimal_comma, &value) > NUMBER_MISSING;
}

char *number_format_count(char *text, uint64_t count) {
    int length = 1;
    for (uint64_t limit = 10; length < 20 && count >= limit; limit *= 10)
        length++;
    for (int i = length - 1; i >= 0; i--, count /= 10)
        text[i] = (char)('0' + count % 10);
    return text + length;
}

char *number_format(char *text, double value, int digits) {
    if (isnan(value))
        return mempcpy(text, "NA", 2);
    *text = '-';
    text += value < 0;
    value = fabs(value);
    if (value < 1e15 && value == (double)(int64_t)value)
        return number_format_count(text, (uint64_t)(int64_t)value);
    if (isinf(value))
        return mempcpy(text, "Inf", 3);
    return text + stbsp_sprintf(text, "%.*g", digits, value);
}
