/* Queries are sorted into packets by the leaves that they fall in, and threads share the packets.
 */
#include "num/neighbors.h"

#include "num/neighbors_packet.h"
#include "num/neighbors_ranking.h"
#include "num/simd.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LANES = NEIGHBOR_LANES,
    FEWEST_FOR_THREADS = 16384,
    PACKETS_AT_ONCE = 8,
    MOST_LEAVES_IN_PACKET = 8
};

/* Sorts queries by their leaves, and notes where each packet ends. Returns the next free note. */
static uint32_t *form_packets(const struct search *search, size_t index, uint32_t *order,
                              size_t first, size_t end, uint32_t *ends) {
    const struct tree_node *node = &search->tree.nodes[index];
    if (node->leaves == 1 || end - first <= (node->leaves <= MOST_LEAVES_IN_PACKET ? LANES : 1)) {
        for (; first < end; first += LANES)
            *ends++ = (uint32_t)(first + LANES < end ? first + LANES : end);
        return ends;
    }
    size_t middle = first;
    for (size_t i = first; i < end; i++) {
        const uint32_t query = order[i];
        order[i] = order[middle];
        order[middle] = query;
        middle += !tree_side(node, tree_coordinate(search->queries, query, node->axis),
                             points_id(search->queries, query));
    }
    ends =
        form_packets(search, tree_child(&search->tree, index, false), order, first, middle, ends);
    return form_packets(search, tree_child(&search->tree, index, true), order, middle, end, ends);
}

/* Writes the queries in packets, and where those start. Returns their number. */
static size_t order_queries(const struct search *search, const struct points *library,
                            uint32_t *order, uint32_t *starts) {
    const size_t count = search->queries->count;
    /* Queries that are the library's own points have their leaves already. */
    const bool own = search->queries->values == library->values && count >= library->count;
    const size_t placed = own ? library->count : 0;
    uint32_t *ends = starts + 1;
    for (size_t i = 0; i < count; i++)
        order[i] = i < placed ? search->tree.indices[i] : (uint32_t)i;
    for (size_t first = 0; first < placed; first += LANES)
        *ends++ = (uint32_t)(first + LANES < placed ? first + LANES : placed);
    return (size_t)(form_packets(search, 0, order, placed, count, ends) - starts) - 1;
}

/* Its arrays are one block, which starts at the coordinates; they are NULL if memory is short. */
static struct packet packet_create(size_t dimension, size_t wanted) {
    const size_t bytes = (dimension + 1 + 3 * (wanted + 1)) * sizeof(double[LANES]);
    double(*rows)[LANES] = aligned_alloc(64, bytes);
    if (!rows)
        return (struct packet){0};
    double(*lists)[LANES] = (double(*)[LANES])memset(rows, 0, bytes) + dimension + 1;
    return (struct packet){.found = {.distances = lists, .indices = (void *)(lists + (wanted + 1))},
                           .coordinates = rows,
                           .tags = (void *)(lists + 2 * (wanted + 1))};
}

/* In the tree's order, the queries lie all over memory. */
KERNEL void prefetch_query(const struct points *queries, size_t query) {
    __builtin_prefetch(queries->values + query * queries->dimension);
    if (queries->ids)
        __builtin_prefetch(queries->ids + query);
}

struct round {
    const struct points *library;
    const struct search *search;
    const uint32_t *order, *starts;
    size_t packets;
    neighbors_function *function;
    void *context;
    atomic_size_t taken;
};

/* Each thread takes packets until none is left. */
static bool search_packets(struct round *round) {
    const struct points *queries = round->search->queries;
    const uint32_t *starts = round->starts;
    const size_t wanted = round->search->wanted;
    struct packet packet = packet_create(queries->dimension, wanted);
    if (!packet.coordinates)
        return false;
    bool ready = true;
    for (size_t first; (first = atomic_fetch_add(&round->taken, PACKETS_AT_ONCE)) < round->packets;)
        for (size_t i = first; i < first + PACKETS_AT_ONCE && i < round->packets; i++) {
            packet.found.queries = round->order + starts[i];
            packet.found.count = starts[i + 1] - starts[i];
            for (size_t next = starts[i + 1]; next < starts[i + 1] + LANES && next < queries->count;
                 next++)
                prefetch_query(queries, round->order[next]);
            if (ranking_is_cheaper(round->library, wanted, packet.found.count))
                ready = ready && ranking_search(round->library, queries, wanted,
                                                round->search->exclusion, &packet.found);
            else
                packet_search(round->search, &packet);
            if (ready)
                round->function(round->context, &packet.found);
        }
    free(packet.coordinates);
    return ready;
}

/* Even a team of one costs as much as a search among fifty points. */
static bool search_on_threads(struct round *round) {
    const struct points *queries = round->search->queries;
    if (queries->count * (round->search->wanted + queries->dimension) < FEWEST_FOR_THREADS)
        return search_packets(round);
    bool done = true;
#pragma omp parallel reduction(&& : done)
    done = search_packets(round);
    return done;
}

enum status neighbors_visit(const struct points *library, const struct points *queries,
                            size_t wanted, int64_t exclusion, neighbors_function *function,
                            void *context) {
    if (queries->count == 0 || wanted == 0)
        return STATUS_OK;
    struct search search = {{0}, queries, wanted, exclusion};
    bool done = tree_build(library, &search.tree) == STATUS_OK;
    uint32_t *order = calloc(queries->count, sizeof *order);
    uint32_t *starts = calloc(search.tree.leaves + queries->count / LANES + 3, sizeof *starts);
    done = done && order && starts;
    if (done) {
        const size_t packets = order_queries(&search, library, order, starts);
        done = search_on_threads(
            &(struct round){library, &search, order, starts, packets, function, context, 0});
    }
    free(order);
    free(starts);
    tree_free(&search.tree);
    return done ? STATUS_OK : STATUS_NO_MEMORY;
}

struct lists {
    size_t wanted;
    uint32_t *indices;
    double *distances;
};

static void copy_lists(void *context, const struct neighborhood *found) {
    const struct lists *lists = context;
    for (size_t i = 0; i < found->count; i++)
        for (size_t k = 0; k < lists->wanted; k++) {
            lists->indices[found->queries[i] * lists->wanted + k] = found->indices[k][i];
            if (lists->distances)
                lists->distances[found->queries[i] * lists->wanted + k] = found->distances[k][i];
        }
}

enum status neighbors_find(const struct points *library, const struct points *queries,
                           size_t wanted, int64_t exclusion, uint32_t *indices, double *distances) {
    return neighbors_visit(library, queries, wanted, exclusion, copy_lists,
                           &(struct lists){wanted, indices, distances});
}
