/* A library of echo state networks, embedded by an autoencoder. */
#pragma once

#include "forecast/esn.h"
#include "learn/autoencoder.h"

/* Each member is an esn_model's numbers in a row: center, spread, readout and state. The
 * autoencoder sees (member - center) / scale, with one scale for each of those four blocks, and
 * with outsized readouts shrunk. */
enum { LARC_BLOCKS = 4 };

/* Of a block within a member; LARC_BLOCKS gives the end. */
static inline size_t larc_block_start(const struct reservoir_design *design, size_t block) {
    const size_t size = esn_model_size(design);
    return (size_t[]){0, design->inputs, 2 * design->inputs, size - design->nodes, size}[block];
}

struct larc_library {
    struct reservoir_design design;
    size_t count;
    double *members;
    double *center, scales[LARC_BLOCKS];
    struct coder decoder;
    float *codes; /* a row per member */
};

/* From the design, count and members, fills in the rest and each member's mean squared error. */
enum status larc_embed(const struct autoencoder_settings *settings, struct larc_library *library,
                       double *errors);
