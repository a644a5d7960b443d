/* Each lane keeps a sorted list, into which a point sinks without a branch. Quick lists hold
 * squares with the point's place in their lowest bits, so that a step is a minimum and a maximum.
 * If two squares come too close for that, the walk starts again with `careful` lists, which hold
 * distances, and beside them tags that order the ties. */
#include "num/neighbors_packet.h"

#include "num/simd.h"

#include <float.h>

enum {
    LANES = NEIGHBOR_LANES,
    EVERY_LANE = (1 << LANES) - 1,
    CAREFUL_PACKETS = 8,
    MANY_DIMENSIONS = 10
};

/* Two squares with one root differ by less than this factor. */
static const double ROOT_SLACK = 1 + 0x1p-50;

struct walk {
    _Alignas(64) double bounds[LANES]; /* a neighbour's square is smaller */
    int64_t ids[LANES];
    const struct tree *tree;
    double (*coordinates)[LANES], (*held)[LANES];
    int64_t (*tags)[LANES];
    size_t wanted, offered;
    int64_t place_mask;
    double exclusion;
};

KERNEL double double_of(int64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

KERNEL double larger(double one, double other) {
    return one > other ? one : other;
}

KERNEL double smaller(double one, double other) {
    return one < other ? one : other;
}

/* Orders by the gap, then puts the earlier point first, and ends in the point's place. */
KERNEL int64_t tag_of(int64_t id, int64_t query_id, size_t place) {
    const int64_t rank = id < query_id ? 2 * (query_id - id) - 1 : 2 * (id - query_id);
    return (rank - ((int64_t)1 << 32)) * TREE_MOST_POINTS + (int64_t)place;
}

KERNEL void sink_quickly(struct walk *walk, const double *squares, size_t place) {
    double keys[LANES];
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++) {
        const double key = double_of((bits_of(squares[i]) & ~walk->place_mask) | (int64_t)place);
        keys[i] = smaller(key, INFINITY); /* an excluded point's is NaN */
    }
    double(*held)[LANES] = walk->held;
    for (size_t k = walk->offered < walk->wanted ? walk->offered++ : walk->wanted; k > 0; k--) {
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++)
            held[k][i] = smaller(held[k][i], larger(held[k - 1][i], keys[i]));
    }
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++)
        held[0][i] = smaller(held[0][i], keys[i]);
}

KERNEL void sink_carefully(struct walk *walk, const double *squares, int64_t id, size_t place) {
    double keys[LANES];
    int64_t tags[LANES];
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++) {
        keys[i] = sqrt(squares[i]);
        tags[i] = tag_of(id, walk->ids[i], place);
    }
    walk->offered += walk->offered < walk->wanted;
    for (size_t k = 0; k < walk->offered; k++) {
        double *restrict held = walk->held[k];
        int64_t *restrict held_tags = walk->tags[k];
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++) {
            const double key = held[i];
            const int64_t tag = held_tags[i];
            const bool wins = bits_of(keys[i]) - (tags[i] < tag) < bits_of(key);
            const int64_t swap = wins ? tag ^ tags[i] : 0;
            held[i] = smaller(key, keys[i]);
            keys[i] = larger(key, keys[i]);
            held_tags[i] = tag ^ swap;
            tags[i] ^= swap;
        }
    }
}

/* Whether, in some lane, a quick list may have the wrong order between rows k and k + 1. */
KERNEL bool too_close(const struct walk *walk, size_t k) {
    int64_t close = 0;
#pragma omp simd reduction(| : close)
    for (size_t i = 0; i < LANES; i++)
        close |= (bits_of(walk->held[k + 1][i]) - bits_of(walk->held[k][i]) <=
                  2 * walk->place_mask + 1) &
                 (walk->held[k][i] < INFINITY);
    return close;
}

KERNEL void tighten_bounds(struct walk *walk, bool careful) {
    const double *last = walk->held[walk->wanted - 1];
    const int64_t margin = 3 * (walk->place_mask + 1);
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++) {
        const double bound = careful ? last[i] * last[i] * ROOT_SLACK + DBL_MIN
                                     : double_of(bits_of(last[i]) + margin);
        walk->bounds[i] = bound < INFINITY ? bound : INFINITY;
    }
}

