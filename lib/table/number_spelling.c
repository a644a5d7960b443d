/* Numbers as people and spreadsheets write them are put into plain form, and then read. */
#include "table/number.h"

#include "cli/list.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_SPELT = 60 };

/* Copies the text with a plain minus, and with a space for each kind of space and apostrophe. */
static void simplify(const char *text, size_t size, char *copy) {
    static const char *const swaps[][2] = {{"\u2212", "-"}, {"\u00a0", " "}, {"\u202f", " "},
                                           {"\u2009", " "}, {"\u2019", " "}, {"'", " "}};
    for (const char *end = text + size; text < end; copy++) {
        size_t length = 1;
        *copy = *text;
        for (size_t i = 0; i < sizeof swaps / sizeof *swaps && !isdigit((unsigned char)*text); i++)
            if (strlen(swaps[i][0]) <= (size_t)(end - text) &&
                memcmp(text, swaps[i][0], strlen(swaps[i][0])) == 0) {
                length = strlen(swaps[i][0]);
                *copy = *swaps[i][1];
            }
        text += length;
    }
    *copy = '\0';
}

/* Takes out the marks between thousands, if they stand where such marks do: before three digits,
 * or, as in India, before pairs and then three. Returns the mark, or 0. */
static char ungroup(char *text, char decimal_mark) {
    text += *text == '-' || *text == '+';
    const size_t lead = strspn(text, "0123456789");
    const char mark = text[lead];
    if (lead < 1 || lead > 3 || *text == '0' || !mark || !strchr(",. ", mark) ||
        mark == decimal_mark)
        return 0;
    size_t groups = 0;
    size_t digits = 0;
    char *end = text + lead;
    for (; *end == mark; end += 1 + digits, groups++) {
        digits = strspn(end + 1, "0123456789");
        if (digits != 3 && !(digits == 2 && mark == ','))
            return 0;
    }
    const bool in_doubt = groups == 1 && !*end && mark != ' ' && !decimal_mark;
    if (digits != 3 || in_doubt || (*end && *end != ',' && *end != '.'))
        return 0;
    for (char *to = text; (*to = *text); text++)
        to += *text != mark;
    return mark;
}

unsigned number_parse_spelt(const char *text, size_t size, char mark, double *value) {
    unsigned form = number_parse(text, size, false, value);
    if (form != NUMBER_INVALID && (mark != ',' || form <= NUMBER_WHOLE))
        return form;
    *value = NAN;
    if (size > LONGEST_SPELT)
        return NUMBER_INVALID;
    char copy[LONGEST_SPELT + sizeof "e-2"];
    simplify(text, size, copy);
    if (list_has("inf,infinity", copy + (*copy == '-' || *copy == '+')))
        return NUMBER_INFINITE;
    size = strlen(copy);
    const bool percent = size > 1 && copy[size - 1] == '%';
    if (percent)
        copy[size - 1 - (copy[size - 2] == ' ')] = '\0';
    const char group_mark = ungroup(copy, mark);
    const bool comma = strchr(copy, ',') || group_mark == '.';
    form = number_parse(copy, strlen(copy), true, value);
    if (form <= NUMBER_MISSING || (mark && strchr(copy, mark == ',' ? '.' : ',')))
        return NUMBER_INVALID;
    /* Marks between thousands show which mark is the decimal one, and nobody groups a percentage.
     */
    if (group_mark ? group_mark != ' ' || form != NUMBER_WHOLE : percent && form != NUMBER_WHOLE)
        form = NUMBER_FRACTION;
    if (comma)
        form = form == NUMBER_GROUPED ? NUMBER_COMMA_GROUPED : NUMBER_COMMA_FRACTION;
    if (!percent)
        return form;
    size = strlen(copy);
    memcpy(copy + size, "e-2", sizeof "e-2");
    return number_parse(copy, size + 3, true, value) ? form | NUMBER_PERCENT : NUMBER_INVALID;
}

bool number_is_spelt(const char *text) {
    double value;
    return number_parse_spelt(text, strlen(text), 0, &value) > NUMBER_MISSING;
}
