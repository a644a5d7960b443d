/* How far a network is from a tree: Alexander (2021), appendix A.1. */
#pragma once

#include "growth/grow.h"

/* shares[k], for the first ends[k] links: of the ordered pairs of distinct nodes that a two-step
 * path joins, the share that a second one joins too. NaN without such pairs. Loops are no steps.
 * Each path is visited once, however many checkpoints there are. */
enum status motifs_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                         double *shares);
