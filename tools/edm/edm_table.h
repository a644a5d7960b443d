/* The input of the edm tools: columns of numbers in groups and replicates, each in order of time
 * with absent times as missing rows. Without a time they are in the order of the file. */
#pragma once

#include "edm/embedding.h"
#include "schema/roles.h"
#include "schema/time_axis.h"

struct edm_options {
    const char *columns, *replicate, *time, *by;
    const char *library, *predict;
    size_t exclusion, neighbors;
    bool standardize;
    bool unordered; /* no lag or horizon is taken, so rows may share a time */
    struct shard shard;
};

#define EDM_OPTIONS_DEFAULT                                                                        \
    { .neighbors = UNSET }

#define REPLICATE_NAMES "replicate,subject,subject_id,patient,patient_id,participant,participant_id"

#define EDM_SERIES_OPTIONS(options)                                                                \
    OPTION_TEXT("replicate", &(options)->replicate, "COL",                                         \
                "Column that tells short series or subjects apart, or none. They are pooled, "     \
                "and no lag or target crosses from one to another (default: replicate, or "        \
                "subject, patient or participant, also with _id)"),                                \
        OPTION_TIME(&(options)->time), OPTION_BY(&(options)->by, SERIES_KEYS),                     \
        OPTION_SHARD(&(options)->shard)

#define EDM_ROW_OPTIONS(options)                                                                   \
    OPTION_COUNT("exclusion", &(options)->exclusion, 0, 4e9,                                       \
                 "Rows this near a row, or nearer, do not serve it"),                              \
        EDM_SERIES_OPTIONS(options)

#define OPTION_LIBRARY(options)                                                                    \
    OPTION_TEXT("library", &(options)->library, "ROWS",                                            \
                "Rows to learn from, such as 1:100,201:300 (default: all)")

struct edm_group {
    struct problem problem; /* the layout, the ranges, the exclusion and the neighbours */
    const uint32_t *rows;   /* of the table; NO_LABEL for an absent time */
    const double *times;    /* of each row, or NULL */
    double step;            /* the usual one, as in struct series */
    const double **columns; /* standardised, if that was asked for */
    const double **raw;
};

struct edm_table {
    struct table *table;
    struct groups groups;
    struct column *time, *replicate; /* or NULL */
    size_t variables;                /* the first columns: those of --columns */
    size_t width;                    /* with those that only other options name */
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

/* The same for one name. */
size_t edm_table_pick_one(struct edm_table *data, const char *name, const char *option);

/* Reads the rows. A column that never varies is an error if an option named it, and otherwise is
 * left out of the picks that edm_table_varying gives. */
void edm_table_read(struct edm_table *data, const struct edm_options *options);

/* The variables that vary, with a note about the others. Having none is an error. */
struct picks edm_table_varying(const struct edm_table *data);

/* Results that cannot be had. All zero is none. */
struct edm_omissions {
    size_t count;
    size_t group; /* of the first */
    char *reason;
};

/* Records an omission and takes its reason, unless that is NULL. */
bool edm_omit(struct edm_omissions *omissions, size_t group, char *reason);

/* Gives the first reason: as an error if no result is left, else in a note. */
void edm_report_omissions(const struct edm_table *data, const struct edm_omissions *omissions,
                          size_t results);
