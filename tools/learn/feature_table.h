/* Tables of samples: any numeric columns, such as the states of sampled nodes. */
#pragma once

#include "learn/rows.h"
#include "schema/roles.h"
#include "table/groups.h"

#include <stdatomic.h>

#define STATE_KEYS "graph,bin"

/* What tsne-kmeans adds to a table. These are never features by default. */
#define EMBEDDING_NAMES "tsne1,tsne2,cluster"

struct feature_columns {
    const char *values, *by;
};

#define FEATURE_OPTIONS(columns)                                                                   \
    OPTION_TEXT(                                                                                   \
        "columns", &(columns)->values, "COLS",                                                     \
        "Columns of features (default: the numeric ones, but for ids, keys, times, phi and "       \
        "label): " COLUMNS_SYNTAX),                                                                \
        OPTION_BY(&(columns)->by, STATE_KEYS)

struct feature_table {
    struct table *table;
    struct variables features;
    struct groups groups;
    atomic_size_t incomplete;
};

/* Asks for the features and the keys. Ask for the control before this; it is bad usage to name it
 * as a feature. */
struct feature_table feature_table_choose(struct table *table,
                                          const struct feature_columns *columns);
void feature_table_read(struct feature_table *samples);

/* A new matrix of the group's features, on any thread. A column without any value in the group is
 * left out, and then each row that lacks one. `*kept` is a new array of the table's rows that stay,
 * in the order of `order`, or of the file if that is NULL. */
struct rows feature_table_rows(struct feature_table *samples, size_t group, const double *order,
                               uint32_t **kept);

/* Says how many rows were left out, if any. */
void feature_table_note(const struct feature_table *samples);
