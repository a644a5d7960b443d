/* Interned labels: each distinct text gets an id, from 0 in order of first appearance. */
#pragma once

#include "cli/memory.h"

#include <stdint.h>

struct label_slot;

/* All zero is an empty set. */
struct labels {
    uint32_t count;
    struct buffer text; /* each label, followed by a NUL */
    size_t *starts;     /* in `text`, with one more for the end */
    size_t starts_capacity;
    uint32_t *by_number; /* the ids, from 1, of labels that are small whole numbers */
    size_t number_capacity;
    struct label_slot *slots; /* a hash table of the others */
    size_t slot_count, slots_used;
};

/* The id of a label, which is added if it is new. */
uint32_t labels_add(struct labels *labels, const char *text, size_t size);

/* The same with the key of label_key.h. */
uint32_t labels_add_keyed(struct labels *labels, uint64_t key, const char *text, size_t size);

/* Fewer stay in the cache, and need no prefetching. */
enum { CACHED_LABELS = 8192 };

/* Looking up a long label takes three dependent loads. This starts the first of them for a key that
 * is far ahead, and the next two for keys that it has seen before. */
void labels_prefetch(const struct labels *labels, uint64_t near, uint64_t middle, uint64_t far);

#define NO_LABEL UINT32_MAX

/* The id of a string, or NO_LABEL. */
uint32_t labels_find(const struct labels *labels, const char *text);

/* The same for a whole number of up to seven digits. An unused place gives NO_LABEL too. */
static inline uint32_t labels_find_number(const struct labels *labels, size_t number) {
    return number < labels->number_capacity ? labels->by_number[number] - 1 : NO_LABEL;
}

/* Valid until the next label is added. */
static inline const char *labels_text(const struct labels *labels, uint32_t id) {
    return labels->text.bytes + labels->starts[id];
}

static inline size_t labels_size(const struct labels *labels, uint32_t id) {
    return labels->starts[id + 1] - labels->starts[id] - 1;
}

/* Whether all but the empty label are whole numbers of up to seven digits. */
static inline bool labels_are_numbers(const struct labels *labels) {
    return labels->slots_used == (labels_find(labels, "") != NO_LABEL);
}

/* A new array of every label's text. */
const char **labels_texts(const struct labels *labels);

void labels_free(struct labels *labels);
