/* The reproduction number on a graph: the nodes that a case infects, if it was itself infected
 * along an arc and all others are susceptible. An arc of weight w is open with chance T = ratio w /
 * (ratio w + 1), where the ratio is rate / gamma. With equal weights R0 = T (<k^2> / <k> - 1), or T
 * <in out> / <k> if directed. */
#pragma once

#include "graph/weights.h"

/* For a ratio of infinity it is the branching, which no R0 reaches. */
enum status reproduction_number(const struct weighted_graph *network, bool directed, double ratio,
                                double *r0);

/* The ratio that gives an R0 above 0 and below the branching. */
enum status reproduction_ratio(const struct weighted_graph *network, bool directed, double r0,
                               double *ratio);
