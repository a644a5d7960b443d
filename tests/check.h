/* Assertions for the C tests. Each file is a program, and the first failure ends it. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check_that(int holds, const char *what, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    _Exit(1);
}

static inline void check_near(double value, double expected, double tolerance, const char *what,
                              const char *file, int line) {
    if (fabs(value - expected) <= tolerance)
        return;
    fprintf(stderr, "%s:%d: %s is %.17g, not within %g of %.17g\n", file, line, what, value,
            tolerance, expected);
    _Exit(1);
}

#define CHECK(condition) check_that(!!(condition), #condition, __FILE__, __LINE__)
#define CHECK_NEAR(value, expected, tolerance)                                                     \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
