/* A given network, made ready to be replayed, and the rows of a replay. */
#pragma once

#include "curve_table.h"
#include "gene_table.h"

struct replay_request {
    struct edge_table *edges;
    struct gene_table ages, damage; /* all zero if not given */
    double every;
    bool shuffle, regulators, summary, motifs;
};

/* What all runs on one graph share. */
struct replay {
    struct history history; /* in file order, or by age */
    double *ranks;          /* of the nodes' ages, or NULL */
    struct checkpoints checkpoints;
};

/* A new array with one for each graph. It uses up the table's edges, and notes how many were
 * repeats and how many nodes have no age. */
struct replay *replays_prepare(const struct replay_request *request);

void put_replay_header(const struct replay_request *request);

/* The rows of the run with this number. `random` orders the links that tie in age, or with
 * `shuffle` all. */
void put_replay(struct output *output, const struct replay_request *request,
                const struct replay *replay, const char *keys, size_t number,
                struct random *random);
