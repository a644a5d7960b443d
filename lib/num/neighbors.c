/* Queries that fall in one leaf walk the tree together, a vector lane each, and a leaf's points are
 * measured in lanes too. Where nothing can be pruned, as in many dimensions or with few points,
 * that is brute force in blocks which stay in the cache. */
#include "num/neighbors.h"

#include "num/neighbors_tree.h"
#include "num/simd.h"

#include <stdlib.h>

enum { LANES = LEAF_SIZE, FEWEST_FOR_THREADS = 8192 };

/* Two squares with one root differ by less than this factor. */
static const double ROOT_SLACK = 1 + 0x1p-50;

struct search {
    struct tree tree;
    const struct points *library, *queries;
    size_t wanted;
    double exclusion;
    uint32_t *indices;
    double *distances; /* squared, until a packet is done */
};

struct packet {
    const uint32_t *queries;
    size_t count;
    double *coordinates;  /* per axis, LANES values */
    double bounds[LANES]; /* no larger square can be a neighbour's */
    size_t found[LANES];
    bool met_ties; /* only then is pruning by id worth its cost */
};

KERNEL double larger(double one, double other) {
    return one > other ? one : other;
}

/* A bit for each lane in which `values` is at most `bounds`, of stride 0 or 1. */
KERNEL uint64_t lanes_within(const double *values, const double *bounds, size_t stride) {
    uint64_t lanes = 0;
    for (uint64_t i = 0; i < LANES; i++)
        lanes |= (uint64_t)(values[i] <= bounds[i * stride]) << i;
    return lanes;
}

/* The first axis starts the sums, because zeroing them would cost as much as another axis. */
KERNEL void add_squares(const double *values, double own, bool first, double *restrict squares) {
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++) {
        const double square = (values[i] - own) * (values[i] - own);
        squares[i] = first ? square : squares[i] + square;
    }
}

/* The same for the way from each query to a range. */
KERNEL void add_range_squares(const double *range, const double *own, bool first,
                              double *restrict squares) {
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++) {
        const double outside = larger(larger(range[0] - own[i], own[i] - range[1]), 0);
        squares[i] = first ? outside * outside : squares[i] + outside * outside;
    }
}

/* For two squares so close that their roots may be equal. */
KERNEL bool wins_tie(const struct search *search, double query_id, double square, double id,
                     double held_square, uint32_t held) {
    if (square != held_square && sqrt(square) != sqrt(held_square))
        return square < held_square;
    const double held_id = points_id(search->library, held);
    const double gap = fabs(id - query_id);
    const double held_gap = fabs(held_id - query_id);
    return gap < held_gap || (gap == held_gap && id < held_id);
}

/* The largest of the smallest squares of `wanted` separate groups, which no neighbour exceeds. It
 * spares most of the insertions into an empty list. */
KERNEL double first_bound(const struct search *search, const double *squares, const double *ids,
                          double query_id) {
    double open[LANES];
    for (size_t i = 0; i < LANES; i++)
        open[i] = fabs(ids[i] - query_id) > search->exclusion ? squares[i] : INFINITY;
    enum { GROUPS = LANES / 2 };
    double least[GROUPS];
    for (size_t i = 0; i < GROUPS; i++)
        least[i] = open[i] < open[i + GROUPS] ? open[i] : open[i + GROUPS];
    int64_t smaller[GROUPS] = {0};
    for (size_t other = 0; other < GROUPS; other++)
#pragma omp simd
        for (size_t i = 0; i < GROUPS; i++)
            smaller[i] += least[other] < least[i];
    double bound = 0;
#pragma omp simd reduction(max : bound)
    for (size_t i = 0; i < GROUPS; i++)
        bound = larger(bound, smaller[i] < (int64_t)search->wanted ? least[i] : 0);
    return bound * ROOT_SLACK;
}

