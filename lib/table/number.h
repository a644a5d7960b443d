/* Numbers in cells, to and from text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a cell is spelt. These are bits, so that a column can collect the spellings that it saw. */
enum number_form {
    NUMBER_INVALID = 0,
    NUMBER_MISSING = 1,  /* empty, NA, NaN or n/a: the value is NaN */
    NUMBER_WHOLE = 2,    /* digits alone */
    NUMBER_FRACTION = 4, /* with a decimal mark or an exponent */
    NUMBER_GROUPED = 8,  /* a fraction such as 1.234, which could also be a thousand and more */
};

/* Reads exactly `size` bytes, to the nearest double. Infinity is invalid. */
enum number_form number_parse(const char *text, size_t size, bool decimal_comma, double *value);

/* Whether the string is a number that is not missing. */
bool number_is(const char *text, bool decimal_comma);

enum { NUMBER_ROOM = 40, RESULT_DIGITS = 15, MODEL_DIGITS = 17 };

/* Each writes at most NUMBER_ROOM bytes, without a NUL, and returns the end of the text. `digits`
 * is RESULT_DIGITS or MODEL_DIGITS; with the latter a number reads back exactly. */
char *number_format_count(char *text, uint64_t count);
char *number_format(char *text, double value, int digits);
