#include "cli/progress.h"

#include "num/platform.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

/* Guarded by the lock of stderr. */
static double next_draw;
static int screen;
static bool on_terminal;
static bool on_screen;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void progress_show(double share) {
    flockfile(stderr);
    if (next_draw == 0) {
        next_draw = seconds() + 1;
        /* A pipeline collects standard error, and passes the terminal on another descriptor. */
        const char *passed = getenv("PHASEPIPE_PROGRESS");
        screen = passed ? (int)strtol(passed, NULL, 10) : STDERR_FILENO;
        on_terminal = isatty(screen);
    }
    if (on_terminal && seconds() >= next_draw) {
        dprintf(screen, "\r%s [%-*.*s] %3.0f%%\033[K\r", PLATFORM_PROGRAM, BAR_WIDTH,
                (int)(share * BAR_WIDTH), "##############################", 100 * share);
        next_draw = seconds() + 0.1;
        on_screen = true;
    }
    funlockfile(stderr);
}

void progress_hide(void) {
    next_draw = INFINITY;
}

void progress_erase(void) {
    flockfile(stderr);
    if (on_screen)
        dprintf(screen, "\033[K");
    on_screen = false;
    funlockfile(stderr);
}
