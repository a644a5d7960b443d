/* The k-d tree behind neighbors_visit. A point's id counts as one more axis, after the others, so
 * that even a heap of equal points can be split and pruned. */
#pragma once

#include "num/neighborhood.h"
#include "num/status.h"

#include <stdbool.h>
#include <string.h>

enum { LEAF_SIZE = NEIGHBOR_LANES };

#define TREE_MOST_POINTS ((int64_t)1 << 31)

/* A node over `leaves` leaves is followed by its left subtree, over half of them, then its right.
 */
struct tree_node {
    uint32_t first_leaf, leaves;
    uint32_t axis, split_id; /* points before (split, split_id) go left */
    double split;
};

struct tree {
    size_t count, dimension, leaves;
    struct tree_node *nodes;
    double *boxes;       /* per node and axis, the lowest and the highest value */
    double *coordinates; /* per leaf and axis, LEAF_SIZE values; NaN pads the last leaf */
    uint32_t *indices;   /* per place, the index of that point */
};

/* Free the tree whatever the status. */
enum status tree_build(const struct points *points, struct tree *tree);
void tree_free(struct tree *tree);

/* The bits of values that are not negative have the same order as they do. */
static inline int64_t bits_of(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double tree_coordinate(const struct points *points, size_t index, size_t axis) {
    return axis < points->dimension ? points->values[index * points->dimension + axis]
                                    : points_id(points, index);
}

/* The axes of the point at a place, LEAF_SIZE apart. Each leaf has LEAF_SIZE places in turn. */
static inline const double *tree_point(const struct tree *tree, size_t place) {
    return tree->coordinates + place / LEAF_SIZE * LEAF_SIZE * (tree->dimension + 1) +
           place % LEAF_SIZE;
}

static inline size_t tree_child(const struct tree *tree, size_t node, bool right) {
    return node + 1 + right * (tree->nodes[node].leaves / 2 * 2 - (size_t)1);
}

/* Whether a point with this value on the axis of a node, which is no leaf, belongs to its right. */
static inline bool tree_side(const struct tree_node *node, double value, uint32_t id) {
    return (value > node->split) | ((value == node->split) & (id >= node->split_id));
}