KERNEL void scan_leaf(const struct search *search, struct packet *packet, size_t lane,
                      size_t leaf) {
    const size_t dimension = search->tree.dimension;
    const size_t wanted = search->wanted;
    const double *values = search->tree.coordinates + leaf * (dimension + 1) * LANES;
    double squares[LANES];
    add_squares(values, packet->coordinates[lane], true, squares);
    for (size_t axis = 1; axis < dimension; axis++)
        add_squares(values + axis * LANES, packet->coordinates[axis * LANES + lane], false,
                    squares);
    const double *ids = values + dimension * LANES;
    const double query_id = packet->coordinates[dimension * LANES + lane];
    size_t found = packet->found[lane];
    const double bound = found == 0 && wanted <= LANES / 2
                             ? first_bound(search, squares, ids, query_id)
                             : packet->bounds[lane];
    uint64_t near = lanes_within(squares, &bound, 0);
    if (!near)
        return;
    uint32_t *indices = search->indices + packet->queries[lane] * wanted;
    double *held = search->distances + packet->queries[lane] * wanted;
    for (; near; near &= near - 1) {
        const size_t i = (size_t)__builtin_ctzll(near);
        if (fabs(ids[i] - query_id) <= search->exclusion)
            continue;
        const double square = squares[i];
        const double lowered = square * (2 - ROOT_SLACK);
        const double raised = square * ROOT_SLACK;
        size_t place = found;
        for (; place > 0 && lowered <= held[place - 1]; place--) {
            if (raised >= held[place - 1]) {
                packet->met_ties = true;
                if (!wins_tie(search, query_id, square, ids[i], held[place - 1],
                              indices[place - 1]))
                    break;
            }
            if (place < wanted) {
                held[place] = held[place - 1];
                indices[place] = indices[place - 1];
            }
        }
        if (place < wanted) {
            held[place] = square;
            indices[place] = search->tree.indices[leaf * LANES + i];
        }
        found += found < wanted;
    }
    packet->found[lane] = found;
    if (found == wanted)
        packet->bounds[lane] = held[wanted - 1] * ROOT_SLACK;
}

/* The lanes for which a node may hold a neighbour. Rounding is monotone, so the box's square,
 * summed in the same order, is at most that of any point in it. */
KERNEL uint64_t lanes_in_reach(const struct search *search, const struct packet *packet,
                               size_t node) {
    const size_t dimension = search->tree.dimension;
    const double *box = search->tree.boxes + node * 2 * (dimension + 1);
    double squares[LANES];
    add_range_squares(box, packet->coordinates, true, squares);
    for (size_t axis = 1; axis < dimension; axis++)
        add_range_squares(box + 2 * axis, packet->coordinates + axis * LANES, false, squares);
    uint64_t lanes = lanes_within(squares, packet->bounds, 1);
    if (!packet->met_ties)
        return lanes;
    double raised[LANES];
    for (size_t i = 0; i < LANES; i++)
        raised[i] = squares[i] * ROOT_SLACK;
    for (uint64_t ties = lanes & lanes_within(packet->bounds, raised, 1); ties; ties &= ties - 1) {
        const size_t i = (size_t)__builtin_ctzll(ties);
        const size_t last = (packet->queries[i] + (size_t)1) * search->wanted - 1;
        const double id = packet->coordinates[dimension * LANES + i];
        if (packet->found[i] == search->wanted && squares[i] >= search->distances[last] &&
            larger(box[2 * dimension] - id, id - box[2 * dimension + 1]) >
                fabs(points_id(search->library, search->indices[last]) - id))
            lanes ^= (uint64_t)1 << i;
    }
    return lanes;
}

VECTORIZED static void search_packet(const struct search *search, struct packet *packet) {
    const struct tree *tree = &search->tree;
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t query = packet->queries[lane < packet->count ? lane : 0];

        for (size_t axis = 0; axis <= tree->dimension; axis++)
            packet->coordinates[axis * LANES + lane] =
                tree_coordinate(search->queries, query, axis);
        packet->bounds[lane] = lane < packet->count ? INFINITY : -1;

        packet->found[lane] = 0;
    }
    packet->met_ties = false;
    size_t stack[64];
    stack[0] = 0;
    for (size_t depth = 1, visited = 0; depth > 0;) {
        const size_t node = stack[--depth];
        uint64_t lanes =
            visited ? lanes_in_reach(search, packet, node) : ((uint64_t)1 << packet->count) - 1;
        if (tree->nodes[node].leaves == 1) {
            for (visited = 1; lanes; lanes &= lanes - 1)
                scan_leaf(search, packet, (size_t)__builtin_ctzll(lanes),
                          tree->nodes[node].first_leaf);
        } else if (lanes) {
            const bool side = tree_side(&tree->nodes[node], search->queries,
                                        packet->queries[__builtin_ctzll(lanes)]);
            stack[depth++] = tree_child(tree, node, !side);
            stack[depth++] = tree_child(tree, node, side);
        }
    }
    for (size_t lane = 0; lane < packet->count; lane++) {
        uint32_t *indices = search->indices + packet->queries[lane] * search->wanted;
        double *distances = search->distances + packet->queries[lane] * search->wanted;
        for (size_t place = packet->found[lane]; place < search->wanted; place++) {
            indices[place] = NO_NEIGHBOR;
            distances[place] = INFINITY;
        }
        for (size_t place = 0; place < search->wanted; place++)
            distances[place] = sqrt(distances[place]);
    }
}

