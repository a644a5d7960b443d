/* Hashing, for label tables and for naming random streams. */
#pragma once

#include "num/platform.h"

#include <stdint.h>
#include <string.h>

/* The SplitMix64 finaliser: a bijection in which every input bit moves every output bit. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

/* Up to eight bytes as a number, the first byte lowest. Overlapping loads avoid a loop. */
static inline uint64_t hash_word(const char *bytes, size_t size) {
    if (size >= 4) {
        uint32_t head;
        uint32_t tail;
        memcpy(&head, bytes, sizeof head);
        memcpy(&tail, bytes + size - 4, sizeof tail);
        return le32toh(head) | (uint64_t)le32toh(tail) << (8 * (size - 4));
    }
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++)
        word |= (uint64_t)(unsigned char)bytes[i] << (8 * i);
    return word;
}

static inline uint64_t hash_bytes(const char *bytes, size_t size) {
    uint64_t hash = size;
    for (; size > 8; bytes += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    return hash_mix(hash ^ hash_word(bytes, size));
}
