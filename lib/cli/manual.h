/* Private to lib/cli: a tool's man page and bash completion, made from its option table. */
#pragma once

#include "cli/option_spec.h"

/* Both write to standard output. `helps` holds each option's text, with its default. */
void manual_print_page(const struct about *about, const struct option_spec *options,
                       const char *const *helps, size_t count, const char *version);
void manual_print_completion(const struct option_spec *options, size_t count);
