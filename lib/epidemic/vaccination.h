/* Whom to vaccinate, so that an outbreak from a random first case stays small.
 *
 * Each disease gives a sample of the graph, which keeps an edge with the chance that it transmits.
 * An outbreak fills its first case's cluster, so its mean size goes as the sum of the squared
 * sizes. All nodes are taken out and put back by their rise in that sum. A shake then takes out as
 * many again at random, and puts back down to the budget. */
#pragma once

#include "epidemic/outbreak.h"

/* Shakes end when so many in a row, of so many nodes together, have gained nothing. A shake's work
 * is the nodes of all samples. */
enum { VACCINATION_MOST_SHAKES = 100, VACCINATION_IDLE_SHAKES = 10, VACCINATION_IDLE_NODES = 200 };
#define VACCINATION_SHAKE_WORK 1e8

/* Samples enough to tell nodes apart: 1,000 for up to 1,000 nodes, 200 from 5,000 to 20,000, and
 * then fewer, down to 16. */
size_t vaccination_usual_runs(uint32_t nodes);

/* Writes `budget` nodes of an undirected graph, from 1 to all, the most needed first. */
enum status vaccination_choose(const struct weighted_graph *network, const struct disease *diseases,
                               size_t count, size_t budget, uint32_t *chosen);
