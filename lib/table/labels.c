#include "table/labels.h"

#include "table/label_key.h"

#include <stdlib.h>

enum { FEW_NUMBERS = 16384, ALL_NUMBERS = 10000000 };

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
        if (slot->key == key && (!label_key_is(key, KEY_HASH) ||
                                 label_texts_match(text, size, labels_text(labels, slot->id),
                                                   labels_size(labels, slot->id))))
            return slot;
        if (slot->key == 0)
            return slot;
    }
}

static void grow(struct labels *labels) {
    struct label_slot *old = labels->slots;
    const size_t old_count = labels->slot_count;
    labels->slot_count = old_count ? 2 * old_count : 256;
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

/* Returns the new id. */
static uint32_t store(struct labels *labels, const char *text, size_t size) {
    if (labels->count == INT32_MAX)
        cli_fail("more distinct labels than the limit of %d", INT32_MAX);
    labels->starts = cli_reserve(labels->starts, &labels->starts_capacity,
                                 (size_t)labels->count + 2, sizeof *labels->starts);
    labels->starts[labels->count] = buffer_append_string(&labels->text, text, size);
    labels->starts[++labels->count] = labels->text.size;
    return labels->count - 1;
}

/* Fresh zeros take no memory until they are used, so a few large numbers cost little. */
static void make_room_for(struct labels *labels, size_t number) {
    const size_t capacity = number < FEW_NUMBERS ? 2 * number + 1 : ALL_NUMBERS;
    uint32_t *by_number = calloc(capacity, sizeof *by_number);
    if (!by_number)
        cli_fail("%s", status_text(STATUS_NO_MEMORY));
    if (labels->by_number)
        memcpy(by_number, labels->by_number, labels->number_capacity * sizeof *by_number);
    free(labels->by_number);
    labels->by_number = by_number;
    labels->number_capacity = capacity;
}

uint32_t labels_add_keyed(struct labels *labels, uint64_t key, const char *text, size_t size) {
    if (label_key_is(key, KEY_NUMBER)) {
        const size_t number = key >> KEY_SHIFT;
        if (number >= labels->number_capacity)
            make_room_for(labels, number);
        if (!labels->by_number[number])
            labels->by_number[number] = store(labels, text, size) + 1;
        return labels->by_number[number] - 1;
    }
    if (8 * labels->slots_used >= 5 * labels->slot_count)
        grow(labels);
    struct label_slot *slot = probe(labels, key, text, size);
    if (slot->key == 0) {
        *slot = (struct label_slot){key, store(labels, text, size)};
        labels->slots_used++;
    }
    return slot->id;
}

uint32_t labels_add(struct labels *labels, const char *text, size_t size) {
    return labels_add_keyed(labels, label_key(text, size), text, size);
}

/* The id that a long label with this key most likely has, or else any id. */
static inline uint32_t likely_id(const struct labels *labels, uint64_t key) {
    const size_t home = home_of(labels, key);
    const struct label_slot *slot = &labels->slots[home];
    slot = slot->key == key ? slot : &labels->slots[(home + 1) & (labels->slot_count - 1)];
    return slot->id;
}

void labels_prefetch(const struct labels *labels, uint64_t near, uint64_t middle, uint64_t far) {
    if (label_key_is(far, KEY_NUMBER) && far >> KEY_SHIFT < labels->number_capacity)
        __builtin_prefetch(&labels->by_number[far >> KEY_SHIFT]);
    if (labels->slots_used < CACHED_LABELS)
        return;
    __builtin_prefetch(&labels->slots[home_of(labels, far)]);
    if (label_key_is(middle, KEY_HASH))
        __builtin_prefetch(&labels->starts[likely_id(labels, middle)]);
    if (label_key_is(near, KEY_HASH))
        __builtin_prefetch(labels_text(labels, likely_id(labels, near)));
}

uint32_t labels_find(const struct labels *labels, const char *text) {
    const size_t size = strlen(text);
    const uint64_t key = label_key(text, size);
    if (label_key_is(key, KEY_NUMBER))
        return labels_find_number(labels, key >> KEY_SHIFT);
    const struct label_slot *slot = labels->slots ? probe(labels, key, text, size) : NULL;
    return slot && slot->key ? slot->id : NO_LABEL;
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
    free(labels->by_number);
    free(labels->slots);
    *labels = (struct labels){0};
}