/* The squares from one point to LANES others. Both have their axes LANES apart. The first
 * axis starts the sums, because zeroing them would cost as much as several axes. */
KERNEL void measure(const double *one, const double *others, size_t dimension,
                    double *restrict squares) {
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++)
        squares[i] = (others[i] - *one) * (others[i] - *one);
    for (size_t at = LANES; at < dimension * LANES; at += LANES) {
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++)
            squares[i] += (others[at + i] - one[at]) * (others[at + i] - one[at]);
        KEEP_ROUNDS_APART;
    }
}

KERNEL double square_outside(double value, const double *range) {
    const double step = value - smaller(larger(value, range[0]), range[1]);
    return step * step;
}

/* A bit for each lane that is negative. */
KERNEL uint64_t negative_lanes(const int64_t *values) {
    uint64_t lanes = 0;
#pragma omp simd simdlen(LANES) reduction(| : lanes)
    for (uint64_t i = 0; i < LANES; i++)
        lanes |= (uint64_t)values[i] >> 63 << i;
    return lanes;
}

/* Offers the lists those points of a leaf that lie within the bound of one of the `lanes`, and
 * returns whether there were any. */
KERNEL bool scan_leaf(struct walk *walk, size_t leaf, uint64_t lanes, bool careful) {
    const size_t dimension = walk->tree->dimension;
    const double *points = tree_point(walk->tree, leaf * LANES);
    int64_t within[LANES];
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++)
        within[i] = (int64_t)i; /* only the sign counts, and this is quicker than zeros */
    for (uint64_t left = walk->offered ? lanes : 1; left; left &= left - 1) {
        const size_t lane = (size_t)__builtin_ctzll(left);
        double squares[LANES];
        measure(walk->coordinates[0] + lane, points, dimension, squares);
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++)
            within[i] |= squares[i] < walk->bounds[lane] ? -1 : 0;
    }
    const uint64_t near = negative_lanes(within);
    for (uint64_t left = near; left; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctzll(left);
        const double id = points[dimension * LANES + i];
        double squares[LANES];
        measure(points + i, walk->coordinates[0], dimension, squares);
        const double *query_ids = walk->coordinates[dimension];
#pragma omp simd simdlen(LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            squares[lane] = fabs(id - query_ids[lane]) > walk->exclusion ? squares[lane] : INFINITY;
        if (careful)
            sink_carefully(walk, squares, (int64_t)id, leaf * LANES + i);
        else
            sink_quickly(walk, squares, leaf * LANES + i);
    }
    return near;
}

/* A bit for each lane for which a node may hold a neighbour. Rounding is monotone, so the box's
 * square, summed in the same order, is at most that of any point in it. */
KERNEL uint64_t lanes_in_reach(const struct walk *walk, size_t node, bool careful) {
    const size_t dimension = walk->tree->dimension;
    const double *range = walk->tree->boxes + node * 2 * (dimension + 1);
    double squares[LANES];
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++)
        squares[i] = square_outside(walk->coordinates[0][i], range);
    for (size_t axis = 1; axis < dimension; axis++) {
#pragma omp simd simdlen(LANES)
        for (size_t i = 0; i < LANES; i++)
            squares[i] += square_outside(walk->coordinates[axis][i], range + 2 * axis);
        KEEP_ROUNDS_APART;
    }
    range += 2 * dimension;
    int64_t within[LANES];
    const double *last = walk->held[walk->wanted - 1];
    const int64_t *last_tags = walk->tags[walk->wanted - 1];
    const int64_t lowest = (int64_t)range[0], highest = (int64_t)range[1];
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++) {
        const int64_t id = walk->ids[i];
        const int64_t tag = tag_of(id < lowest ? lowest : id > highest ? highest : id, id, 0);
        within[i] = careful ? bits_of(sqrt(squares[i])) - (tag < last_tags[i]) - bits_of(last[i])
                            : bits_of(squares[i]) - bits_of(walk->bounds[i]);
    }
    return negative_lanes(within);
}

