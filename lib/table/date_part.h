/* Private to lib/table: the numbers and words of which dates and periods are made. */
#pragma once

#include "cli/list.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* A month's name has no digits. */
struct date_part {
    int value;
    int digits;
};

static inline size_t word_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    return length;
}

/* The number from 1 of the name that the word abbreviates, or 0. The names end with NULL. */
static inline int word_number(const char *word, size_t length, const char *const *names) {
    for (int i = 0; names[i] && length >= 3; i++)
        if (strncasecmp(word, names[i], length) == 0)
            return i + 1;
    return 0;
}

/* Returns the text after the part, or NULL. */
static inline const char *date_part_take(const char *text, struct date_part *part) {
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    *part = (struct date_part){0};
    for (; isdigit((unsigned char)*text) && part->digits < 9; text++, part->digits++)
        part->value = 10 * part->value + (*text - '0');
    const size_t length = word_length(text);
    if (part->digits > 0) {
        char ending[3] = {0};
        memcpy(ending, text, length == 2 ? 2 : 0);
        return length == 2 && list_has("st,nd,rd,th", ending) ? text + 2 : text;
    }
    part->value = word_number(text, length, months);
    return part->value ? text + length : NULL;
}

static inline const char *date_skip_marks(const char *text) {
    return text + strspn(text, " ,-./_");
}
