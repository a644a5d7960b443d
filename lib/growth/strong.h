/* The largest strong component of a growing network, at many times at once. */
#pragma once

#include "growth/link_lists.h"
#include "num/status.h"

/* Of equally large components, the one that holds the lowest-numbered node. */
struct giant_core {
    uint32_t node; /* its lowest-numbered */
    uint32_t size;
};

/* cores[k] is that of the first ends[k] links. `ends` does not fall, and there is at least one
 * node. The time grows as links x log(checkpoints). */
enum status strong_trace(const struct edges *edges, const size_t *ends, size_t checkpoints,
                         struct giant_core *cores);
