/* What the words in a column's name, or in a label, say about counts. */
#pragma once

#include <stdbool.h>

#define CUMULATIVE_WORDS "cumulative,cum,cumul,ytd"
#define NEW_WORDS "new,incident"

/* Whether a word of the text is among the comma-separated `words`, in any letter case. Words are
 * runs of letters, and a capital after a small letter starts one. */
bool has_word(const char *text, const char *words);
