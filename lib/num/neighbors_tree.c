#include "num/neighbors_tree.h"

#include "num/large.h"
#include "num/simd.h"

#include <stdlib.h>

enum { SMALLEST_TASK = 8192, SPREAD_SAMPLE = 16, OCTAVE = 1 << 20 };

/* Each node works in its own places of these arrays. */
struct builder {
    struct tree *tree;
    const struct points *points;
    int32_t *keys;
    uint32_t *spare;
};

/* The axis along which some of the points spread most; that of the ids if they coincide. */
KERNEL size_t widest_axis(const struct points *points, const uint32_t *indices, size_t count,
                          size_t stride) {
    size_t widest = points->dimension;
    double most = 0;
    const size_t taken = (count - 1) / stride + 1;
    const double share = 1 / (double)taken;
    for (size_t axis = 0; axis < points->dimension; axis++) {
        const double *values = points->values + axis;
        const double origin = values[indices[0] * points->dimension];
        double sum = 0;
        double squares = 0;
        for (size_t i = stride; i < count; i += stride) {
            const double value = values[indices[i] * points->dimension] - origin;
            sum += value;
            squares += value * value;
        }
        const double spread = squares - sum * sum * share;
        widest = spread > most ? axis : widest;
        most = spread > most ? spread : most;
    }
    return widest;
}

/* The leading bits of a value that is not negative, which have the same order. */
KERNEL int32_t key_of(double value) {
    return (int32_t)(bits_of(value) >> 32) & INT32_MAX;
}

/* The largest key that has at most `rank` below it, or any that has just so many; `below` gets
 * their number. Counting vectorises so well that a bisection beats a quickselect. */
KERNEL int32_t find_threshold(const int32_t *keys, size_t count, int32_t highest, size_t rank,
                              size_t *below) {
    int32_t low = 0;
    *below = 0;
    /* The median is seldom under a sixteenth of the range. */
    int32_t probe = highest > 4 * OCTAVE ? highest - 4 * OCTAVE : highest;
    for (int32_t high = highest + 1; high - low > 1 && *below < rank;
         probe = low + (high - low) / 2) {
        uint32_t found = 0;
#pragma omp simd reduction(+ : found)
        for (size_t i = 0; i < count; i++)
            found += keys[i] < probe;
        *below = found <= rank ? found : *below;
        low = found <= rank ? probe : low;
        high = found <= rank ? high : probe;
    }
    return low;
}

/* Brings the `middle` lowest points along the widest axis to the front. Those that agree to six
 * digits keep their order, so a heap of equal points is cut by time. */
VECTORIZED static void split_node(const struct builder *builder, size_t first, size_t count,
                                  size_t middle, struct tree_node *node) {
    const struct points *points = builder->points;
    uint32_t *indices = builder->tree->indices + first;
    int32_t *keys = builder->keys + first;
    uint32_t *spare = builder->spare + first;
    size_t axis = widest_axis(points, indices, count, (count - 1) / SPREAD_SAMPLE + 1);
    axis = axis < points->dimension ? axis : widest_axis(points, indices, count, 1);
    node->axis = (uint32_t)axis;
    /* The leaves of this node are not yet filled. */
    double *values = builder->tree->coordinates + first * (points->dimension + 1);
    for (size_t i = 0; i < count; i++)
        values[i] = tree_coordinate(points, indices[i], axis);
    double low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t i = 0; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(values[i] - low);
    size_t below;
    const int32_t threshold = find_threshold(keys, count, key_of(high - low), middle, &below);
    for (size_t i = 0; below < middle; i++) {
        const bool tied = keys[i] == threshold;
        keys[i] -= tied;
        below += tied;
        node->split_id = points_id(points, indices[i]) + 1;
    }
    for (size_t i = 0, left = 0; i < count; i++) {
        const uint32_t index = indices[i];
        indices[left] = spare[i - left] = index;
        left += keys[i] < threshold;
    }
    memcpy(indices + middle, spare, (count - middle) * sizeof *indices);
}

static void fill_leaf(const struct builder *builder, size_t first, size_t count, double *box) {
    const struct tree *tree = builder->tree;
    for (size_t axis = 0; axis <= tree->dimension; axis++) {
        double *values = tree->coordinates + first * (tree->dimension + 1) + axis * LEAF_SIZE;
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < LEAF_SIZE; i++) {
            values[i] =
                i < count ? tree_coordinate(builder->points, tree->indices[first + i], axis) : NAN;
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
        box[2 * axis] = low;
        box[2 * axis + 1] = high;
    }
}

/* No points make one empty leaf. */
static size_t leaves_for(size_t count) {
    return count ? (count - 1) / LEAF_SIZE + 1 : 1;
}

static void build_node(const struct builder *builder, size_t index, size_t first, size_t count) {
    const struct tree *tree = builder->tree;
    const size_t box_size = 2 * (tree->dimension + 1);
    double *box = tree->boxes + index * box_size;
    struct tree_node *node = &tree->nodes[index];
    *node = (struct tree_node){(uint32_t)(first / LEAF_SIZE), (uint32_t)leaves_for(count), 0, 0, 0};
    if (node->leaves == 1) {
        fill_leaf(builder, first, count, box);
        return;
    }
    const size_t middle = node->leaves / 2 * LEAF_SIZE;
    split_node(builder, first, count, middle, node);
    const size_t children[] = {tree_child(tree, index, false), tree_child(tree, index, true)};
    if (count > SMALLEST_TASK) {
#pragma omp task
        build_node(builder, children[0], first, middle);
        build_node(builder, children[1], first + middle, count - middle);
#pragma omp taskwait
    } else {
        build_node(builder, children[0], first, middle);
        build_node(builder, children[1], first + middle, count - middle);
    }
    const double *left = tree->boxes + children[0] * box_size;
    const double *right = tree->boxes + children[1] * box_size;
    for (size_t i = 0; i < box_size; i += 2) {
        box[i] = left[i] < right[i] ? left[i] : right[i];
        box[i + 1] = left[i + 1] > right[i + 1] ? left[i + 1] : right[i + 1];
    }
    node->split = right[2 * node->axis];
}

enum status tree_build(const struct points *points, struct tree *tree) {
    const size_t count = points->count;
    const size_t leaves = leaves_for(count);
    const size_t axes = points->dimension + 1;
    const size_t bytes = leaves * axes * LEAF_SIZE * sizeof(double);
    *tree = (struct tree){count,
                          points->dimension,
                          leaves,
                          malloc(2 * leaves * sizeof(struct tree_node)),
                          malloc(2 * leaves * 2 * axes * sizeof(double)),
                          large_advise(aligned_alloc(64, bytes), bytes),
                          large_calloc(count, sizeof(uint32_t))};
    const struct builder builder = {tree, points, large_calloc(count, sizeof(int32_t)),
                                    large_calloc(count, sizeof(uint32_t))};
    const bool ready = tree->nodes && tree->boxes && tree->coordinates && tree->indices &&
                       builder.keys && builder.spare && count <= TREE_MOST_POINTS;
    for (size_t i = 0; i < count && ready; i++)
        tree->indices[i] = (uint32_t)i;
    if (ready && count > SMALLEST_TASK) {
#pragma omp parallel
#pragma omp single
        build_node(&builder, 0, 0, count);
    } else if (ready) {
        build_node(&builder, 0, 0, count);
    }
    free(builder.keys);
    free(builder.spare);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

void tree_free(struct tree *tree) {
    free(tree->nodes);
    free(tree->boxes);
    free(tree->coordinates);
    free(tree->indices);
}
