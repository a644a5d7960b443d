/* Disjoint sets of nodes that merge, by size and with path halving. */
#pragma once

#include <stdint.h>

/* links[v] is v's parent, or minus the size of its cluster if v is the root. */
static inline void clusters_reset(int32_t *links, uint32_t nodes) {
    for (uint32_t node = 0; node < nodes; node++)
        links[node] = -1;
}

static inline uint32_t clusters_root(int32_t *links, uint32_t node) {
    while (links[node] >= 0) {
        if (links[links[node]] >= 0)
            links[node] = links[links[node]];
        node = (uint32_t)links[node];
    }
    return node;
}

static inline void clusters_prefetch_parent(const int32_t *links, uint32_t node) {
    __builtin_prefetch(
        &links[links[node] & ~(links[node] >> 31)]); /* a root gives 0, without a branch */
}

static inline uint32_t clusters_size(const int32_t *links, uint32_t root) {
    return (uint32_t)-links[root];
}

/* Merges two different roots, and returns the one that stays: the first, if they are equally large.
 */
static inline uint32_t clusters_merge(int32_t *links, uint32_t one, uint32_t other) {
    const uint32_t root = links[one] <= links[other] ? one : other;
    const uint32_t joining = one ^ other ^ root;
    links[root] += links[joining];
    links[joining] = (int32_t)root;
    return root;
}
