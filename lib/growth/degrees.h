/* The correlations of degrees in a growing network, kept up from checkpoint to checkpoint. */
#pragma once

#include "growth/grow.h"

struct degree;

struct degrees {
    const struct history *history;
    size_t links;    /* counted so far */
    uint32_t active; /* nodes with a link */
    struct degree *of;
    uint32_t *changed;

    /* Over links, of x, the source's in-degree, and y, the target's out-degree. Both have one sum.
     */
    __int128_t sum, squares[2], products;
    /* Over active nodes. */
    double out_squares, sensitivity, sensitivity_squares, out_sensitivity;
};

/* False if memory is short. Freeing is safe either way. */
bool degrees_create(struct degrees *degrees, const struct history *history);
void degrees_free(struct degrees *degrees);

/* Counts the history's links up to `end`. Call it before those are added to `lists`. */
void degrees_advance(struct degrees *degrees, const struct link_lists *lists, size_t end);

/* Pearson's correlation of x and y (equation 2.6). NaN if either is constant. */
double degrees_assortativity(const struct degrees *degrees);

/* Pearson's correlation of out-degree and sensitivity over the active nodes. */
double degrees_with_sensitivity(const struct degrees *degrees);
