/* The OUT and IN of one node, kept up as links are added. All upkeep together is one search. */
#pragma once

#include "growth/link_lists.h"

struct hub {
    bool *reaches[2];     /* by direction: whether each node is in its OUT, and in its IN */
    uint32_t *members[2]; /* of its OUT and IN, itself included */
    uint32_t size[2];
};

/* No hub yet. False if memory is short. Freeing is safe either way. */
bool hub_create(struct hub *hub, uint32_t nodes);
void hub_free(struct hub *hub);

/* Makes `node` the hub. That is free if it lies in the hub's strong component. */
void hub_move(struct hub *hub, const struct link_lists *lists, uint32_t node);

/* Call after the link has been added to the lists. */
void hub_follow(struct hub *hub, const struct link_lists *lists, struct link link);

static inline bool hub_shares_component(const struct hub *hub, uint32_t node) {
    return hub->reaches[DOWNSTREAM][node] & hub->reaches[UPSTREAM][node];
}
