#include "num/neighbors_tree.h"

#include "num/hash.h"
#include "num/large.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_TASK = 8192, SPREAD_SAMPLE = 24 };

struct entry {
    double value;
    uint32_t id, index;
};

static inline bool precedes(struct entry one, struct entry other) {
    return __builtin_expect(one.value == other.value, 0) ? one.id < other.id
                                                         : one.value < other.value;
}

/* Quickselect. Its partition branches only on ties, because any other branch is a coin toss. */
static void select_entry(struct entry *entries, size_t count, size_t rank) {
    while (count > 1) {
        /* The pivot has the same rank in a random sample, and so lands near the one sought. */
        const size_t sample = count < 16 ? 1 : (size_t)sqrt((double)count);
        for (size_t i = 0; i < sample; i++) {
            const size_t other = i + (size_t)((hash_mix(count + i) >> 32) * (count - i) >> 32);
            const struct entry entry = entries[other];
            entries[other] = entries[i];
            entries[i] = entry;
        }
        const size_t pick = rank * sample / count;
        select_entry(entries, sample, pick);
        const struct entry pivot = entries[pick];
        entries[pick] = entries[count - 1];
        size_t below = 0;
        for (size_t i = 0; i < count - 1; i++) {
            const struct entry entry = entries[i];
            entries[i] = entries[below];
            entries[below] = entry;
            below += precedes(entry, pivot);
        }
        entries[count - 1] = entries[below];
        entries[below] = pivot;
        if (rank == below)
            return;
        const size_t skipped = rank > below ? below + 1 : 0;
        count = rank > below ? count - skipped : below;
        entries += skipped;
        rank -= skipped;
    }
}

/* The axis along which some of the points spread most; that of the ids if they coincide. */
static size_t widest_axis(const struct points *points, const struct entry *entries, size_t count,
                          size_t stride) {
    size_t widest = points->dimension;
    double most = 0;
    for (size_t axis = 0; axis < points->dimension; axis++) {
        const double origin = tree_coordinate(points, entries[0].index, axis);
        double sum = 0;
        double squares = 0;
        double taken = 0;
        for (size_t i = 0; i < count; i += stride) {
            const double value = tree_coordinate(points, entries[i].index, axis) - origin;
            sum += value;
            squares += value * value;
            taken++;
        }
        const double spread = squares - sum * sum / taken;
        widest = spread > most ? axis : widest;
        most = spread > most ? spread : most;
    }
    return widest == points->dimension && stride > 1 ? widest_axis(points, entries, count, 1)
                                                     : widest;
}

static void fill_leaf(struct tree *tree, const struct points *points, const struct entry *entries,
                      size_t count, size_t leaf, double *box) {
    for (size_t i = 0; i < count; i++)
        tree->indices[leaf * LEAF_SIZE + i] = entries[i].index;
    for (size_t axis = 0; axis <= tree->dimension; axis++) {
        double *values = tree->coordinates + (leaf * (tree->dimension + 1) + axis) * LEAF_SIZE;
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < LEAF_SIZE; i++) {
            values[i] = i < count ? tree_coordinate(points, entries[i].index, axis) : NAN;
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
        box[2 * axis] = low;
        box[2 * axis + 1] = high;
    }
}

static void build_node(struct tree *tree, const struct points *points, struct entry *entries,
                       size_t count, size_t node, size_t first_leaf) {
    const size_t leaves = (count + LEAF_SIZE - 1) / LEAF_SIZE;
    const size_t box_size = 2 * (tree->dimension + 1);
    double *box = tree->boxes + node * box_size;
    tree->nodes[node] = (struct tree_node){(uint32_t)first_leaf, (uint32_t)leaves, 0, 0, 0};
    if (leaves == 1) {
        fill_leaf(tree, points, entries, count, first_leaf, box);
        return;
    }
    const size_t axis = widest_axis(points, entries, count, count / SPREAD_SAMPLE + 1);
    for (size_t i = 0; i < count; i++)
        entries[i].value = tree_coordinate(points, entries[i].index, axis);
    const size_t middle = leaves / 2 * LEAF_SIZE;
    select_entry(entries, count, middle);
    tree->nodes[node].axis = (uint32_t)axis;
    tree->nodes[node].split = entries[middle].value;
    tree->nodes[node].split_id = entries[middle].id;

    const size_t left = tree_child(tree, node, false);
    const size_t right = tree_child(tree, node, true);
#pragma omp task if (count > SMALLEST_TASK)
    build_node(tree, points, entries, middle, left, first_leaf);
    build_node(tree, points, entries + middle, count - middle, right, first_leaf + leaves / 2);
#pragma omp taskwait
    for (size_t i = 0; i < box_size; i++)
        box[i] = (i % 2 ? fmax : fmin)(tree->boxes[left * box_size + i],
                                       tree->boxes[right * box_size + i]);
}

enum status tree_build(const struct points *points, struct tree *tree) {
    const size_t leaves = (points->count + LEAF_SIZE - 1) / LEAF_SIZE;
    const size_t axes = points->dimension + 1;
    *tree = (struct tree){points->dimension,
                          leaves,
                          malloc(2 * leaves * sizeof(struct tree_node)),
                          malloc(2 * leaves * 2 * axes * sizeof(double)),
                          large_calloc(leaves * axes * LEAF_SIZE, sizeof(double)),
                          malloc(leaves * LEAF_SIZE * sizeof(uint32_t))};
    struct entry *entries = large_calloc(points->count, sizeof *entries);
    const bool ready = tree->nodes && tree->boxes && tree->coordinates && tree->indices && entries;
    if (ready) {
        for (size_t i = 0; i < points->count; i++)
            entries[i] = (struct entry){0, points_id(points, i), (uint32_t)i};
#pragma omp parallel if (points->count > SMALLEST_TASK)
#pragma omp single
        build_node(tree, points, entries, points->count, 0, 0);
    }
    free(entries);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

void tree_free(struct tree *tree) {
    free(tree->nodes);
    free(tree->boxes);
    free(tree->coordinates);
    free(tree->indices);
}
