/* An autoencoder: width - hidden (tanh) - code (sigmoid) - hidden (tanh) - width, trained by Adam
 * on the mean squared error. */
#pragma once

#include "learn/dense.h"
#include "num/status.h"

/* Half an autoencoder. Its parameters are W and b of the first layer, then those of the second. */
struct coder {
    struct dense first, second;
    size_t parameter_count;
    float *parameters;
};

/* A coder without its parameters. */
struct coder coder_layout(size_t inputs, size_t hidden, size_t outputs);

/* Decodes `rows` codes. `hidden` is room for that many rows of the hidden layer. */
void autoencoder_decode(const struct coder *decoder, const float *codes, size_t rows, float *hidden,
                        float *output);

struct autoencoder_settings {
    size_t hidden, dimension;
    size_t steps; /* each on all the rows, or on 128 random ones if there are more */
    double rate;
    size_t seed;
};

/* Trains on `rows` rows of `width` numbers, and writes each row's code and the mean squared error
 * of its reconstruction. The caller frees the decoder's parameters. */
enum status autoencoder_fit(const struct autoencoder_settings *settings, const float *data,
                            size_t rows, size_t width, struct coder *decoder, float *codes,
                            double *errors);
