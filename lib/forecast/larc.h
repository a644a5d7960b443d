/* Library-augmented reservoir computing (Alexander 2021, chapter 4): a forecast from a few points,
 * by the model that matches them best among or between those of a library. */
#pragma once

#include "forecast/larc_library.h"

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
