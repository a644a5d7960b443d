/* Rankings of a graph's nodes: `keys rank node`, and perhaps a score. */
#pragma once

#include "schema/node_table.h"

struct ranking {
    size_t count;
    uint32_t *nodes; /* the first has rank 1 */
};

/* The header, with a last column `score` unless that is NULL. */
void put_ranking_header(const struct edge_table *edges, const char *score);

/* scores[i] belongs to ranking.nodes[i]. They are NULL if the header has none. */
void put_ranking(struct output *output, const struct edge_table *edges, size_t group,
                 struct ranking ranking, const double *scores);

/* A new array with a ranking for each graph, from any table of nodes: in the order of its column
 * `rank`, or else of its rows. A node counts once, and one that the graph lacks is an error. */
struct ranking *rank_table_read(const char *path, const struct edge_table *edges);

/* Ends the tool as bad usage unless the option's value is a whole count or a share under 1. */
void amount_check(const char *option, double amount);

/* The nodes that it stands for: a share is rounded down, and the result lies from 1 to all. */
static inline uint32_t amount_of(double amount, uint32_t nodes) {
    return (uint32_t)fmin(nodes, fmax(1, amount < 1 ? amount * nodes * (1 + 1e-12) : amount));
}

#define USUAL_CAP 0.01
#define OPTION_CAP(target)                                                                         \
    OPTION_REAL("cap", target, 1e-12, 4e9,                                                         \
                "The graph is broken when no component is larger: a count, or a share under 1")
