/* The giant components of a growing network. Sizes are exact. Of equally large strong components
 * the giant is the one with the lowest-numbered node. */
#pragma once

#include "growth/grow.h"

/* The largest strong component, what reaches it, what it reaches, and their union. */
enum giant { GIANT_STRONG, GIANT_IN, GIANT_OUT, GIANT_BOW_TIE, GIANT_COUNT };

struct giants {
    uint32_t sizes[GIANT_COUNT];
};

/* giants[k], which starts zeroed, is of the first ends[k] links; `ends` does not fall. With
 * `damaged` it is of the links among the damaged nodes. */
enum status giants_trace(const struct history *history, bool damaged, const size_t *ends,
                         size_t checkpoints, struct giants *giants);

/* Sets bit DOWNSTREAM of marks[node] if the node is in the finished network's giant OUT, and bit
 * UPSTREAM if it is in its IN. */
enum status giants_members(const struct history *history, bool damaged, uint8_t *marks);

/* The first checkpoint at which a giant holds more than `share` of the nodes, or `checkpoints`. */
static inline size_t giants_first_above(const struct giants *giants, size_t checkpoints,
                                        enum giant giant, double share, double nodes) {
    size_t k = 0;
    while (k < checkpoints && giants[k].sizes[giant] / nodes <= share)
        k++;
    return k;
}
