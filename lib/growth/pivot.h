/* The OUT and IN of one node, the pivot, kept up as links are added. All upkeep is one search. */
#pragma once

#include "growth/link_lists.h"

struct pivot {
    bool *reaches[2];     /* by direction: whether each node is in its OUT, and in its IN */
    uint32_t *members[2]; /* of its OUT and IN, itself included */
    uint32_t size[2];
};

/* No pivot yet. False if memory is short. Freeing is safe either way. */
bool pivot_create(struct pivot *pivot, uint32_t nodes);
void pivot_free(struct pivot *pivot);

/* Makes `node` the pivot. That is free if it lies in the pivot's strong component. */
void pivot_move(struct pivot *pivot, const struct link_lists *lists, uint32_t node);

/* Call after the link has been added to the lists. */
void pivot_follow(struct pivot *pivot, const struct link_lists *lists, struct link link);

static inline bool pivot_shares_component(const struct pivot *pivot, uint32_t node) {
    return pivot->reaches[DOWNSTREAM][node] & pivot->reaches[UPSTREAM][node];
}
