/* The command line: one typed table per tool, which parses the options and writes --help. */
#pragma once

#include "cli/list.h"
#include "cli/memory.h"
#include "cli/message.h"
#include "cli/option_spec.h"

#include <math.h>
#include <stdint.h>

/* Fills in the options' values, and handles --help, --version, --threads, --quiet and, for tools
 * that read, the options of the reader. Returns the input file, or NULL for standard input. */
const char *cli_parse(int argc, char **argv, const struct about *about,
                      const struct option_spec *options);

/* Whether the user gave this option. */
bool cli_given(const char *name);

/* Exits as bad usage if the user gave this option and one of the comma-separated others. */
void cli_exclude(const char *name, const char *others);

/* Exits as bad usage if the user gave an option that belongs only to other choices of `option`.
 * settings[i] lists, with commas, the options of choices[i]. */
void cli_only_with(const char *option, const char *const *choices, const char *const *settings,
                   size_t chosen);

/* The argument that the user gave to this option, or NULL. */
const char *cli_text(const char *name);

/* The files of a tool with `many_inputs`. */
struct list cli_inputs(void);

/* Whether this is the tool's main input, and not a file that an option names. */
bool cli_is_input(const char *path);
