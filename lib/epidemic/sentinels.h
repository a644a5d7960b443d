/* Which nodes to watch, so that an outbreak is seen after few cases.
 *
 * Each disease gives an outbreak from a random first case. It costs the cases before its first
 * sentinel, or all that were recorded. The node that saves most is added again and again. Savings
 * only fall, so one is counted afresh only when it leads (Leskovec and others 2007). */
#pragma once

#include "epidemic/outbreak.h"

enum { SENTINELS_RECORDED = 100, SENTINELS_MOST_RUNS = 10000000 };

/* 20 outbreaks a node, but from 20,000 to 500,000. */
size_t sentinels_usual_runs(uint32_t nodes);

/* Writes `budget` nodes, at most all, the most useful first. The diseases do not wane. */
enum status sentinels_choose(const struct weighted_graph *network, const struct disease *diseases,
                             size_t count, size_t budget, uint32_t *chosen);
