#include "learn/autoencoder.h"

#include "learn/activation.h"
#include "learn/adam.h"

#include <stdbool.h>
#include <stdlib.h>

enum { BATCH = 128 };

struct coder coder_layout(size_t inputs, size_t hidden, size_t outputs) {
    struct coder coder = {0};
    coder.first = dense_add(inputs, hidden, &coder.parameter_count);
    coder.second = dense_add(hidden, outputs, &coder.parameter_count);
    return coder;
}

static void coder_forward(const struct coder *coder, const float *input, size_t rows, float *hidden,
                          float *output) {
    dense_forward(&coder->first, coder->parameters, input, rows, hidden);
    activation_forward(ACTIVATION_TANH, hidden, rows * coder->first.outputs);
    dense_forward(&coder->second, coder->parameters, hidden, rows, output);
}

void autoencoder_decode(const struct coder *decoder, const float *codes, size_t rows, float *hidden,
                        float *output) {
    coder_forward(decoder, codes, rows, hidden, output);
}

/* A coder in training, with room for a batch. */
struct half {
    struct coder coder;
    struct adam adam;
    float *hidden, *hidden_gradient, *output, *output_gradient;
};

static enum status half_create(struct coder layout, struct random *random, struct half *half) {
    const size_t hidden = BATCH * layout.second.inputs;
    const size_t outputs = BATCH * layout.second.outputs;
    *half = (struct half){layout, .hidden = malloc(2 * (hidden + outputs) * sizeof(float))};
    if (!half->hidden || adam_create(layout.parameter_count, &half->adam) != STATUS_OK)
        return STATUS_NO_MEMORY;
    half->hidden_gradient = half->hidden + hidden;
    half->output = half->hidden_gradient + hidden;
    half->output_gradient = half->output + outputs;
    half->coder.parameters = half->adam.parameters;
    dense_randomize(&layout.first, half->adam.parameters, random);
    dense_randomize(&layout.second, half->adam.parameters, random);
    return STATUS_OK;
}

static void half_learn(struct half *half, const float *input, size_t rows, double rate,
                       float *input_gradient) {
    const struct coder *coder = &half->coder;
    dense_backward(&coder->second, coder->parameters, half->hidden, half->output_gradient, rows,
                   half->adam.gradients, half->hidden_gradient);
    activation_backward(ACTIVATION_TANH, half->hidden, half->hidden_gradient,
                        rows * coder->first.outputs);
    dense_backward(&coder->first, coder->parameters, input, half->hidden_gradient, rows,
                   half->adam.gradients, input_gradient);
    adam_step(&half->adam, rate);
}

static void reconstruct(const struct half *encoder, const struct half *decoder, const float *input,
                        size_t rows) {
    coder_forward(&encoder->coder, input, rows, encoder->hidden, encoder->output);
    activation_forward(ACTIVATION_SIGMOID, encoder->output, rows * encoder->coder.second.outputs);
    coder_forward(&decoder->coder, encoder->output, rows, decoder->hidden, decoder->output);
}

static void learn(struct half *encoder, struct half *decoder, const float *input, size_t rows,
                  double rate) {
    reconstruct(encoder, decoder, input, rows);
    const size_t size = rows * decoder->coder.second.outputs;
    const float factor = 2 / (float)size;
    for (size_t i = 0; i < size; i++)
        decoder->output_gradient[i] = factor * (decoder->output[i] - input[i]);
    half_learn(decoder, encoder->output, rows, rate, encoder->output_gradient);
    activation_backward(ACTIVATION_SIGMOID, encoder->output, encoder->output_gradient,
                        rows * encoder->coder.second.outputs);
    half_learn(encoder, input, rows, rate, NULL);
}

static void embed(const struct half *encoder, const struct half *decoder, const float *data,
                  size_t rows, float *codes, double *errors) {
    const size_t width = encoder->coder.first.inputs;
    const size_t dimension = encoder->coder.second.outputs;
    for (size_t first = 0; first < rows; first += BATCH) {
        const size_t count = rows - first < BATCH ? rows - first : BATCH;
        reconstruct(encoder, decoder, data + first * width, count);
        memcpy(codes + first * dimension, encoder->output, count * dimension * sizeof *codes);
        for (size_t row = 0; row < count; row++) {
            double sum = 0;
            for (size_t i = row * width; i < (row + 1) * width; i++) {
                const double error = decoder->output[i] - data[first * width + i];
                sum += error * error;
            }
            errors[first + row] = sum / (double)width;
        }
    }
}

enum status autoencoder_fit(const struct autoencoder_settings *settings, const float *data,
                            size_t rows, size_t width, struct coder *decoder, float *codes,
                            double *errors) {
    struct random random = random_stream(settings->seed, "autoencoder", "", 0);
    *decoder = coder_layout(settings->dimension, settings->hidden, width);
    decoder->parameters = malloc(decoder->parameter_count * sizeof(float));
    float *batch = malloc(BATCH * width * sizeof *batch);
    struct half halves[2] = {0};
    enum status status = STATUS_NO_MEMORY;
    if (decoder->parameters && batch)
        status = half_create(coder_layout(width, settings->hidden, settings->dimension), &random,
                             halves);
    if (status == STATUS_OK)
        status = half_create(*decoder, &random, &halves[1]);
    for (size_t step = 0; step < settings->steps && status == STATUS_OK; step++) {
        const bool whole = rows <= BATCH;
        for (size_t i = 0; i < BATCH && !whole; i++)
            memcpy(batch + i * width, data + random_below(&random, rows) * width,
                   width * sizeof *batch);
        learn(halves, &halves[1], whole ? data : batch, whole ? rows : BATCH, settings->rate);
    }
    if (status == STATUS_OK) {
        embed(halves, &halves[1], data, rows, codes, errors);
        memcpy(decoder->parameters, halves[1].adam.parameters,
               decoder->parameter_count * sizeof(float));
    }
    for (size_t i = 0; i < 2; i++) {
        adam_free(&halves[i].adam);
        free(halves[i].hidden);
    }
    free(batch);
    return status;
}
