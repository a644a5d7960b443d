/* An option that picks nodes: so many at random, or those that it names. */
#pragma once

#include "num/random.h"
#include "schema/edge_table.h"

#define NODE_CHOICE_HELP                                                                           \
    "a count or a share under 1, picked at random; names, as in a,b or 7, with a comma; or "       \
    "@FILE, a table with a column node"

struct node_choice {
    const char *option;
    struct draw amount; /* 0 if nodes are named */
    struct list names;
};

/* `text` may be NULL, for no nodes. */
struct node_choice node_choice_parse(const char *option, const char *text);

/* A new array of the named nodes. A name that the graph lacks is an error. */
uint32_t *node_choice_find(const struct node_choice *choice, const struct edge_table *edges,
                           size_t group);

/* How many to pick at random: for one run, or at most if `random` is NULL. */
size_t node_choice_count(const struct node_choice *choice, uint32_t nodes, struct random *random);
