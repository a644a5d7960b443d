/* What sir-vaccinate and sir-sentinels share: they spend a budget of nodes on each graph, by
 * simulation. */
#pragma once

#include "outbreak_site.h"

struct budget_task {
    struct outbreak_sites sites;
    double budget;
    size_t runs; /* or UNSET */
    struct shard shard;
    size_t (*usual_runs)(uint32_t nodes);
    enum status (*choose)(const struct weighted_graph *network, const struct disease *diseases,
                          size_t count, size_t budget, uint32_t *chosen);
};

#define USUAL_BUDGET 0.05
#define OPTION_BUDGET(target)                                                                      \
    OPTION_REAL("budget", target, 1e-12, 4e9, "Nodes to choose: a count, or a share under 1")

/* Reads the graphs and writes `keys rank node`. Its runs are not those of sir-network, whatever the
 * seeds. */
void put_chosen_nodes(struct budget_task *task, const char *path);
