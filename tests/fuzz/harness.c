/* Stands in for cli/message.c, so that refusing an input ends the run and not the process. A tool
 * keeps its memory until it exits, so whatever a run allocated is freed after it. */
#include "harness.h"

#include "cli/message.h"

#include <omp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

__attribute__((weak)) int
__sanitizer_install_malloc_and_free_hooks( // NOLINT(bugprone-reserved-identifier)
    void (*on_malloc)(const volatile void *, size_t), void (*on_free)(const volatile void *));
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

bool cli_quiet = true;
static jmp_buf refusal;

enum { MOST_BLOCKS = 1 << 20 };
static void *blocks[MOST_BLOCKS];
static size_t block_count;
static _Thread_local bool running;

static void on_malloc(const volatile void *block, size_t size) {
    (void)size;
    if (running && block_count < MOST_BLOCKS)
        blocks[block_count++] = (void *)block;
}

static void on_free(const volatile void *block) {
    for (size_t i = block_count; running && i-- > 0;)
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            return;
        }
}

/* Messages are formatted all the same, since their arguments come from the input. */
#define FORMAT_MESSAGE(format)                                                                     \
    char text[2048];                                                                               \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof text, format, arguments);                                               \
    va_end(arguments)

void cli_fail(const char *format, ...) {
    FORMAT_MESSAGE(format);
    longjmp(refusal, 1);
}

void cli_misuse(const char *format, ...) {
    FORMAT_MESSAGE(format);
    longjmp(refusal, 1);
}

void cli_note(const char *format, ...) {
    FORMAT_MESSAGE(format);
}

void cli_check(enum status status) {
    if (status != STATUS_OK)
        longjmp(refusal, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int file;
    static char path[32];
    if (!file) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        /* These libraries allocate on first use, and keep it. */
        omp_set_num_threads(1);
        omp_get_max_threads();
        timegm(&(struct tm){0});
        if (__sanitizer_install_malloc_and_free_hooks)
            __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    }
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != (ssize_t)size)
        abort();
    const int lowest_free = dup(file);
    close(lowest_free);
    char *text = strndup((const char *)data, size);
    running = true;
    if (!setjmp(refusal))
        fuzz(path, text, size);
    running = false;
    free(text);
    while (block_count > 0)
        free(blocks[--block_count]);
    close(lowest_free);
    return 0;
}
