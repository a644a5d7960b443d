/* Private to lib/cli: the value of one option, to and from text. */
#pragma once

#include "cli/option_spec.h"

/* Stores the value that `text` spells, or exits as bad usage. */
void option_value_parse(const struct option_spec *option, const char *text);

/* A new string: the option's help with its choices and its default. */
char *option_value_describe(const struct option_spec *option);
