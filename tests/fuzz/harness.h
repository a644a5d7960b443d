/* Each other C file here is one fuzzer, and defines `fuzz`. */
#pragma once

#include <stddef.h>

/* The input is both the file at `path` and the string `text`. A refusal returns to the harness. */
void fuzz(const char *path, const char *text, size_t size);
