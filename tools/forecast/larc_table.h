/* Libraries of echo state networks, format larc/1. reservoirs.md lists the columns. */
#pragma once

#include "cli/list.h"
#include "forecast/larc.h"

enum { LARC_MOST_DIMENSIONS = 256, LARC_MOST_HIDDEN = 1024 };

/* A library is one line, and the reader takes lines of 1 GB. */
enum { LARC_MOST_NUMBERS = 30000000 };

struct larc_table {
    struct larc_library library;
    struct list variables;
    double step;
};

/* Writes an embedded library to a file, or for "-" to standard output. */
void larc_table_save(const struct larc_table *table, const char *path);

struct larc_table larc_table_read(const char *path);