/* False if quick lists met a tie. */
KERNEL bool walk_tree(struct walk *walk, bool careful) {
    const struct tree *tree = walk->tree;
    for (size_t k = 0; k <= walk->wanted; k++)
        for (size_t i = 0; i < LANES; i++)
            walk->held[k][i] = walk->bounds[i] = INFINITY;
    walk->offered = 0;
    struct visit {
        size_t node;
        uint64_t lanes;
    } stack[64];
    stack[0] = (struct visit){0, EVERY_LANE};
    for (size_t depth = 1; depth > 0;) {
        const struct visit visit = stack[--depth];
        const struct tree_node *node = &tree->nodes[visit.node];
        if (node->leaves > 1) {
            const size_t lane = (size_t)__builtin_ctzll(visit.lanes);
            const bool side =
                tree_side(node, walk->coordinates[node->axis][lane], (uint32_t)walk->ids[lane]);
            /* In many dimensions a box that all lanes reach hardly ever has parts that some miss.
             */
            const bool hopeless =
                !walk->offered || (tree->dimension > MANY_DIMENSIONS && visit.lanes == EVERY_LANE &&
                                   node->leaves <= 4);
            /* The nearer child comes off the stack first. */
            for (unsigned near = 0; near < 2; near++) {
                const size_t child = tree_child(tree, visit.node, side == near);
                const uint64_t lanes = hopeless ? EVERY_LANE : lanes_in_reach(walk, child, careful);
                stack[depth] = (struct visit){child, lanes};
                depth += lanes != 0;
            }
        } else if (scan_leaf(walk, node->first_leaf, visit.lanes, careful)) {
            if (!careful && too_close(walk, walk->wanted - 1))
                return false;
            tighten_bounds(walk, careful);
        }
    }
    for (size_t k = 0; k + 1 < walk->wanted && !careful; k++)
        if (too_close(walk, k))
            return false;
    return true;
}

/* Turns row k of the lists into distances and indices. */
KERNEL void read_row(const struct walk *walk, size_t k, bool careful, uint32_t *indices) {
    const struct tree *tree = walk->tree;
    double *held = walk->held[k];
    size_t places[LANES];
    for (size_t i = 0; i < LANES; i++) {
        places[i] = (size_t)((careful ? walk->tags[k][i] : bits_of(held[i])) & walk->place_mask);
        indices[i] = held[i] < INFINITY ? tree->indices[places[i]] : NO_NEIGHBOR;
    }
    if (careful)
        return;
    double squares[LANES];
    const double *points[LANES];
    for (size_t i = 0; i < LANES; i++) {
        points[i] = tree_point(tree, places[i]);
        const double step = walk->coordinates[0][i] - *points[i];
        squares[i] = step * step;
    }
    for (size_t axis = 1; axis < tree->dimension; axis++)
        for (size_t i = 0; i < LANES; i++) {
            const double step = walk->coordinates[axis][i] - points[i][axis * LANES];
            squares[i] += step * step;
        }
#pragma omp simd simdlen(LANES)
    for (size_t i = 0; i < LANES; i++)
        held[i] = sqrt(held[i] < INFINITY ? squares[i] : INFINITY);
}

VECTORIZED void packet_search(const struct search *search, struct packet *packet) {
    const struct neighborhood *found = &packet->found;
    const size_t dimension = search->tree.dimension;
    struct walk walk; /* zeroing its lanes would show in the time */
    walk.tree = &search->tree;
    walk.coordinates = packet->coordinates;
    walk.held = found->distances;
    walk.tags = packet->tags;
    walk.wanted = search->wanted;
    walk.exclusion = (double)search->exclusion;
    walk.place_mask = 15; /* more than the squares that share a root */
    while ((size_t)walk.place_mask + 1 < search->tree.count)
        walk.place_mask = 2 * walk.place_mask + 1;
    for (size_t i = 0; i < LANES; i++) {
        const size_t query = found->queries[i < found->count ? i : 0];
        for (size_t axis = 0; axis <= dimension; axis++)
            walk.coordinates[axis][i] = tree_coordinate(search->queries, query, axis);
        walk.ids[i] = points_id(search->queries, query);
    }
    if (packet->careful_packets == 0 && !walk_tree(&walk, false))
        packet->careful_packets = CAREFUL_PACKETS;
    const bool careful = packet->careful_packets > 0;
    if (careful)
        walk_tree(&walk, true);
    packet->careful_packets -= careful;
    for (size_t k = 0; k < walk.wanted; k++)
        read_row(&walk, k, careful, found->indices[k]);
}
