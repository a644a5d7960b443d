#include "learn/repulsion.h"

#include "num/simd.h"
#include "num/stats.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF = REPULSION_LEAF, VECTORS = LEAF / 8, BATCH = 256 };

/* A cell of n leaves is followed by the 2n - 2 cells below it. */
struct cell {
    struct place center;
    float mass, squared_size;
    uint32_t first_leaf, leaves;
    struct place low, high;
};

enum status repulsion_create(size_t count, struct repulsion *tree) {
    const size_t leaves = (count + LEAF - 1) / LEAF;
    *tree = (struct repulsion){.count = count,
                               .leaves = leaves,
                               .order = calloc(count, sizeof(uint32_t)),
                               .xs = calloc(leaves * LEAF, sizeof(float)),
                               .ys = calloc(leaves * LEAF, sizeof(float)),
                               .cells = calloc(2 * leaves, sizeof(struct cell)),
                               .keys = calloc(count, sizeof(double))};
    for (size_t i = 0; i < count && tree->order; i++)
        tree->order[i] = (uint32_t)i;
    return tree->order && tree->xs && tree->ys && tree->cells && tree->keys ? STATUS_OK
                                                                            : STATUS_NO_MEMORY;
}

void repulsion_free(struct repulsion *tree) {
    free(tree->order);
    free(tree->xs);
    free(tree->ys);
    free(tree->cells);
    free(tree->keys);
}

static size_t points_in(const struct repulsion *tree, size_t first_leaf, size_t leaves) {
    const size_t left = tree->count - first_leaf * LEAF;
    return left < leaves * LEAF ? left : leaves * LEAF;
}

KERNEL void stretch(struct cell *cell, struct place low, struct place high) {
    cell->low.x = low.x < cell->low.x ? low.x : cell->low.x;
    cell->low.y = low.y < cell->low.y ? low.y : cell->low.y;
    cell->high.x = high.x > cell->high.x ? high.x : cell->high.x;
    cell->high.y = high.y > cell->high.y ? high.y : cell->high.y;
}

/* Splits at the median of the longer side. */
static void sort_leaves(struct repulsion *tree, const struct place *places, size_t first_leaf,
                        size_t leaves) {
    if (leaves < 2)
        return;
    uint32_t *order = tree->order + first_leaf * LEAF;
    const size_t count = points_in(tree, first_leaf, leaves);
    struct cell box = {.low = places[*order], .high = places[*order]};
    for (size_t i = 0; i < count; i++)
        stretch(&box, places[order[i]], places[order[i]]);
    const bool across = box.high.x - box.low.x > box.high.y - box.low.y;
    for (size_t i = 0; i < count; i++)
        tree->keys[i] = across ? places[order[i]].x : places[order[i]].y;
    const size_t half = leaves / 2;
    const double median = stats_select(tree->keys, count, half * LEAF);
    for (size_t i = 0, kept = 0; i < count && kept < half * LEAF; i++) {
        const uint32_t point = order[i];
        order[i] = order[kept];
        order[kept] = point;
        kept += (across ? places[point].x : places[point].y) < median;
    }
    sort_leaves(tree, places, first_leaf, half);
    sort_leaves(tree, places, first_leaf + half, leaves - half);
}

void repulsion_sort(struct repulsion *tree, const struct place *places) {
    sort_leaves(tree, places, 0, tree->leaves);
}

static void fit_cell(struct repulsion *tree, const struct place *places, struct cell *cell,
                     uint32_t first_leaf, uint32_t leaves) {
    const size_t first = (size_t)first_leaf * LEAF;
    const size_t count = points_in(tree, first_leaf, leaves);
    struct cell fitted = {.mass = (float)count, .first_leaf = first_leaf, .leaves = leaves};
    fitted.low = fitted.high = places[tree->order[first]];
    struct place sum = {0};
    for (size_t i = first; i < first + count && leaves == 1; i++) {
        const struct place place = places[tree->order[i]];
        sum.x += tree->xs[i] = place.x;
        sum.y += tree->ys[i] = place.y;
        stretch(&fitted, place, place);
    }
    const uint32_t half = leaves / 2;
    for (uint32_t upper = 0; upper < 2 && leaves > 1; upper++) {
        struct cell *child = cell + (upper ? 2 * half : 1);
        fit_cell(tree, places, child, first_leaf + upper * half, upper ? leaves - half : half);
        sum.x += child->mass * child->center.x;
        sum.y += child->mass * child->center.y;
        stretch(&fitted, child->low, child->high);
    }
    const struct place sides = {fitted.high.x - fitted.low.x, fitted.high.y - fitted.low.y};
    fitted.center = (struct place){sum.x / fitted.mass, sum.y / fitted.mass};
    fitted.squared_size = sides.x * sides.x + sides.y * sides.y;
    *cell = fitted;
}

