/* The measures of Alexander (2021), chapter 2, at checkpoints of a network's history. */
#pragma once

#include "growth/grow.h"

/* The largest strong component, what reaches it, what it reaches, and their union. */
enum giant { GIANT_STRONG, GIANT_IN, GIANT_OUT, GIANT_BOW_TIE, GIANT_COUNT };

struct measures {
    uint32_t giants[GIANT_COUNT];
    uint32_t damaged[GIANT_COUNT]; /* the same among the damaged nodes alone */
    uint32_t active;               /* nodes with a link */
    double assortativity, degree_sensitivity;
};

/* measures[k] is of the first ends[k] links; `ends` does not fall. Sizes are exact. Of equally
 * large strong components the giant is the one with the lowest-numbered node. `measures` starts
 * zeroed, and without `correlations` only its giants are filled in. */
enum status measures_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                           bool correlations, struct measures *measures);

/* Sets bit DOWNSTREAM of marks[node] if the node is in the finished network's giant OUT, and bit
 * UPSTREAM if it is in its IN. With `damaged`, in those of the damaged subnetwork. */
enum status measures_members(const struct history *history, bool damaged, uint8_t *marks);
