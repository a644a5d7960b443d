/* What edm-screen and edm-select share: a group's complete rows, as samples for one target. */
#pragma once

#include "edm/trial.h"
#include "edm_table.h"

#define NO_COLUMN SIZE_MAX

struct edm_sample_options {
    struct edm_options table;
    const char *targets, *next;
    size_t horizon, dimension, projections, seed;
};

#define EDM_SAMPLE_OPTIONS(options)                                                                \
    OPTION_TEXT("columns", &(options)->table.columns, "COLS",                                      \
                "Candidates and material of the mixtures (default: the numeric columns)"),         \
        OPTION_TEXT("next", &(options)->next, "COL",                                               \
                    "Column with the target's later value, to forecast in place of a later row"),  \
        OPTION_COUNT("projections", &(options)->projections, 1, 1e6,                               \
                     "Draws of random coordinates"),                                               \
        OPTION_SEED(&(options)->seed), EDM_ROW_OPTIONS(&(options)->table)

struct edm_samples {
    struct edm_sample_options options;
    struct edm_table data;
    struct picks columns; /* the variables that vary, and the targets; never `next` */
    struct picks targets; /* places in `columns` */
    size_t next;          /* a column of the table, or NO_COLUMN */
    size_t count;
    struct edm_sample_job {
        size_t group, target; /* the target is a place in `columns` */
    } * jobs;
};

/* Reads the table, and lists the groups and targets that have enough complete rows. Without
 * --target the targets are all columns if `every`, else the first. */
void edm_samples_read(struct edm_samples *input, const char *path, bool every);

/* The samples of a job, and the seed of its streams. Fails if memory is short. */
struct samples edm_samples_gather(const struct edm_samples *input, size_t job, struct arena *arena,
                                  uint64_t *seed);

static inline const char *edm_samples_name(const struct edm_samples *input, size_t column) {
    return input->data.names[input->columns.items[column]];
}
