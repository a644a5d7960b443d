/* A random reservoir (Alexander 2021, equation 4.8):
 *
 *   r(t+1) = (1 - leak) r(t) + leak tanh(A r(t) + Win u(t) + b)
 *
 * Stored models rebuild their reservoir from its design, so what a design gives must not change. */
#pragma once

#include "num/sparse.h"

#include <stdbool.h>

struct reservoir_design {
    size_t nodes, inputs;
    double degree;            /* A is Erdos-Renyi with this mean degree and normal weights ... */
    double radius;            /* ... scaled to this spectral radius */
    double input_scale, bias; /* Win and b are uniform on plus or minus these */
    double leak;
    size_t seed;
    double scale; /* the factor on the weights that gives the radius; NaN if not yet known */
};

bool reservoir_designs_equal(const struct reservoir_design *a, const struct reservoir_design *b);

struct reservoir {
    struct reservoir_design design;
    struct sparse links;
    double *input_weights; /* a row of nodes per input */
    double *biases;
    bool acyclic; /* the links have no cycle, so their radius is 0 and they were left unscaled */
};

enum status reservoir_create(const struct reservoir_design *design, struct reservoir *reservoir);
void reservoir_free(struct reservoir *reservoir);

/* Independent runs that advance together fill the vector registers. Arrays then hold, for each node
 * or input in turn, one value per lane. A run's result is the same in any lane, and alone. */
enum { RESERVOIR_LANES = 8 };

/* The states of 1 or RESERVOIR_LANES runs, which start at zero. */
struct reservoir_run {
    const struct reservoir *reservoir;
    size_t lanes;
    double *input; /* for the caller to fill before each step */
    double *state;
    double *spare;
};

enum status reservoir_run_create(const struct reservoir *reservoir, size_t lanes,
                                 struct reservoir_run *run);
void reservoir_run_free(struct reservoir_run *run);

void reservoir_step(struct reservoir_run *run);

/* The sum of readout[node] * state[node * lanes]. */
double reservoir_read_out(const double *readout, const double *state, size_t nodes, size_t lanes);