void repulsion_fit(struct repulsion *tree, const struct place *places) {
    fit_cell(tree, places, tree->cells, 0, (uint32_t)tree->leaves);
}

struct cell_summary repulsion_whole(const struct repulsion *tree) {
    return (struct cell_summary){tree->cells->center, sqrtf(tree->cells->squared_size)};
}

/* The running sums of a leaf's points. */
struct lanes {
    eight_floats x[VECTORS], y[VECTORS], force_x[VECTORS], force_y[VECTORS], total[VECTORS];
};

/* `masses` is NULL for single points. */
KERNEL void add_sources(struct lanes *restrict lanes, const float *xs, const float *ys,
                        const float *masses, size_t count) {
    /* Two vectors at a time hide each other's latency, and their sums still fit in registers. */
    for (size_t first = 0; first < VECTORS; first += 2) {
        eight_floats sums[2][3] = {{{0}}};
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < 2; k++) {
                const eight_floats x = lanes->x[first + k] - xs[i];
                const eight_floats y = lanes->y[first + k] - ys[i];
                const eight_floats q = 1 / (1 + x * x + y * y);
                const eight_floats weighted = masses ? masses[i] * q : q;
                sums[k][0] += weighted * q * x;
                sums[k][1] += weighted * q * y;
                sums[k][2] += weighted;
            }
        for (size_t k = 0; k < 2; k++) {
            lanes->force_x[first + k] += sums[k][0];
            lanes->force_y[first + k] += sums[k][1];
            lanes->total[first + k] += sums[k][2];
        }
    }
}

KERNEL float gap(float value, float low, float high) {
    const float beyond = low - value > value - high ? low - value : value - high;
    return beyond > 0 ? beyond : 0;
}

VECTORIZED double repulsion_of_leaf(const struct repulsion *tree, size_t leaf, float angle,
                                    struct place *forces) {
    const size_t first = leaf * LEAF;
    const size_t count = points_in(tree, leaf, 1);
    struct lanes lanes = {0};
    const struct cell *own = tree->cells;
    while (own->leaves > 1)
        own += leaf < own->first_leaf + own->leaves / 2 ? 1 : own->leaves / 2 * 2;
    memcpy(lanes.x, tree->xs + first, sizeof lanes.x);
    memcpy(lanes.y, tree->ys + first, sizeof lanes.y);

    float far[3][BATCH];
    size_t waiting = 0;
    for (const struct cell *cell = tree->cells; cell < tree->cells + 2 * tree->leaves - 1;) {
        const float x = gap(cell->center.x, own->low.x, own->high.x);
        const float y = gap(cell->center.y, own->low.y, own->high.y);
        /* The kernel is flat near 0, so a cell that is small enough is never too close. */
        if (cell->squared_size < angle * angle * (x * x + y * y + 0.1F)) {
            far[0][waiting] = cell->center.x;
            far[1][waiting] = cell->center.y;
            far[2][waiting++] = cell->mass;
            if (waiting == BATCH)
                add_sources(&lanes, far[0], far[1], far[2], BATCH);
            waiting %= BATCH;
            cell += 2 * cell->leaves - 1;
            continue;
        }
        if (cell->leaves == 1)
            add_sources(&lanes, tree->xs + cell->first_leaf * LEAF,
                        tree->ys + cell->first_leaf * LEAF, NULL, (size_t)cell->mass);
        cell++;
    }
    add_sources(&lanes, far[0], far[1], far[2], waiting);

    double total = 0;
    for (size_t lane = 0; lane < count; lane++) {
        forces[tree->order[first + lane]] =
            (struct place){lanes.force_x[lane / 8][lane % 8], lanes.force_y[lane / 8][lane % 8]};
        total += lanes.total[lane / 8][lane % 8] - 1; /* less the point itself */
    }
    return total;
}
