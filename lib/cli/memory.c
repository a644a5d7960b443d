#include "cli/memory.h"

#include "num/large.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *checked(void *memory, size_t count, size_t size) {
    if (!memory)
        cli_fail("not enough memory for another %.0f MB", (double)count * (double)size / 1e6);
    return memory;
}

void *cli_allocate(size_t count, size_t size) {
    return checked(large_calloc(count, size ? size : 1), count, size);
}

void *cli_allocate_apart(size_t count, size_t size) {
    return memset(checked(aligned_alloc(APART, count * size), count, size), 0, count * size);
}

void *cli_resize(void *memory, size_t count, size_t size) {
    memory = checked(reallocarray(memory, count ? count : 1, size ? size : 1), count, size);
    return large_advise(memory, count * size);
}

char *cli_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        cli_fail("%s", status_text(STATUS_NO_MEMORY));
    return text;
}
