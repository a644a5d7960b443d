/* Library-augmented reservoir computing (Alexander 2021, chapter 4): a forecast from a few points,
 * by the model that matches them best among or between those of a library. */
#pragma once

#include "forecast/esn.h"
#include "learn/autoencoder.h"

/* Each member is an esn_model's numbers in a row: center, spread, readout and state. The
 * autoencoder sees (member - center) / scale, with one scale for each of those four blocks, and
 * with outsized readouts shrunk. */
enum { LARC_BLOCKS = 4 };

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

enum larc_method {
    LARC_LATENT,  /* differential evolution on the codes, from those of the best members */
    LARC_NEAREST, /* the members themselves */
};

enum { LARC_POPULATION = 32 };

struct larc_settings {
    enum larc_method method;
    size_t points;      /* rows to match */
    size_t best;        /* models whose forecasts are averaged, at most LARC_POPULATION */
    size_t generations; /* of the evolution */
};

/* What all forecasts from one library share. */
struct larc {
    const struct larc_library *library;
    struct larc_settings settings;
    struct reservoir reservoir;
    double *runs; /* each member's first `points` rows in closed loop */
};

enum status larc_create(const struct larc_library *library, const struct larc_settings *settings,
                        struct larc *larc);

/* Finds the models whose closed-loop runs are nearest to the `points` rows at `recent`, drives them
 * with those rows, and writes the trimmed mean of their next `horizon` rows. Any thread may call
 * it. */
enum status larc_predict(const struct larc *larc, const double *recent, struct random *random,
                         size_t horizon, double *forecast);
