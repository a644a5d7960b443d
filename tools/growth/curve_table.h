/* The curves of a growing network: its checkpoints, and the columns of measures at each. */
#pragma once

#include "cli/options.h"
#include "growth/measures.h"
#include "table/output.h"

#define GIANTS "gscc,gin,gout,gbt"
#define DAMAGED_GIANTS "gscc_damaged,gin_damaged,gout_damaged,gbt_damaged"

#define OPTION_MOTIFS(target)                                                                      \
    OPTION_FLAG("motifs", target,                                                                  \
                "Add motifs: of the pairs of nodes that a two-step path joins, the share that a "  \
                "second one joins too")

enum { MOST_CHECKPOINTS = 10000000 };

/* Counts of links, rising. */
struct checkpoints {
    size_t count, capacity;
    size_t *ends;
};

/* Adds one, unless it is not beyond the last. */
void checkpoints_add(struct checkpoints *checkpoints, size_t end);

/* Adds one every `every` links per node, to the nearest link, and then `end` itself. */
void checkpoints_extend(struct checkpoints *checkpoints, uint32_t nodes, double every, size_t end);

/* measures_trace, which ends the tool if memory is short. */
struct measures curves_measure(const struct history *history, const struct checkpoints *checkpoints,
                               enum detail detail);

/* These end the row, of checkpoint k. The columns of damage are there if the nodes have any. */
void put_curve_header(bool damage, bool motifs);
void put_curve_row(struct output *output, double nodes, const struct measures *measures, size_t k);
