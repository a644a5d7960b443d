/* The repulsion of t-SNE, by Barnes and Hut's method on a k-d tree.
 *
 * The points of a leaf share one list of sources and sit in vector lanes, so near pairs are summed
 * exactly and cheaply, and a small map is nearly all exact. */
#pragma once

#include "num/status.h"

#include <stddef.h>
#include <stdint.h>

struct place {
    float x, y;
};

enum { REPULSION_LEAF = 32 };

struct repulsion {
    size_t count, leaves;
    uint32_t *order;    /* the points, leaf by leaf */
    float *xs, *ys;     /* their places in that order */
    struct cell *cells; /* the tree, depth first */
    double *keys;
};

enum status repulsion_create(size_t count, struct repulsion *tree);
void repulsion_free(struct repulsion *tree);

/* Deals the points to the leaves afresh. Sums are right without this, but grow slow as points move.
 */
void repulsion_sort(struct repulsion *tree, const struct place *places);

/* Takes in the points' present places. */
void repulsion_fit(struct repulsion *tree, const struct place *places);

/* The centre of all points and the diagonal of their box, as last fitted. */
struct cell_summary {
    struct place center;
    float size;
};

struct cell_summary repulsion_whole(const struct repulsion *tree);

/* With q = 1 / (1 + distance^2), writes sum_j q^2 (place_i - place_j) for each point i of a leaf,
 * and returns their sum of q over all other points. A cell counts as one point if its diagonal is
 * under `angle` times its distance. Leaves may be done on different threads. */
double repulsion_of_leaf(const struct repulsion *tree, size_t leaf, float angle,
                         struct place *forces);
