/* A directed network that grows link by link. Each node lists its neighbours in both directions, in
 * a chain of small blocks, so that most lists lie within one cache line. */
#pragma once

#include "graph/graph.h"

struct link {
    uint32_t source, target;
};

static inline struct link link_at(const struct edges *edges, size_t index) {
    return (struct link){edges->source[index], edges->target[index]};
}

/* Along the links, to a node's OUT, or against them, to its IN. */
enum flow { DOWNSTREAM, UPSTREAM };

static inline enum flow reverse(enum flow direction) {
    return direction == UPSTREAM ? DOWNSTREAM : UPSTREAM;
}

enum { BLOCK_ROOM = 6, SKETCH_BITS = 29 };

struct link_block {
    uint32_t count : 3; /* of neighbours here */
    uint32_t sketch
        : SKETCH_BITS; /* a bit for each here and further down, which rules most others out */
    uint32_t next;     /* a full block, or 0 */
    uint32_t neighbors[BLOCK_ROOM];
};

struct link_lists {
    uint32_t nodes;
    struct link_block *blocks[2]; /* by direction; a node's chain starts at its own number */
    uint32_t used[2];
};

/* Without links, and with room for `links`. False if memory is short. Freeing is safe either way.
 */
bool link_lists_create(struct link_lists *lists, uint32_t nodes, size_t links);
void link_lists_free(struct link_lists *lists);

void link_lists_add(struct link_lists *lists, struct link link);

bool link_lists_has(const struct link_lists *lists, struct link link);

/* Searches from `start`, which is not yet `seen`, past no node that is. It marks the nodes that it
 * finds, lists them in `found`, which needs room for one more, and returns their number. The search
 * is complete unless that is above `most`. */
uint32_t link_lists_search(const struct link_lists *lists, enum flow direction, uint32_t start,
                           uint32_t most, bool *restrict seen, uint32_t *restrict found);

/* for (block = link_lists_first(...); block; block = link_lists_next(...)) walks one list. */
static inline const struct link_block *link_lists_first(const struct link_lists *lists,
                                                        enum flow direction, uint32_t node) {
    return &lists->blocks[direction][node];
}

static inline const struct link_block *link_lists_next(const struct link_lists *lists,
                                                       enum flow direction,
                                                       const struct link_block *block) {
    return block->next ? &lists->blocks[direction][block->next] : NULL;
}

static inline void link_lists_prefetch(const struct link_lists *lists, enum flow direction,
                                       uint32_t node) {
    __builtin_prefetch(link_lists_first(lists, direction, node));
}
