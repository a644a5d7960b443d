#include "learn/dense.h"

#include "num/blas.h"
#include "num/simd.h"

#include <string.h>

struct dense dense_add(size_t inputs, size_t outputs, size_t *parameter_count) {
    blas_prepare();
    const struct dense layer = {inputs, outputs, *parameter_count,
                                *parameter_count + inputs * outputs};
    *parameter_count = layer.biases + outputs;
    return layer;
}

void dense_randomize(const struct dense *layer, float *parameters, struct random *random) {
    const double limit = 1 / sqrt((double)layer->inputs);
    for (size_t i = layer->weights; i < layer->biases + layer->outputs; i++)
        parameters[i] = (float)random_between(random, -limit, limit);
}

void dense_forward(const struct dense *layer, const float *parameters, const float *input,
                   size_t rows, float *output) {
    const int inputs = (int)layer->inputs;
    const int outputs = (int)layer->outputs;
    for (size_t row = 0; row < rows; row++)
        memcpy(output + row * layer->outputs, parameters + layer->biases,
               layer->outputs * sizeof *output);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, outputs, inputs, 1, input,
                inputs, parameters + layer->weights, outputs, 1, output, outputs);
}

VECTORIZED static void add_rows(const float *restrict matrix, size_t rows, size_t width,
                                float *restrict sums) {
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            sums[i] += matrix[row * width + i];
}

void dense_backward(const struct dense *layer, const float *parameters, const float *input,
                    const float *output_gradient, size_t rows, float *gradients,
                    float *input_gradient) {
    const int inputs = (int)layer->inputs;
    const int outputs = (int)layer->outputs;
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, inputs, outputs, (int)rows, 1, input,
                inputs, output_gradient, outputs, 1, gradients + layer->weights, outputs);
    add_rows(output_gradient, rows, layer->outputs, gradients + layer->biases);
    if (input_gradient)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)rows, inputs, outputs, 1,
                    output_gradient, outputs, parameters + layer->weights, outputs, 0,
                    input_gradient, inputs);
}
