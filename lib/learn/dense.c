#include "learn/dense.h"

#include "num/blas.h"
#include "num/blocks.h"
#include "num/simd.h"

#include <string.h>

/* Multiplications in a task. */
enum { TASK_SIZE = 4000000 };

/* A matrix by rows, which may be used as its transpose. */
struct factor {
    const float *values;
    size_t width;
    bool transposed;
};

/* result = left right + kept result */
struct product {
    struct factor left, right;
    size_t rows, columns, depth;
    float kept;
    float *result;
};

/* A share of the result's longer side. */
static double multiply_block(const void *context, size_t first, size_t end) {
    const struct product *product = context;
    const struct factor left = product->left;
    const struct factor right = product->right;
    const bool by_rows = product->rows > product->columns;
    const size_t row = by_rows ? first : 0;
    const size_t column = by_rows ? 0 : first;
    cblas_sgemm(
        CblasRowMajor, left.transposed ? CblasTrans : CblasNoTrans,
        right.transposed ? CblasTrans : CblasNoTrans, (int)(by_rows ? end - first : product->rows),
        (int)(by_rows ? product->columns : end - first), (int)product->depth, 1,
        left.values + row * (left.transposed ? 1 : left.width), (int)left.width,
        right.values + column * (right.transposed ? right.width : 1), (int)right.width,
        product->kept, product->result + row * product->columns + column, (int)product->columns);
    return 0;
}

static void multiply(struct product product) {
    const size_t longer = product.rows > product.columns ? product.rows : product.columns;
    const size_t tasks = product.rows * product.columns * product.depth / TASK_SIZE;
    blocks_sum(longer, simd_padded(tasks > 1 ? (longer - 1) / tasks + 1 : longer), true,
               multiply_block, &product);
}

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
    const size_t inputs = layer->inputs;
    const size_t outputs = layer->outputs;
    for (size_t row = 0; row < rows; row++)
        memcpy(output + row * layer->outputs, parameters + layer->biases,
               layer->outputs * sizeof *output);
    multiply((struct product){{input, inputs, false},
                              {parameters + layer->weights, outputs, false},
                              rows,
                              outputs,
                              inputs,
                              1,
                              output});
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
    const size_t inputs = layer->inputs;
    const size_t outputs = layer->outputs;
    multiply((struct product){{input, inputs, true},
                              {output_gradient, outputs, false},
                              inputs,
                              outputs,
                              rows,
                              1,
                              gradients + layer->weights});
    add_rows(output_gradient, rows, layer->outputs, gradients + layer->biases);
    if (input_gradient)
        multiply((struct product){{output_gradient, outputs, false},
                                  {parameters + layer->weights, outputs, true},
                                  rows,
                                  inputs,
                                  outputs,
                                  0,
                                  input_gradient});
}
