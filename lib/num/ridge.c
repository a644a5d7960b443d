#include "num/ridge.h"

#include "num/blas.h"
#include "num/simd.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Samples per update of the Gram matrix, and its columns per task. Wide panels are packed less
 * often, but a small matrix needs narrow ones to have several. */
enum { BLOCK = 256, WIDE_PANEL = 512, NARROW_PANEL = 128 };

struct ridge {
    int features, outputs;
    int width;    /* of a sample: features, then outputs */
    int capacity; /* samples that `block` holds */
    int pending;  /* samples in it */
    size_t samples;
    bool dual;
    double *block;    /* a row per sample, times the root of its weight */
    double *gram;     /* lower triangle by columns: of the samples if dual, else of their columns */
    double *factor;   /* Cholesky factor of the penalised system */
    double *solution; /* a column per output */
};

struct ridge *ridge_create(size_t features, size_t outputs, size_t samples) {
    blas_prepare();
    struct ridge *ridge = calloc(1, sizeof *ridge);
    if (!ridge)
        return NULL;
    const size_t width = features + outputs;
    ridge->features = (int)features;
    ridge->outputs = (int)outputs;
    ridge->width = (int)width;
    ridge->dual = samples < features;
    ridge->capacity = ridge->dual ? (int)samples : BLOCK;
    const size_t order = ridge->dual ? samples : width;
    ridge->block = malloc((size_t)ridge->capacity * width * sizeof(double));
    ridge->gram = calloc(order * order, sizeof(double));
    ridge->factor = malloc(order * order * sizeof(double));
    ridge->solution = malloc(order * outputs * sizeof(double));
    if (ridge->block && ridge->gram && ridge->factor && ridge->solution)
        return ridge;
    ridge_free(ridge);
    return NULL;
}

void ridge_free(struct ridge *ridge) {
    if (!ridge)
        return;
    free(ridge->block);
    free(ridge->gram);
    free(ridge->factor);
    free(ridge->solution);
    free(ridge);
}

void ridge_reset(struct ridge *ridge) {
    if (!ridge->dual && ridge->samples > 0)
        memset(ridge->gram, 0, (size_t)ridge->width * (size_t)ridge->width * sizeof(double));
    ridge->pending = 0;
    ridge->samples = 0;
}

static void sum_block(struct ridge *ridge) {
    const int width = ridge->width;
    const int step = width > 3 * WIDE_PANEL ? WIDE_PANEL : NARROW_PANEL;
#pragma omp parallel for schedule(dynamic) if (width > 2 * step)
    for (int first = 0; first < width; first += step) {
        const int size = width - first < step ? width - first : step;
        const double *panel = ridge->block + first;
        double *corner = ridge->gram + (size_t)first * (size_t)(width + 1);
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, size, ridge->pending, 1, panel, width,
                    1, corner, width);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, width - first - size, size,
                    ridge->pending, 1, panel + size, width, panel, width, 1, corner + size, width);
    }
    ridge->pending = 0;
}

void ridge_add(struct ridge *ridge, const double *x, size_t stride, const double *y,
               double weight) {
    /* Such a sample changes nothing, and its products would be slow subnormal numbers. */
    if (weight < 1e-100)
        return;
    if (ridge->pending == ridge->capacity)
        sum_block(ridge);
    double *row = ridge->block + (size_t)ridge->pending++ * (size_t)ridge->width;
    const double root = sqrt(weight);
    for (int i = 0; i < ridge->features; i++)
        row[i] = root * x[(size_t)i * stride];
    for (int k = 0; k < ridge->outputs; k++)
        row[ridge->features + k] = root * y[k];
    ridge->samples++;
}

size_t ridge_settle(struct ridge *ridge) {
    if (!ridge->dual && ridge->pending > 0)
        sum_block(ridge);
    return ridge->samples;
}

enum { FEW_SAMPLES = 32, TILE = 3, QUAD = 4 };

/* The products of TILE samples with TILE others, whose nine sums stay in registers. */
KERNEL void multiply_tile(const double *const *left, const double *const *right, size_t size,
                          double products[TILE][TILE]) {
    four_doubles sums[TILE][TILE] = {0};
    size_t k = 0;
    for (; k + QUAD <= size; k += QUAD)
        for (size_t i = 0; i < TILE; i++)
            for (size_t j = 0; j < TILE; j++)
                sums[i][j] +=
                    *(const four_doubles *)(left[i] + k) * *(const four_doubles *)(right[j] + k);
    for (size_t i = 0; i < TILE; i++)
        for (size_t j = 0; j < TILE; j++)
            products[i][j] = (sums[i][j][0] + sums[i][j][1]) + (sums[i][j][2] + sums[i][j][3]);
    for (; k < size; k++)
        for (size_t i = 0; i < TILE; i++)
            for (size_t j = 0; j < TILE; j++)
                products[i][j] += left[i][k] * right[j][k];
}

/* For so few samples, dsyrk spends most of its time on packing them and on its edge cases. */
VECTORIZED static void multiply_few_samples(const struct ridge *ridge) {
    const int count = ridge->pending;
    const double *samples[FEW_SAMPLES + TILE];
    for (int i = 0; i < FEW_SAMPLES + TILE; i++)
        samples[i] = ridge->block + (size_t)(i < count ? i : 0) * (size_t)ridge->width;
    for (int column = 0; column < count; column += TILE)
        for (int row = column; row < count; row += TILE) {
            double products[TILE][TILE];
            multiply_tile(samples + column, samples + row, (size_t)ridge->features, products);
            for (int i = 0; i < TILE && column + i < count; i++)
                for (int j = 0; j < TILE && row + j < count; j++)
                    ridge->gram[(column + i) * ridge->capacity + row + j] = products[i][j];
        }
}

