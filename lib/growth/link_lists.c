#include "growth/link_lists.h"

#include "num/large.h"

#include <stdlib.h>
#include <string.h>

bool link_lists_create(struct link_lists *lists, uint32_t nodes, size_t links) {
    const size_t room = nodes + links / BLOCK_ROOM;
    const size_t bytes = (2 * room + 1) * sizeof(struct link_block);
    struct link_block *blocks = large_advise(aligned_alloc(sizeof *blocks, bytes), bytes);
    *lists = (struct link_lists){.nodes = nodes, .used = {nodes, nodes}};
    if (!blocks)
        return false;
    for (size_t direction = 0; direction < 2; direction++)
        lists->blocks[direction] = memset(blocks + direction * room, 0, nodes * sizeof *blocks);
    return true;
}

void link_lists_free(struct link_lists *lists) {
    free(lists->blocks[0]);
}

/* A full first block moves down the chain, so that adding never has to walk it. */
static void append(struct link_lists *lists, enum flow direction, uint32_t node,
                   uint32_t neighbor) {
    struct link_block *first = &lists->blocks[direction][node];
    if (first->count == BLOCK_ROOM) {
        lists->blocks[direction][lists->used[direction]] = *first;
        first->next = lists->used[direction]++;
        first->count = 0;
    }
    first->neighbors[first->count++] = neighbor;
}

void link_lists_add(struct link_lists *lists, struct link link) {
    append(lists, DOWNSTREAM, link.source, link.target);
    append(lists, UPSTREAM, link.target, link.source);
}

static bool holds(const struct link_block *block, uint32_t node) {
    bool found = false;
    for (uint32_t i = 0; i < BLOCK_ROOM; i++)
        found |= (i < block->count) & (block->neighbors[i] == node);
    return found;
}

/* Both lists would hold the link, so the shorter one settles it. */
bool link_lists_has(const struct link_lists *lists, struct link link) {
    const struct link_block *targets = link_lists_first(lists, DOWNSTREAM, link.source);
    const struct link_block *sources = link_lists_first(lists, UPSTREAM, link.target);
    while (targets && sources) {
        if (holds(targets, link.target) || holds(sources, link.source))
            return true;
        targets = link_lists_next(lists, DOWNSTREAM, targets);
        sources = link_lists_next(lists, UPSTREAM, sources);
    }
    return false;
}
