/* Libraries of echo state networks, format larc/1. tools/README.md lists the columns. */
#pragma once

#include "esn_table.h"
#include "forecast/larc.h"

enum { LARC_MOST_DIMENSIONS = 256, LARC_MOST_HIDDEN = 1024 };

struct larc_table {
    struct larc_library library;
    struct list variables;
    double step;
    char **places; /* per member, its keys and origin for put_cells; only from larc_table_gather */
};

/* Reads all the models as members. They must share one reservoir. */
struct larc_table larc_table_gather(struct esn_table *models);

/* Writes an embedded library to a file, or for "-" to standard output. */
void larc_table_save(const struct larc_table *table, const char *path);

struct larc_table larc_table_read(const char *path);
