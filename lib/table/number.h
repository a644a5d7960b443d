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
    /* The rest are only for number_parse_spelt, which keeps the two above for the decimal point. */
    NUMBER_COMMA_FRACTION = 16,
    NUMBER_COMMA_GROUPED = 32,
    NUMBER_ROUND = 64,     /* beside a GROUPED form: it ends in 0 */
    NUMBER_PERCENT = 128,  /* beside another form: 80.1% is 0.801 */
    NUMBER_INFINITE = 256, /* the value is NaN */
};

/* Reads exactly `size` bytes, to the nearest double. Infinity is invalid. */
enum number_form number_parse(const char *text, size_t size, bool decimal_comma, double *value);

/* Whether the string is a number that is not missing. */
bool number_is(const char *text, bool decimal_comma);

/* Also reads what spreadsheets write: either decimal mark, marks between thousands, a per cent sign
 * and a typographic minus. `mark` is the decimal mark, or 0 if it is not known; a GROUPED number
 * then gets the value of a fraction. Returns bits of enum number_form. */
unsigned number_parse_spelt(const char *text, size_t size, char mark, double *value);
bool number_is_spelt(const char *text);

enum { NUMBER_ROOM = 40, RESULT_DIGITS = 15, MODEL_DIGITS = 17 };

/* Each writes at most NUMBER_ROOM bytes, without a NUL, and returns the end of the text. `digits`
 * is RESULT_DIGITS or MODEL_DIGITS; with the latter a number reads back exactly. */
char *number_format_count(char *text, uint64_t count);
char *number_format(char *text, double value, int digits);