/* Sorts queries by their leaves, and notes where each packet ends. Returns the next free note. */
static uint32_t *form_packets(const struct search *search, size_t node, uint32_t *order,
                              size_t first, size_t end, uint32_t *ends) {
    if (search->tree.nodes[node].leaves == 1 || first == end) {
        for (; first < end; first += LANES)
            *ends++ = (uint32_t)(first + LANES < end ? first + LANES : end);
        return ends;
    }
    size_t middle = first;
    for (size_t i = first; i < end; i++) {
        const uint32_t query = order[i];
        order[i] = order[middle];
        order[middle] = query;
        middle += !tree_side(&search->tree.nodes[node], search->queries, query);
    }
    ends = form_packets(search, tree_child(&search->tree, node, false), order, first, middle, ends);
    return form_packets(search, tree_child(&search->tree, node, true), order, middle, end, ends);
}

/* In the tree's order, the queries and their results lie all over memory. */
KERNEL void prefetch_query(const struct search *search, size_t query) {
    __builtin_prefetch(search->queries->values + query * search->queries->dimension);
    __builtin_prefetch(search->indices + query * search->wanted, 1);
    __builtin_prefetch(search->distances + query * search->wanted, 1);
    __builtin_prefetch(search->distances + (query + 1) * search->wanted - 1, 1);
}

static enum status search_all(const struct search *search, uint32_t *order, uint32_t *starts) {
    const size_t count = search->queries->count;
    /* Queries that are the library's own points have their leaves already. */
    const bool own =
        search->queries->values == search->library->values && count >= search->library->count;
    const size_t placed = own ? search->library->count : 0;
    uint32_t *ends = starts + 1;
    for (size_t i = 0; i < count; i++)
        order[i] = i < placed ? search->tree.indices[i] : (uint32_t)i;
    for (size_t first = 0; first < placed; first += LANES)
        *ends++ = (uint32_t)(first + LANES < placed ? first + LANES : placed);
    const size_t packets = (size_t)(form_packets(search, 0, order, placed, count, ends) - starts);
    bool failed = false;
#pragma omp parallel if (count * search->wanted > FEWEST_FOR_THREADS) reduction(| : failed)
    {
        struct packet packet = {.coordinates =
                                    calloc(search->tree.dimension + 1, LANES * sizeof(double))};
        failed = !packet.coordinates;
#pragma omp for schedule(dynamic, 8)
        for (size_t i = 1; i < packets; i++) {
            packet.queries = order + starts[i - 1];
            packet.count = starts[i] - starts[i - 1];
            for (size_t next = starts[i]; next < starts[i] + LANES && next < count; next++)
                prefetch_query(search, order[next]);
            if (packet.coordinates)
                search_packet(search, &packet);
        }
        free(packet.coordinates);
    }
    return failed ? STATUS_NO_MEMORY : STATUS_OK;
}

enum status neighbors_find(const struct points *library, const struct points *queries,
                           size_t wanted, int64_t exclusion, uint32_t *indices, double *distances) {
    if (library->count == 0 || queries->count == 0 || wanted == 0) {
        for (size_t i = 0; i < queries->count * wanted; i++) {
            indices[i] = NO_NEIGHBOR;
            distances[i] = INFINITY;
        }
        return STATUS_OK;
    }
    struct search search = {{0}, library, queries, wanted, (double)exclusion, indices, distances};
    enum status status = tree_build(library, &search.tree);
    uint32_t *order = calloc(queries->count, sizeof *order);
    uint32_t *starts = calloc(search.tree.leaves + queries->count / LANES + 3, sizeof *starts);
    if (status == STATUS_OK)
        status = order && starts ? search_all(&search, order, starts) : STATUS_NO_MEMORY;
    free(order);
    free(starts);
    tree_free(&search.tree);
    return status;
}
