/* The correlations of degrees in a growing network, kept up from checkpoint to checkpoint. */
#pragma once

#include "growth/grow.h"

/* Pearson's, and NaN if either side is constant. */
struct correlations {
    uint32_t active;           /* nodes with a link */
    double assortativity;      /* of a link's source's in-degree and target's out-degree (2.6) */
    double degree_sensitivity; /* of out-degree and sensitivity, over the active nodes */
};

/* correlations[k] is of the first ends[k] links, and `ends` does not fall. */
enum status degrees_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                          struct correlations *correlations);
