/* Errors and notes on standard error, each one line that starts with the tool's name. */
#pragma once

#include "num/status.h"

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* Bad data or a failed write: exits with status 1. Any thread may call it. */
_Noreturn void cli_fail(const char *format, ...) PRINTF_LIKE(1);

/* Bad usage: exits with status 2. */
_Noreturn void cli_misuse(const char *format, ...) PRINTF_LIKE(1);

/* Fails unless a library call succeeded. */
void cli_check(enum status status);

/* Says something that the user should know, unless --quiet. */
void cli_note(const char *format, ...) PRINTF_LIKE(1);

/* "s" unless the count is 1. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Set by --quiet. */
extern bool cli_quiet;
