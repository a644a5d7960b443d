/* The curves of a growing network: its checkpoints, and the columns of measures at each. */
#pragma once

#include "cli/options.h"
#include "growth/measures.h"
#include "table/output.h"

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

struct curves {
    const struct history *history;
    struct measures *measures; /* by checkpoint */
    double *motifs;            /* the same, or NULL */
};

struct curves curves_measure(const struct history *history, const struct checkpoints *checkpoints,
                             bool motifs);
void curves_free(struct curves *curves);

/* These end the row. The columns that need sensitivities and damage are there if the nodes have
 * them.
 */
void put_curve_header(bool damage, bool motifs);
void put_curve_row(struct output *output, const struct curves *curves, size_t checkpoint);

/* For each giant, the density of the first checkpoint at which its share is above `threshold`. */
void put_transition_header(void);
void put_transition_row(struct output *output, const struct history *history,
                        const struct checkpoints *checkpoints, double threshold);
