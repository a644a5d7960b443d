/* The rows of a table in the order of their distance from one of them, ordered only as far as they
 * are asked for. Squares are ordered by their exponent and first three bits, and within such a
 * bucket by the gap in rows, which is how ties go. */
#pragma once

#include "edm/arena.h"
#include "edm/distance_keys.h"

/* The buckets reach from 2^-14 to 2^10. */
enum { ORDER_SHIFT = 20, ORDER_FIRST = (127 - 14) << 3, ORDER_BUCKETS = 24 << 3 };

struct distance_order {
    size_t rows, dimension;
    const float *columns, *response; /* the columns are distance_order_padded(rows) apart */
    size_t origin, length;           /* the rows that may serve the origin */
    size_t ready;                    /* those that are in order */
    /* In that order. Once all are ready, far ones fill the last KEY_STRIDE. */
    int32_t *order;
    float *squares, *responses;

    uint8_t next_bucket;
    float *unordered;
    uint8_t *buckets;
    int32_t *picks;
};

static inline size_t distance_order_padded(size_t rows) {
    return (rows + 63) / 64 * 64;
}

struct distance_order distance_order_create(size_t rows, size_t dimension, const float *columns,
                                            const float *response, struct arena *arena);

/* Starts from a row. Rows `first` to `end - 1` do not serve it. */
void distance_order_start(struct distance_order *sorted, size_t origin, size_t first, size_t end);

/* Makes at least `count` rows ready, or all. */
void distance_order_extend(struct distance_order *sorted, size_t count);

/* No square from this place on, which is ready, has smaller bits. */
KERNEL int32_t distance_order_floor(const struct distance_order *sorted, size_t place) {
    const int32_t bucket = float_bits(sorted->squares[place]) >> ORDER_SHIFT;
    const int32_t last = ORDER_FIRST + ORDER_BUCKETS - 1;
    return bucket <= ORDER_FIRST ? 0 : (bucket < last ? bucket : last) << ORDER_SHIFT;
}
