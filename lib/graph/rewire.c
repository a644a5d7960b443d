#include "graph/rewire.h"

#include "num/large.h"

#include <stdlib.h>

enum { BATCH = 32, SLOTS_AN_EDGE = 4 };

/* The edges as a hash table with linear probing. An edge is never 0, as that would be a loop. */
struct edge_set {
    uint64_t *slots;
    size_t mask;
    int shift;
};

static inline uint64_t edge_of(uint32_t one, uint32_t other) {
    return (uint64_t)(one < other ? one : other) << 32 | (one < other ? other : one);
}

static inline size_t home_of(struct edge_set set, uint64_t edge) {
    return (edge ^ edge >> 29) * 0x9e3779b97f4a7c15U >> set.shift;
}

/* The edge's slot, or the empty one where it belongs. */
static inline size_t slot_of(struct edge_set set, uint64_t edge) {
    size_t slot = home_of(set, edge);
    while (set.slots[slot] && set.slots[slot] != edge)
        slot = (slot + 1) & set.mask;
    return slot;
}

/* Later entries move up, so that no search ends early at the gap. */
static inline void erase(struct edge_set set, uint64_t edge) {
    size_t gap = slot_of(set, edge);
    for (size_t slot = (gap + 1) & set.mask; set.slots[slot]; slot = (slot + 1) & set.mask)
        if (((slot - home_of(set, set.slots[slot])) & set.mask) >= ((slot - gap) & set.mask)) {
            set.slots[gap] = set.slots[slot];
            gap = slot;
        }
    set.slots[gap] = 0;
}

/* `ends` has edge i at 2 i and 2 i + 1. An attempt picks two ends, to exchange their nodes. */
static inline bool swap(struct edge_set set, uint32_t *ends, size_t one, size_t other) {
    const uint32_t a = ends[one ^ 1];
    const uint32_t b = ends[one];
    const uint32_t c = ends[other ^ 1];
    const uint32_t d = ends[other];
    if (a == d || c == b || set.slots[slot_of(set, edge_of(a, d))] ||
        set.slots[slot_of(set, edge_of(c, b))])
        return false;
    erase(set, edge_of(a, b));
    erase(set, edge_of(c, d));
    set.slots[slot_of(set, edge_of(a, d))] = edge_of(a, d);
    set.slots[slot_of(set, edge_of(c, b))] = edge_of(c, b);
    ends[one] = d;
    ends[other] = b;
    return true;
}

/* The picks of a batch come first, so that their waits for memory overlap. */
static size_t swap_batch(struct edge_set set, uint32_t *ends, size_t end_count, size_t attempts,
                         struct random *random) {
    size_t picks[2 * BATCH] = {0};
    for (size_t i = 0; i < 2 * attempts; i++)
        __builtin_prefetch(&ends[picks[i] = random_below(random, end_count)]);
    for (size_t i = 0; i < 2 * attempts; i++) {
        const uint32_t staying = ends[picks[i] ^ 1];
        __builtin_prefetch(&set.slots[home_of(set, edge_of(staying, ends[picks[i]]))]);
        __builtin_prefetch(&set.slots[home_of(set, edge_of(staying, ends[picks[i ^ 1]]))]);
    }
    size_t swaps = 0;
    for (size_t i = 0; i < attempts; i++)
        swaps += swap(set, ends, picks[2 * i], picks[2 * i + 1]);
    return swaps;
}

enum status rewire(struct edges *edges, size_t attempts, struct random *random, size_t *swaps) {
    const int shift = __builtin_clzll(SLOTS_AN_EDGE * edges->count + 1);
    const size_t mask = SIZE_MAX >> shift;
    const struct edge_set set = {large_calloc(mask + 1, sizeof(uint64_t)), mask, shift};
    uint32_t *ends = large_calloc(2 * edges->count, sizeof *ends);
    const bool ready = set.slots && ends;
    *swaps = 0;
    for (size_t i = 0; ready && i < edges->count; i++) {
        const uint64_t edge =
            edge_of(ends[2 * i] = edges->source[i], ends[2 * i + 1] = edges->target[i]);
        set.slots[slot_of(set, edge)] = edge;
    }
    for (size_t done = 0; ready && edges->count > 1 && done < attempts; done += BATCH)
        *swaps += swap_batch(set, ends, 2 * edges->count,
                             attempts - done < BATCH ? attempts - done : BATCH, random);
    for (size_t i = 0; ready && i < edges->count; i++) {
        edges->source[i] = ends[2 * i];
        edges->target[i] = ends[2 * i + 1];
    }
    free(set.slots);
    free(ends);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
