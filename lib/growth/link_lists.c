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
    free(lists->blocks[DOWNSTREAM]);
}

static uint32_t sketch_bit(uint32_t node) {
    return 1U << node % SKETCH_BITS;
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
    first->sketch = (first->sketch | sketch_bit(neighbor)) & ((1U << SKETCH_BITS) - 1);
}

void link_lists_add(struct link_lists *lists, struct link link) {
    append(lists, DOWNSTREAM, link.source, link.target);
    append(lists, UPSTREAM, link.target, link.source);
}

static bool holds(const struct link_block *block, uint32_t node) {
    for (uint32_t i = 0; i < block->count; i++)
        if (block->neighbors[i] == node)
            return true;
    return false;
}

/* Both lists would hold the link, so the shorter one settles it. */
bool link_lists_has(const struct link_lists *lists, struct link link) {
    const struct link_block *targets = link_lists_first(lists, DOWNSTREAM, link.source);
    const struct link_block *sources = link_lists_first(lists, UPSTREAM, link.target);
    while (targets && sources && (targets->sketch & sketch_bit(link.target)) &&
           (sources->sketch & sketch_bit(link.source))) {
        if (holds(targets, link.target) || holds(sources, link.source))
            return true;
        targets = link_lists_next(lists, DOWNSTREAM, targets);
        sources = link_lists_next(lists, UPSTREAM, sources);
    }
    return false;
}

/* Neither a list's length nor whether a neighbour is new can be predicted. So whole blocks are
 * copied into one run, and each neighbour in it is listed anyway and only then counted. The rest of
 * a long list waits for the next run, which gives its memory time to arrive. */
uint32_t link_lists_search(const struct link_lists *lists, enum flow direction, uint32_t start,
                           uint32_t most, bool *restrict seen, uint32_t *restrict found) {
    enum { BLOCKS = 32 };
    const struct link_block *blocks = lists->blocks[direction];
    uint32_t run[BLOCKS * BLOCK_ROOM];
    uint32_t waiting[BLOCKS];
    size_t waiting_count = 0;
    size_t count = 1;
    found[0] = start;
    seen[start] = true;
    for (size_t done = 0; (waiting_count > 0 || done < count) && count <= most;) {
        const size_t rests = waiting_count;
        const size_t taken = rests + count - done < BLOCKS ? rests + count - done : BLOCKS;
        size_t length = 0;
        waiting_count = 0;
        for (size_t i = 0; i < taken; i++) {
            const struct link_block *block = &blocks[i < rests ? waiting[i] : found[done++]];
            memcpy(run + length, block->neighbors, sizeof block->neighbors);
            length += block->count;
            __builtin_prefetch(&blocks[block->next]);
            waiting[waiting_count] = block->next;
            waiting_count += block->next != 0;
        }
        const size_t known = count;
        for (size_t i = 0; i < length; i++) {
            found[count] = run[i];
            count += !seen[run[i]];
            seen[run[i]] = true;
        }
        for (size_t i = known; i < count; i++)
            __builtin_prefetch(&blocks[found[i]]);
    }
    return (uint32_t)count;
}
