/* The measures of Alexander (2021), chapter 2, at checkpoints of a network's history. */
#pragma once

#include "growth/degrees.h"
#include "growth/giants.h"

/* How far to go. Each includes those before it. */
enum detail { DETAIL_GIANTS, DETAIL_CORRELATIONS, DETAIL_MOTIFS };

/* By checkpoint. NULL if not asked for, and `damaged` if the history has no damage. */
struct measures {
    struct giants *giants, *damaged;
    struct correlations *correlations;
    double *motifs;
};

/* Checkpoint k is after ends[k] links, and `ends` does not fall. The parts share the threads. The
 * caller frees the measures, whatever the status. */
enum status measures_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                           enum detail detail, struct measures *measures);
void measures_free(struct measures *measures);
