/* A priority queue: the lowest key comes first, and of equal keys the lowest item. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct heap_entry {
    double key;
    uint32_t item, note; /* the note is only carried along */
};

/* All zero is empty, and entries[0] is the first. The owner frees `entries`. */
struct heap {
    size_t count, room;
    struct heap_entry *entries;
};

static inline bool heap_before(struct heap_entry one, struct heap_entry other) {
    return (one.key < other.key) | ((one.key == other.key) & (one.item < other.item));
}

static inline void heap_rise(struct heap *heap, size_t place, struct heap_entry entry) {
    for (; place > 0 && heap_before(entry, heap->entries[(place - 1) / 2]); place = (place - 1) / 2)
        heap->entries[place] = heap->entries[(place - 1) / 2];
    heap->entries[place] = entry;
}

/* False if memory is short, which it never is after a pop. */
static inline bool heap_push(struct heap *heap, struct heap_entry entry) {
    if (heap->count == heap->room) {
        struct heap_entry *larger = reallocarray(heap->entries, 2 * heap->room + 64, sizeof entry);
        if (!larger)
            return false;
        heap->entries = larger;
        heap->room = 2 * heap->room + 64;
    }
    heap_rise(heap, heap->count++, entry);
    return true;
}

/* Takes the first out of a heap that is not empty. The gap sinks to a leaf, which needs no branch
 * that is hard to predict, and the last entry rises from there. */
static inline struct heap_entry heap_pop(struct heap *heap) {
    struct heap_entry *entries = heap->entries;
    const struct heap_entry first = entries[0];
    const size_t count = --heap->count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += heap_before(entries[child + 1], entries[child]);
        entries[place] = entries[child];
        place = child;
    }
    heap_rise(heap, place, entries[count]);
    return first;
}
