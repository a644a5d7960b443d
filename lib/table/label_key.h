/* Private to lib/table: a label's key can be found on any thread, and makes adding it quick. */
#pragma once

#include "num/hash.h"
#include "table/decimal.h"

/* A whole number, as nodes and runs mostly are, is a place in an array. Another label of up to
 * eight bytes is its own key, and any other has a hash. Marks in the lowest bits tell them apart,
 * and no key is 0. */
enum { KEY_MARKS = 0x3ff, KEY_HASH = 0x100, KEY_NUMBER = 0x200, KEY_SHIFT = 10 };

/* False unless the first `size` bytes of the word, which may go on with anything, spell such a
 * number. */
static inline bool label_number_key(uint64_t word, size_t size, uint64_t *key) {
    const bool padded = (size > 1) & ((word & 0xff) == '0');
    if (size - 1 >= 7 || padded || !join_digits((word ^ '0' * EVERY_BYTE) << (64 - 8 * size), key))
        return false;
    *key = *key << KEY_SHIFT | KEY_NUMBER;
    return true;
}

/* One multiplication for each eight bytes is enough, because a key is mixed again to find its slot.
 */
static inline uint64_t label_hash(const char *text, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += 8) {
        const uint64_t word =
            size < 8 ? hash_word(text, size) : hash_word(text + (at + 8 < size ? at : size - 8), 8);
        const __uint128_t product = (__uint128_t)(hash ^ word) * 0x9e3779b97f4a7c15U;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash;
}

static inline uint64_t label_key(const char *text, size_t size) {
    if (size < 1 || size > 8 || text[0] == '\0' || text[size - 1] == '\0')
        return label_hash(text, size) << KEY_SHIFT | KEY_HASH;
    const uint64_t word = hash_word(text, size);
    uint64_t key;
    return label_number_key(word, size, &key) ? key : word;
}

static inline bool label_key_is(uint64_t key, uint64_t mark) {
    return (key & KEY_MARKS) == mark;
}

/* Whether two texts that have one hash are equal. */
static inline bool label_texts_match(const char *text, size_t size, const char *other,
                                     size_t other_size) {
    if (size != other_size || size < 8 || size > 16)
        return size == other_size && memcmp(text, other, size) == 0;
    return memcmp(text, other, 8) == 0 && memcmp(text + size - 8, other + size - 8, 8) == 0;
}
