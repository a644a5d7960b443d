/* Trains a GRU on mean squared error: Adam on random batches, with the gradient's norm clipped at 1
 * and a rate that rises for a moment and then falls along a cosine. */
#pragma once

#include "learn/gru.h"

struct gru_recipe {
    size_t steps, batch;
    double rate;                    /* at its peak */
    void (*progress)(double share); /* may be NULL */
};

struct gru_samples {
    size_t count;
    struct gru_sample *items;
};

struct gru_outcome {
    size_t step; /* after which the parameters were kept */
    double loss; /* their mean squared error on the held-out samples; NaN without any */
};

/* Writes the parameters that did best on the held-out samples, or else the last ones. The result
 * does not depend on the number of threads. STATUS_NO_CONVERGENCE if they are not finite. */
enum status gru_train(const struct gru *gru, const struct gru_recipe *recipe,
                      struct gru_samples training, struct gru_samples held_out,
                      struct random *random, float *parameters, struct gru_outcome *outcome);
