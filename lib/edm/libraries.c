#include "edm/libraries.h"

#include "edm/simplex.h"
#include "num/random.h"
#include "num/simd.h"

#include <string.h>

enum {
    LANES = LIBRARIES_AT_ONCE, /* a byte each */
    STRIDE = 4,                /* entries of a list that are read between two branches */
    DEEPEST = 252,             /* so that a place in a list fits a byte */
    AHEAD = 8,                 /* queries, for prefetching */
    MOST_LISTED = 1 << 24,
};

/* The entries of a list that nearly always hold enough of a library of this size. */
static size_t depth_needed(size_t neighbors, size_t points, size_t size) {
    const double rest = 1 - (double)size / (double)points;
    const double held = (double)neighbors + 2.5 * sqrt((double)neighbors * rest) + rest;
    return (size_t)ceil(held * (double)points / (double)size);
}

struct nearest_lists nearest_lists_create(const struct embedding *embedding, size_t neighbors,
                                          size_t exclusion, const size_t *sizes, size_t size_count,
                                          size_t samples, struct arena *arena) {
    const size_t points = embedding->library.count;
    const size_t queries = embedding->queries.count;
    struct nearest_lists lists = {embedding, (int64_t)exclusion, neighbors, 0, NULL, NULL};
    for (size_t i = 0; i < size_count; i++) {
        const size_t depth = sizes[i] < points ? depth_needed(neighbors, points, sizes[i]) : 0;
        /* An entry costs about as much to list as a search of a few libraries does in all. */
        if (depth > lists.depth && depth <= DEEPEST && depth <= samples * neighbors &&
            depth * queries <= MOST_LISTED)
            lists.depth = (depth + STRIDE - 1) / STRIDE * STRIDE;
    }
    lists.indices = ARENA_TAKE(arena, queries * lists.depth, uint32_t);
    lists.distances = ARENA_TAKE(arena, queries * lists.depth, double);
    if (arena->status == STATUS_OK)
        arena_note(arena, neighbors_find(&embedding->library, &embedding->queries, lists.depth,
                                         lists.exclusion, lists.indices, lists.distances));
    for (size_t i = 0; i < queries * lists.depth && arena->status == STATUS_OK; i++)
        lists.indices[i] = lists.indices[i] == NO_NEIGHBOR ? (uint32_t)points : lists.indices[i];
    return lists;
}

/* It draws the members, or the others if they are fewer. */
void library_draw(size_t points, size_t size, uint64_t seed, size_t sample, uint8_t *holds) {
    struct random random = random_stream(seed, "library", "", size << 32 | sample);
    const uint8_t most = 2 * size >= points;
    memset(holds, most, points);
    /* Floyd's method. */
    for (size_t last = most ? size : points - size; last < points; last++) {
        const size_t pick = random_below(&random, last + 1);
        holds[holds[pick] == most ? pick : last] = !most;
    }
}

/* The place of a library's kth member is the number of entries after which it has had at most k. */
KERNEL void place_query(const struct libraries *libraries, const uint8_t *lanes, size_t query,
                        size_t neighbors) {
    const size_t depth = libraries->lists->depth;
    const uint32_t *list = libraries->lists->indices + query * depth;
    uint8_t *restrict places = libraries->places + query * neighbors * LANES;
    memset(places, 0, neighbors * LANES);
    uint8_t held[STRIDE][LANES];
    memset(held[STRIDE - 1], 0, LANES);
    for (size_t first = 0; first < depth; first += STRIDE) {
        for (size_t step = 0; step < STRIDE; step++) {
            const uint8_t *holds = lanes + (size_t)list[first + step] * LANES;
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                held[step][i] = (uint8_t)(held[(step + STRIDE - 1) % STRIDE][i] + holds[i]);
        }
        for (size_t k = 0; k < neighbors; k++)
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                places[k * LANES + i] +=
                    (uint8_t)((held[0][i] <= (uint8_t)k) + (held[1][i] <= (uint8_t)k) +
                              (held[2][i] <= (uint8_t)k) + (held[3][i] <= (uint8_t)k));
        uint8_t lacking = 0;
        for (size_t i = 0; i < LANES; i++)
            lacking |= held[STRIDE - 1][i] < (uint8_t)neighbors;
        if (!lacking)
            break;
    }
}

/* Spare lanes hold every point, so that they never prolong a list. The point after the last, which
 * ends a short list, is in none. */
VECTORIZED static enum status place_queries(const struct libraries *libraries, size_t count) {
    const struct embedding *embedding = libraries->lists->embedding;
    const size_t points = embedding->library.count;
    struct arena arena = {0};
    uint8_t *lanes = ARENA_TAKE(&arena, (points + 1) * LANES, uint8_t);
    if (!lanes)
        return arena_close(&arena);
    memset(lanes, 1, points * LANES);
    for (size_t lane = 0; lane < count; lane++)
        for (size_t point = 0; point < points; point++)
            lanes[point * LANES + lane] = libraries->holds[lane * points + point];
    for (size_t query = 0; query < embedding->queries.count; query++)
        WITH_SMALL_CONSTANT(libraries->lists->neighbors, place_query, libraries, lanes, query);
    return arena_close(&arena);
}

