/* What the words in a column's name, or in a label, say about counts. */
#pragma once

#include <stdbool.h>

#define CUMULATIVE_WORDS "cumulative,cum,cumul,ytd"
#define NEW_WORDS "new,incident"

/* Whether a word of the text is among the comma-separated `words`, in any letter case. Words are
 * runs of letters, and a capital after a small letter starts one. */
bool has_word(const char *text, const char *words);

/* Whether a column of this name holds rates or shares. Cases per day are counts. */
bool is_rate_name(const char *name);

/* Whether the name is that of ages, and whether it is that of ages, sexes or races. */
bool is_age_name(const char *name);
bool is_demographic_name(const char *name);

/* Whether a label such as "All ages" says that it stands for all the others. */
bool is_total_label(const char *label);
