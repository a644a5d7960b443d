#include "table/labels.h"

#include <stdlib.h>

struct __attribute__((packed)) label_slot {
    uint64_t key; /* 0 if free */
    uint32_t id;
};

static size_t home_of(const struct labels *labels, uint64_t key) {
    return hash_mix(key) & (labels->slot_count - 1);
}

/* The slot that holds the label, or the free one where it belongs. */
static inline struct label_slot *probe(const struct labels *labels, uint64_t key, const char *text,
                                       size_t size) {
    for (size_t i = home_of(labels, key);; i = (i + 1) & (labels->slot_count - 1)) {
        struct label_slot *slot = &labels->slots[i];
        if (slot->key == key && (!labels_key_is_hash(key) ||
                                 labels_match(key, text, size, labels_text(labels, slot->id),
                                              labels_size(labels, slot->id))))
            return slot;
        if (slot->key == 0)
            return slot;
    }
}

static void grow(struct labels *labels) {
    struct label_slot *old = labels->slots;
    const size_t old_count = labels->slot_count;
    labels->slot_count = old_count ? 2 * old_count : 1024;
    labels->slots = cli_allocate(labels->slot_count, sizeof *old);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].key == 0)
            continue;
        size_t place = home_of(labels, old[i].key);
        while (labels->slots[place].key != 0)
            place = (place + 1) & (labels->slot_count - 1);
        labels->slots[place] = old[i];
    }
    free(old);
}

static void store(struct labels *labels, uint64_t key, const char *text, size_t size) {
    if (labels->count == INT32_MAX)
        cli_fail("more distinct labels than the limit of %d", INT32_MAX);
    char unpacked[8];
    for (size_t i = 0; i < sizeof unpacked; i++)
        unpacked[i] = (char)(key >> (8 * i));
    labels->starts = cli_reserve(labels->starts, &labels->starts_capacity,
                                 (size_t)labels->count + 2, sizeof *labels->starts);
    labels->starts[labels->count] =
        buffer_append_string(&labels->text, labels_key_is_hash(key) ? text : unpacked, size);
    labels->starts[++labels->count] = labels->text.size;
}

uint32_t labels_add_keyed(struct labels *labels, uint64_t key, const char *text, size_t size) {
    if (8 * (size_t)labels->count >= 5 * labels->slot_count)
        grow(labels);
    struct label_slot *slot = probe(labels, key, text, size);
    if (slot->key == 0) {
        *slot = (struct label_slot){key, labels->count};
        store(labels, key, text, size);
    }
    return slot->id;
}

/* The id that a long label with this key most likely has, or else any id. */
static inline uint32_t likely_id(const struct labels *labels, uint64_t key) {
    const size_t home = home_of(labels, key);
    const struct label_slot *slot = &labels->slots[home];
    slot = slot->key == key ? slot : &labels->slots[(home + 1) & (labels->slot_count - 1)];
    return slot->id;
}

void labels_prefetch(const struct labels *labels, uint64_t near, uint64_t middle, uint64_t far) {
    __builtin_prefetch(&labels->slots[home_of(labels, far)]);
    if (labels_key_is_hash(middle) && middle)
        __builtin_prefetch(&labels->starts[likely_id(labels, middle)]);
    if (labels_key_is_hash(near) && near)
        __builtin_prefetch(labels_text(labels, likely_id(labels, near)));
}

uint32_t labels_find(const struct labels *labels, const char *text) {
    if (labels->count == 0)
        return NO_LABEL;
    const size_t size = strlen(text);
    const struct label_slot *slot = probe(labels, labels_key(text, size), text, size);
    return slot->key ? slot->id : NO_LABEL;
}

const char **labels_texts(const struct labels *labels) {
    const char **texts = cli_allocate(labels->count, sizeof *texts);
    for (uint32_t id = 0; id < labels->count; id++)
        texts[id] = labels_text(labels, id);
    return texts;
}

void labels_free(struct labels *labels) {
    free(labels->text.bytes);
    free(labels->starts);
    free(labels->slots);
    *labels = (struct labels){0};
}
