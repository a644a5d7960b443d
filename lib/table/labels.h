/* Interned labels: each distinct text gets an id, from 0 in order of first appearance. */
#pragma once

#include "cli/memory.h"
#include "num/hash.h"

struct label_slot;

/* All zero is an empty set. */
struct labels {
    uint32_t count;
    struct buffer text; /* each label, followed by a NUL */
    size_t *starts;     /* in `text`, with one more for the end */
    size_t starts_capacity;
    struct label_slot *slots;
    size_t slot_count;
};

/* A label of up to eight bytes is its own key, so that looking it up touches one cache line. Any
 * other has a hash, marked by a lowest byte of 0. No key is 0. */
static inline uint64_t labels_key(const char *text, size_t size) {
    if (size >= 1 && size <= 8 && text[0] != '\0' && text[size - 1] != '\0')
        return hash_word(text, size);
    return hash_bytes(text, size) << 8 | 0x100;
}

static inline bool labels_key_is_hash(uint64_t key) {
    return (key & 0xff) == 0;
}

/* Whether two texts that have this key are equal. */
static inline bool labels_match(uint64_t key, const char *text, size_t size, const char *other,
                                size_t other_size) {
    if (!labels_key_is_hash(key))
        return true;
    if (size != other_size || size < 8 || size > 16)
        return size == other_size && memcmp(text, other, size) == 0;
    return memcmp(text, other, 8) == 0 && memcmp(text + size - 8, other + size - 8, 8) == 0;
}

/* The id of a label, which is added if it is new. `text` is read only if `key` is a hash. */
uint32_t labels_add_keyed(struct labels *labels, uint64_t key, const char *text, size_t size);

static inline uint32_t labels_add(struct labels *labels, const char *text, size_t size) {
    return labels_add_keyed(labels, labels_key(text, size), text, size);
}

/* Looking up a long label takes three dependent loads. This starts the first of them for a key that
 * is far ahead, and the next two for keys that it has seen before. */
void labels_prefetch(const struct labels *labels, uint64_t near, uint64_t middle, uint64_t far);

#define NO_LABEL UINT32_MAX

/* The id of a string, or NO_LABEL. */
uint32_t labels_find(const struct labels *labels, const char *text);

/* Valid until the next label is added. */
static inline const char *labels_text(const struct labels *labels, uint32_t id) {
    return labels->text.bytes + labels->starts[id];
}

static inline size_t labels_size(const struct labels *labels, uint32_t id) {
    return labels->starts[id + 1] - labels->starts[id] - 1;
}

/* A new array of every label's text. */
const char **labels_texts(const struct labels *labels);

void labels_free(struct labels *labels);
