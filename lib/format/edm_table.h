/* The input of the edm tools: columns of numbers in the order of the file, in groups and
 * replicates. A time column is only carried along. */
#pragma once

#include "edm/embedding.h"
#include "format/roles.h"
#include "table/groups.h"

struct edm_options {
    const char *columns, *replicate, *time, *by;
    const char *library, *predict;
    size_t exclusion, neighbors;
    bool standardize;
    struct shard shard;
};

#define EDM_OPTIONS_DEFAULT                                                                        \
    { .neighbors = UNSET }

#define EDM_ROW_OPTIONS(options)                                                                   \
    OPTION_COUNT("exclusion", &(options)->exclusion, 0, 4e9,                                       \
                 "Rows this near a row, or nearer, do not serve it"),                              \
        OPTION_TEXT("replicate", &(options)->replicate, "COL",                                     \
                    "Column that tells short series apart, or none. They share one library, and "  \
                    "no lag or target crosses from one to another (default: replicate)"),          \
        OPTION_TEXT("time", &(options)->time, "COL",                                               \
                    "Column of times, which is no variable (default: the first of " TIME_NAMES     \
                    ")"),                                                                          \
        OPTION_BY(&(options)->by, SERIES_KEYS), OPTION_SHARD(&(options)->shard)

#define OPTION_LIBRARY(options)                                                                    \
    OPTION_TEXT("library", &(options)->library, "ROWS",                                            \
                "Rows to learn from, such as 1:100,201:300 (default: all)")

struct edm_group {
    struct problem problem; /* the timeline, the ranges, the exclusion and the neighbours */
    const uint32_t *rows;   /* of the table */
    const double **columns; /* standardised, if that was asked for */
    const double **raw;
};

struct edm_table {
    struct table *table;
    struct groups groups;
    const struct column *time, *replicate; /* or NULL */
    size_t variables;                      /* the first columns: those of --columns */
    size_t width;                          /* with those that only other options name */
    const char **names;
    struct column **columns;
    bool *named; /* by an option */
    struct edm_group *items;
};

/* Opens a table, and asks for the variables. */
struct edm_table edm_table_open(const char *path, const struct edm_options *options);

/* The columns that an option names, which are asked for if they are not yet. */
struct picks {
    size_t count;
    size_t *items;
};
struct picks edm_table_pick(struct edm_table *data, const char *names, const char *option);

/* The same for one name. NULL gives the first variable. */
size_t edm_table_pick_one(struct edm_table *data, const char *name, const char *option);

/* Reads the rows. A column that never varies is an error if an option named it, and otherwise is
 * left out of the picks that edm_table_varying gives. */
void edm_table_read(struct edm_table *data, const struct edm_options *options);

/* The variables that vary, with a note about the others. Having none is an error. */
struct picks edm_table_varying(const struct edm_table *data);

/* Says what is wrong with a group: as an error if it is the only one, else as a note. */
void edm_table_complain(const struct edm_table *data, size_t group, const char *format, ...)
    PRINTF_LIKE(3);

/* Complains unless the column varies within the group. */
bool edm_table_check_varies(const struct edm_table *data, size_t group, size_t column);
