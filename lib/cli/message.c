#include "cli/message.h"

#include "cli/progress.h"
#include "num/platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

bool cli_quiet;

static void say(const char *format, va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    /* Values quoted from a file must not break the line or steer the terminal. */
    for (char *byte = text; *byte; byte++)
        if ((unsigned char)*byte < ' ')
            *byte = ' ';
    progress_erase();
    fprintf(stderr, "%s: %s\n", PLATFORM_PROGRAM, text);
}

/* The lock is never released, so that of several failing threads only the first speaks. Exit
 * handlers are skipped because the other threads are still at work. */
_Noreturn static void stop(int status, const char *format, va_list arguments) {
    flockfile(stderr);
    say(format, arguments);
    _exit(status);
}

void cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(1, format, arguments);
}

void cli_misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(2, format, arguments);
}

void cli_check(enum status status) {
    if (status != STATUS_OK)
        cli_fail("%s", status_text(status));
}

void cli_note(const char *format, ...) {
    if (cli_quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}
