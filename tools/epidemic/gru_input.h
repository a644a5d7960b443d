/* What a GRU forecaster reads: series, and static features from their own columns or a table. */
#pragma once

#include "epidemic/forecaster.h"
#include "schema/series_table.h"

/* Which column plays which part. */
struct gru_roles {
    struct list inputs; /* the targets first */
    size_t targets;
    struct list constants; /* columns of the series that serve as features */
    struct list features;  /* columns of the table of features */
};

/* Where a name stands among these, in any letter case, or `count`. */
size_t gru_position(const char *const *names, size_t count, const char *name);

/* Whether the names include S, I and R. */
bool gru_has_compartments(const char *const *names, size_t count);

/* A new array with a sequence per group, none held out, of series whose columns are the inputs and
 * then the constants. `path` is the table of features, or NULL; if the roles name none of its
 * columns, they get all its numeric ones. */
struct sequence *gru_sequences(struct series_table *series, const char *path,
                               struct gru_roles *roles);

/* Fails unless every series with more than one row has this step. */
void gru_check_step(const struct series_table *series, double step);
