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

/* For training. The targets are the comma-separated ones, or else I, or else all that vary. A
 * column that is constant in every group is a feature. This puts the series' columns in the roles'
 * order. */
struct gru_roles gru_roles_choose(struct series_table *series, const char *targets);

/* For forecasting: the inputs and constants as a new comma-separated string. The table must have
 * them. */
char *gru_roles_columns(const struct gru_roles *roles, const struct table *table);

/* The scale that suits an input, by its name and those of the others. */
enum scale_kind gru_roles_scale(const struct gru_roles *roles, size_t input);

/* A new array with a sequence per group, none held out, of series whose columns are the inputs and
 * then the constants. `path` is the table of features, or NULL; if the roles name none of its
 * columns, they get all its numeric ones. */
struct sequence *gru_sequences(struct series_table *series, const char *path,
                               struct gru_roles *roles);

/* Holds out about this share: of the graphs, or else of the groups, or else of the rows. */
void gru_hold_out(const struct series_table *series, double share, struct random *random,
                  struct sequence *sequences);

/* Fails unless every series with more than one row has this step. */
void gru_check_step(const struct series_table *series, double step);
