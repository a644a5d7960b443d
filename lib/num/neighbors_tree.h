/* The k-d tree behind neighbors_find. A point's id counts as one more axis, after the others, so
 * that even a heap of equal points can be split and pruned. */
#pragma once

#include "num/neighbors.h"

#include <stdbool.h>

enum { LEAF_SIZE = 48 };

/* A node over `leaves` leaves is followed by its left subtree, over half of them, then its right.
 */
struct tree_node {
    uint32_t first_leaf, leaves;
    uint32_t axis, split_id; /* points before (split, split_id) go left */
    double split;
};

struct tree {
    size_t dimension, leaves;
    struct tree_node *nodes;
    double *boxes;       /* per node and axis, the lowest and the highest value */
    double *coordinates; /* per leaf and axis, LEAF_SIZE values; NaN pads the last leaf */
    uint32_t *indices;   /* per leaf, LEAF_SIZE indices of points */
};

/* Needs at least one point. Free the tree whatever the status. */
enum status tree_build(const struct points *points, struct tree *tree);
void tree_free(struct tree *tree);

static inline double tree_coordinate(const struct points *points, size_t index, size_t axis) {
    return axis < points->dimension ? points->values[index * points->dimension + axis]
                                    : points_id(points, index);
}

static inline size_t tree_child(const struct tree *tree, size_t node, bool right) {
    return node + (right ? tree->nodes[node].leaves / 2 * 2 : 1);
}

/* Whether a point belongs to the right of a node that is no leaf. */
static inline bool tree_side(const struct tree_node *node, const struct points *points,
                             size_t index) {
    const double value = tree_coordinate(points, index, node->axis);
    return (value > node->split) |
           ((value == node->split) & (points_id(points, index) >= node->split_id));
}
