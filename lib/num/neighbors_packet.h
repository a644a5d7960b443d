/* The search behind neighbors_visit: nearby queries walk the tree together, a vector lane each. */
#pragma once

#include "num/neighbors_tree.h"

struct search {
    struct tree tree;
    const struct points *queries;
    size_t wanted;
    int64_t exclusion;
};

/* A thread's own. The arrays of `found`, and `tags`, have one row more than is wanted. */
struct packet {
    struct neighborhood found;
    double (*coordinates)[NEIGHBOR_LANES]; /* per axis, and then the ids */
    int64_t (*tags)[NEIGHBOR_LANES];
    size_t careful_packets; /* those still to come for which ties are expected */
};

/* Fills in the neighbours of the queries that `found` names. */
void packet_search(const struct search *search, struct packet *packet);