static void complete_gram(struct ridge *ridge) {
    if (!ridge->dual)
        ridge_settle(ridge);
    else if (ridge->pending <= FEW_SAMPLES)
        multiply_few_samples(ridge);
    else
        cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, ridge->pending, ridge->features, 1,
                    ridge->block, ridge->width, 0, ridge->gram, ridge->capacity);
}

static int system_order(const struct ridge *ridge) {
    return ridge->dual ? ridge->pending : ridge->features;
}

/* Element i of the right-hand side for one output: y in the dual system, X'y in the primal. */
static double right_side(const struct ridge *ridge, size_t i, size_t output) {
    const double *matrix = ridge->dual ? ridge->block : ridge->gram;
    return matrix[i * (size_t)ridge->width + (size_t)ridge->features + output];
}

static enum status solve_system(struct ridge *ridge, double penalty) {
    const int order = system_order(ridge);
    const size_t size = (size_t)order;
    const size_t stride = (size_t)(ridge->dual ? ridge->capacity : ridge->width);
    for (size_t i = 0; i < size; i++) {
        double *column = ridge->factor + i * (size + 1);
        memcpy(column, ridge->gram + i * (stride + 1), (size - i) * sizeof(double));
        *column += penalty;
        for (size_t k = 0; k < (size_t)ridge->outputs; k++)
            ridge->solution[k * size + i] = right_side(ridge, i, k);
    }
    int failed;
    LAPACK_dposv("L", &order, &ridge->outputs, ridge->factor, &order, ridge->solution, &order,
                 &failed);
    return failed ? STATUS_SINGULAR : STATUS_OK;
}

static void copy_weights(const struct ridge *ridge, double *weights) {
    const size_t features = (size_t)ridge->features;
    for (size_t k = 0; k < (size_t)ridge->outputs; k++) {
        const double *solution = ridge->solution + k * (size_t)system_order(ridge);
        if (ridge->dual)
            cblas_dgemv(CblasColMajor, CblasNoTrans, ridge->features, ridge->pending, 1,
                        ridge->block, ridge->width, solution, 1, 0, weights + k * features, 1);
        else
            memcpy(weights + k * features, solution, features * sizeof(double));
    }
}

enum status ridge_solve(struct ridge *ridge, double penalty, double *weights) {
    if (ridge->samples == 0)
        return STATUS_SINGULAR;
    complete_gram(ridge);
    const enum status status = solve_system(ridge, penalty);
    if (status == STATUS_OK)
        copy_weights(ridge, weights);
    return status;
}

/* Woodbury's identity, with Z = L^-1 X and I + Z'Z = M M'. M is triangular, so no sample depends on
 * a later one. */
enum status ridge_look_ahead(const struct ridge *ridge, double *samples) {
    const int size = ridge->features;
    const int width = ridge->width;
    const int ahead = RIDGE_AHEAD;
    double *inner = calloc((size_t)RIDGE_AHEAD * RIDGE_AHEAD, sizeof *inner);
    if (!inner)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < RIDGE_AHEAD; i++)
        inner[i * (RIDGE_AHEAD + 1)] = 1;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, ridge->outputs, ahead, size, -1,
                ridge->solution, size, samples, width, 1, samples + size, width);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size, ahead, 1,
                ridge->factor, size, samples, width);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, ahead, size, 1, samples, width, 1, inner,
                ahead);
    int failed;
    LAPACK_dpotrf("L", &ahead, inner, &ahead, &failed);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, width, ahead, 1,
                inner, ahead, samples, width);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, size, ahead, 1,
                ridge->factor, size, samples, width);
    free(inner);
    return failed ? STATUS_SINGULAR : STATUS_OK;
}

/* Twice the log marginal likelihood of the solved system, up to a constant, with each output's
 * noise variance at its best value: -n ln y'(I + XX'/penalty)^-1 y - ln det(I + XX'/penalty). */
static double evidence(const struct ridge *ridge, double penalty) {
    const size_t size = (size_t)system_order(ridge);
    double determinant = 0;
    for (size_t i = 0; i < size; i++)
        determinant += 2 * log(ridge->factor[i * (size + 1)]) - log(penalty);
    double total = 0;
    for (size_t k = 0; k < (size_t)ridge->outputs; k++) {
        double product = 0;
        for (size_t i = 0; i < size; i++)
            product += right_side(ridge, i, k) * ridge->solution[k * size + i];
        double loss = penalty * product;
        if (!ridge->dual) {
            const double squares = right_side(ridge, size + k, k);
            loss = fmax(squares - product, DBL_EPSILON * squares);
        }
        if (loss > 0)
            total -= (double)ridge->samples * log(loss) + determinant;
    }
    return total;
}

enum status ridge_solve_best(struct ridge *ridge, double *penalty, double *weights) {
    static const double ladder[] = {1e-8, 1e-6, 1e-4, 1e-2, 1, 1e2, 1e4};
    const double decisive = 40;
    if (ridge->samples == 0)
        return STATUS_SINGULAR;
    complete_gram(ridge);
    double best = -INFINITY;
    for (size_t rung = 0; rung < sizeof ladder / sizeof *ladder; rung++) {
        if (solve_system(ridge, ladder[rung]) != STATUS_OK)
            continue;
        const double score = evidence(ridge, ladder[rung]);
        if (score < best - decisive)
            break;
        if (score > best) {
            best = score;
            *penalty = ladder[rung];
            copy_weights(ridge, weights);
        }
    }
    return best > -INFINITY ? STATUS_OK : STATUS_SINGULAR;
}