struct libraries libraries_draw(const struct nearest_lists *lists, size_t size, uint64_t seed,
                                size_t first, size_t count, struct arena *arena) {
    const size_t points = lists->embedding->library.count;
    struct libraries libraries = {lists, size, ARENA_TAKE(arena, count * points, uint8_t), NULL};
    if (lists->depth * size >= lists->neighbors * points)
        libraries.places =
            ARENA_TAKE(arena, lists->embedding->queries.count * lists->neighbors * LANES, uint8_t);
    for (size_t i = 0; i < count && arena->status == STATUS_OK; i++)
        library_draw(points, size, seed, first + i, libraries.holds + i * points);
    if (libraries.places && arena->status == STATUS_OK)
        arena_note(arena, place_queries(&libraries, count));
    return libraries;
}

/* Notes the queries whose lists ran out, and returns their number. */
KERNEL size_t read_lists(const struct nearest_lists *lists, const uint8_t *places,
                         struct neighbor_rows found, uint32_t *unserved, size_t neighbors) {
    const size_t depth = lists->depth;
    const size_t queries = lists->embedding->queries.count;
    size_t count = 0;
    for (size_t query = 0; query < queries; query++, places += neighbors * LANES) {
        const uint32_t *list = lists->indices + query * depth;
        const double *distances = lists->distances + query * depth;
        if (query + AHEAD < queries) {
            const size_t middle =
                AHEAD * depth + places[(AHEAD * neighbors + neighbors - 1) * LANES];
            __builtin_prefetch(list + AHEAD * depth);
            __builtin_prefetch(distances + AHEAD * depth);
            __builtin_prefetch(distances + middle);
        }
        if (places[(neighbors - 1) * LANES] == depth) {
            unserved[count++] = (uint32_t)query;
            continue;
        }
        const size_t row = query / NEIGHBOR_LANES * neighbors;
        for (size_t k = 0; k < neighbors; k++) {
            const size_t place = places[k * LANES];
            found.indices[row + k][query % NEIGHBOR_LANES] = list[place];
            found.distances[row + k][query % NEIGHBOR_LANES] = distances[place];
        }
    }
    return count;
}

struct fallback {
    const uint32_t *members, *unserved;
    size_t neighbors;
    struct neighbor_rows rows;
};

static void take_searched(void *context, const struct neighborhood *found) {
    const struct fallback *fallback = context;
    for (size_t i = 0; i < found->count; i++) {
        const size_t query = fallback->unserved[found->queries[i]];
        const size_t row = query / NEIGHBOR_LANES * fallback->neighbors;
        for (size_t k = 0; k < fallback->neighbors; k++) {
            const uint32_t index = found->indices[k][i];
            fallback->rows.indices[row + k][query % NEIGHBOR_LANES] =
                index == NO_NEIGHBOR ? index : fallback->members[index];
            fallback->rows.distances[row + k][query % NEIGHBOR_LANES] = found->distances[k][i];
        }
    }
}

static enum status search_library(const struct libraries *libraries, size_t library,
                                  const uint32_t *unserved, size_t count,
                                  struct neighbor_rows found) {
    const struct nearest_lists *lists = libraries->lists;
    const struct points *whole = &lists->embedding->library;
    const struct points *all = &lists->embedding->queries;
    struct arena arena = {0};
    uint32_t *members = ARENA_TAKE(&arena, libraries->size, uint32_t);
    if (!members)
        return arena_close(&arena);
    for (size_t i = 0, held = 0; held < libraries->size; i++) {
        members[held] = (uint32_t)i;
        held += libraries->holds[library * whole->count + i];
    }
    const struct points points = points_pick(whole, members, libraries->size, &arena);
    const struct points queries = points_pick(all, unserved, count, &arena);
    if (arena.status == STATUS_OK)
        arena_note(&arena, neighbors_visit(
                               &points, &queries, lists->neighbors, lists->exclusion, take_searched,
                               &(struct fallback){members, unserved, lists->neighbors, found}));
    return arena_close(&arena);
}

enum status libraries_find(const struct libraries *libraries, size_t library,
                           struct neighbor_rows found) {
    const struct nearest_lists *lists = libraries->lists;
    const size_t queries = lists->embedding->queries.count;
    struct arena arena = {0};
    uint32_t *unserved = ARENA_TAKE(&arena, queries, uint32_t);
    if (!unserved)
        return arena_close(&arena);
    size_t count = 0;
    if (libraries->places)
        count = WITH_SMALL_CONSTANT(lists->neighbors, read_lists, lists,
                                    libraries->places + library, found, unserved);
    else
        for (; count < queries; count++)
            unserved[count] = (uint32_t)count;
    if (count)
        arena_note(&arena, search_library(libraries, library, unserved, count, found));
    return arena_close(&arena);
}
