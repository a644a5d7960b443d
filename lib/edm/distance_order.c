#include "edm/distance_order.h"

#include "num/platform.h"

#include <stdbool.h>

enum { BUCKETS = ORDER_BUCKETS, STRIP = 64 };

struct distance_order distance_order_create(size_t rows, size_t dimension, const float *columns,
                                            const float *response, struct arena *arena) {
    const size_t room = distance_order_padded(rows) + KEY_STRIDE;
    return (struct distance_order){.rows = rows,
                                   .dimension = dimension,
                                   .columns = columns,
                                   .response = response,
                                   .order = ARENA_TAKE(arena, room, int32_t),
                                   .squares = ARENA_TAKE(arena, room, float),
                                   .responses = ARENA_TAKE(arena, room, float),
                                   .unordered = ARENA_TAKE(arena, room, float),
                                   .buckets = ARENA_TAKE(arena, room, uint8_t),
                                   .picks = ARENA_TAKE(arena, room, int32_t)};
}

VECTORIZED void distance_order_start(struct distance_order *sorted, size_t origin, size_t first,
                                     size_t end) {
    const size_t padded = distance_order_padded(sorted->rows);
    float *restrict unordered = sorted->unordered;
    uint8_t *restrict buckets = sorted->buckets;
    for (size_t start = 0; start < padded && sorted->dimension > 0; start += STRIP) {
        const float *column = sorted->columns;
        float squares[STRIP];
#pragma omp simd simdlen(STRIP)
        for (size_t i = 0; i < STRIP; i++)
            squares[i] =
                (column[start + i] - column[origin]) * (column[start + i] - column[origin]);
        for (size_t k = 1; k < sorted->dimension; k++) {
            column += padded;
#pragma omp simd simdlen(STRIP)
            for (size_t i = 0; i < STRIP; i++)
                squares[i] +=
                    (column[start + i] - column[origin]) * (column[start + i] - column[origin]);
            KEEP_ROUNDS_APART;
        }
#pragma omp simd simdlen(STRIP)
        for (size_t i = 0; i < STRIP; i++)
            unordered[start + i] = squares[i];
    }
    for (size_t i = 0; i < padded; i++) {
        const int32_t bucket = (float_bits(unordered[i]) >> ORDER_SHIFT) - ORDER_FIRST;
        const int32_t floored = bucket < 0 ? 0 : bucket;
        buckets[i] = (uint8_t)(floored < BUCKETS - 1 ? floored : BUCKETS - 1);
    }
    memset(buckets + first, BUCKETS, end - first);
    memset(buckets + sorted->rows, BUCKETS, padded - sorted->rows);
    sorted->origin = origin;
    sorted->length = sorted->rows - (end - first);
    sorted->ready = 0;
    sorted->next_bucket = 0;
}

KERNEL size_t count_below(const uint8_t *buckets, size_t padded, uint8_t limit) {
    size_t count = 0;
    for (size_t start = 0; start < padded;) {
        uint8_t counts[STRIP] = {0};
        for (size_t strips = 0; strips < UINT8_MAX && start < padded; strips++, start += STRIP) {
#pragma omp simd simdlen(STRIP)
            for (size_t i = 0; i < STRIP; i++)
                counts[i] = (uint8_t)(counts[i] + (buckets[start + i] < limit));
            KEEP_ROUNDS_APART;
        }
        uint16_t sum = 0;
        for (size_t i = 0; i < STRIP; i++)
            sum = (uint16_t)(sum + counts[i]);
        count += sum;
    }
    return count;
}

/* Lists the rows, rising, whose buckets are among `width` from `low` on. */
KERNEL void pick_rows(const struct distance_order *sorted, uint8_t low, uint8_t width) {
    int32_t *picks = sorted->picks;
    for (size_t first = 0; first < sorted->rows; first += STRIP) {
        uint8_t flags[STRIP];
        for (size_t i = 0; i < STRIP; i++)
            flags[i] = (uint8_t)(sorted->buckets[first + i] - low) < width;
        uint64_t bits = 0;
        for (size_t i = 0; i < STRIP; i += 8) {
            uint64_t eight;
            memcpy(&eight, flags + i, sizeof eight);
            bits |= le64toh(eight) * 0x0102040810204080U >> 56 << i; /* a bit from each byte */
        }
        for (; bits; bits &= bits - 1)
            *picks++ = (int32_t)first + __builtin_ctzll(bits);
    }
}

VECTORIZED void distance_order_extend(struct distance_order *sorted, size_t count) {
    const uint8_t *buckets = sorted->buckets;
    const uint8_t low = sorted->next_bucket;
    uint8_t high = BUCKETS;
    size_t ready = sorted->length;
    for (uint8_t short_of = low; 2 * count < sorted->length && high - short_of > 1;) {
        const uint8_t middle = (uint8_t)((short_of + high) / 2);
        const size_t below = count_below(buckets, distance_order_padded(sorted->rows), middle);
        short_of = below < count ? middle : short_of;
        high = below < count ? high : middle;
        ready = below < count ? ready : below;
    }
    pick_rows(sorted, low, (uint8_t)(high - low));
    const int32_t *picks = sorted->picks;
    const size_t picked = ready - sorted->ready;
    const int32_t origin = (int32_t)sorted->origin;
    uint16_t starts[BUCKETS] = {0};
    for (size_t i = 0; i < picked; i++)
        starts[buckets[picks[i]]]++;
    /* Each bucket fills from its end, so the farthest in rows go first. */
    for (size_t bucket = low, end = sorted->ready; bucket < high; bucket++)
        starts[bucket] = (uint16_t)(end += starts[bucket]);
    for (size_t left = 0, right = picked; left < right;) {
        const bool later = picks[right - 1] - origin >= origin - picks[left];
        const int32_t row = later ? picks[right - 1] : picks[left];
        right -= later;
        left += !later;
        const size_t place = --starts[buckets[row]];
        sorted->order[place] = row;
        sorted->squares[place] = sorted->unordered[row];
        sorted->responses[place] = sorted->response[row];
    }
    for (size_t i = ready; i < ready + KEY_STRIDE; i++)
        sorted->squares[i] = KEY_FAR;
    sorted->ready = ready;
    sorted->next_bucket = high;
}
