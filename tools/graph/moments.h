/* The times at which a timeline is written. */
#pragma once

#include "graph/timeline.h"
#include "state_table.h"

enum { MOST_MOMENTS = 10000000 };

/* NaN, or UNSET for `steps`, leaves the choice to the timeline. */
struct moment_request {
    double from, to, every;
    size_t steps;
};

/* By default from the first edge to the last, in whole steps if the times are whole. */
struct control moments_choose(const struct moment_request *request, bool is_date,
                              const struct timeline *timeline);
