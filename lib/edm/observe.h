/* Sampling a model system as an experiment would: a long series, short ones, or snapshots. */
#pragma once

#include "edm/dynamics.h"
#include "num/status.h"

struct observation {
    const struct dynamics_model *model;
    size_t rows;
    size_t fragment; /* rows of each short series, 1 for snapshots, or 0 for one long series */
    size_t spurious; /* more columns, from independent runs */
    double every, burn_in;
    double noise; /* as a share of each column's standard deviation */
    double coupling, feedback;
    uint64_t seed;
};

/* The step that integrates: the model's own, or the next shorter that divides `every`. */
double observation_step(const struct observation *observation);

static inline size_t observation_width(const struct observation *observation) {
    return 1 + observation->model->observed + observation->spurious;
}

/* Writes rows of the time, the variables and the spurious columns, for `count` runs in turn. Short
 * series and snapshots start at random times and come in random order. Run 0 starts from the
 * model's standard state if it has one; all others are nudged, and run on for a random time so that
 * they part. */
enum status observe(const struct observation *observation, uint64_t first_run, size_t count,
                    double *tables);
