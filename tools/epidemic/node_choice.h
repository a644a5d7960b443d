/* An option that picks nodes: so many at random, or those that it names. */
#pragma once

#include "num/random.h"
#include "schema/rank_table.h"

#define NODE_CHOICE_HELP                                                                           \
    "a count or a share under 1, picked at random; names, as in a,b or 7, with a comma; or "       \
    "@FILE, a table with a column node"

struct node_choice {
    const char *option, *text; /* the text may be NULL, for no nodes */
    struct draw amount;        /* 0 if nodes are named */
    bool is_amount;
};

/* Sets the amount, and returns whether the text is one. */
bool node_choice_parse(struct node_choice *choice);

/* A new array of each graph's named nodes. A name that a graph lacks is an error. */
struct ranking *node_choice_find(const struct node_choice *choice, const struct edge_table *edges);

/* How many to pick at random: for one run, or at most if `random` is NULL. */
size_t node_choice_count(const struct node_choice *choice, uint32_t nodes, struct random *random);
