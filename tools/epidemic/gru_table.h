/* GRU forecasters as a table, in format gru/1. forecasting.md beside this file lists the columns.
 */
#pragma once

#include "gru_input.h"

enum { GRU_MOST_UNITS = 1024, GRU_LONGEST = 1000 };

struct gru_model {
    struct forecaster forecaster;
    struct gru_roles roles;
    double step;
};

/* Writes the header and the row, with how the model was trained. */
void put_gru_model(struct output *output, const struct gru_model *model,
                   const struct gru_recipe *recipe, size_t seed, const struct gru_outcome *outcome);

/* Reads a table of exactly one model. */
struct gru_model gru_model_read(const char *path);
