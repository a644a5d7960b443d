/* The tables that the percolation tools write: cluster sizes, and the states of sampled nodes,
 * which are `keys bin CONTROL label x1..xK`. */
#pragma once

#include "graph/percolation.h"
#include "schema/node_table.h"

#define OPTION_BINS(target)                                                                        \
    OPTION_TEXT("bins", target, "FILE",                                                            \
                "Write the states of these nodes, from onion-sample or any table of bin and node")

/* The values of phi or of time at which a graph is looked at. */
struct control {
    size_t steps;
    double *values;
    bool is_date;
};

/* `steps` values from `low` to `high`, ends included. */
struct control control_between(double low, double high, size_t steps);

void put_sizes_header(const struct edge_table *edges, const char *control);
void put_sizes(struct output *output, const char *keys, const struct control *control, size_t step,
               struct cluster_sizes sizes);

struct bin_table {
    struct node_table nodes;
    const struct column *bin;
    size_t width; /* nodes of the largest bin */
};

struct bin_table bin_table_read(const char *path, const struct edge_table *edges);
void put_states_header(const struct edge_table *edges, const struct bin_table *bins,
                       const char *control);

/* One graph's sampled nodes, bin after bin, with room for their states. */
struct watch {
    size_t count;
    uint32_t *nodes, *bins;
    uint8_t *states; /* a row of `count` per step */
};

struct watch watch_create(const struct bin_table *bins, const struct edge_table *edges,
                          size_t graph, size_t steps);

/* Writes the states, with `label` 1 from the threshold on, and frees the watch. A smaller bin is
 * filled up with NA. */
void put_states(struct output *output, const char *keys, const struct bin_table *bins,
                struct watch *watch, const struct control *control, double threshold);
