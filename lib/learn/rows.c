#include "learn/rows.h"

#include "num/blas.h"
#include "num/hash.h"
#include "num/standardize.h"

#include <math.h>
#include <stdlib.h>

static void scale_to_unit(double *values, size_t count, size_t stride) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i * stride]));
    const double factor = isnormal(largest) ? ldexp(1, -ilogb(largest)) : 1;
    for (size_t i = 0; i < count; i++)
        values[i * stride] *= factor;
}

/* Counting from the first row makes a constant column exactly 0. */
static void subtract_mean(struct rows *rows, size_t column) {
    double *values = rows->values + column;
    const double first = *values;
    double sum = 0;
    for (size_t row = 0; row < rows->count; row++)
        sum += values[row * rows->width] - first;
    for (size_t row = 0; row < rows->count; row++)
        values[row * rows->width] = values[row * rows->width] - first - sum / (double)rows->count;
}

void rows_standardize(struct rows *rows) {
    for (size_t k = 0; k < rows->width; k++)
        standardize(rows->values + k, rows->count, rows->width, rows->count);
}

void rows_normalize(struct rows *rows) {
    for (size_t row = 0; row < rows->count; row++) {
        const double length = cblas_dnrm2((int)rows->width, rows_at(rows, row), 1);
        for (size_t k = 0; k < rows->width && length > 0; k++)
            rows_at(rows, row)[k] /= length;
    }
}

void rows_center(struct rows *rows) {
    for (size_t k = 0; k < rows->width && rows->count > 0; k++)
        subtract_mean(rows, k);
    scale_to_unit(rows->values, rows->count * rows->width, 1);
}

enum status rows_merge_equal(struct rows *rows, uint32_t *kept_as, double *weights) {
    const size_t bytes = rows->width * sizeof(double);
    const size_t slot_count = 2 * rows->count + 1;
    uint32_t *slots = calloc(slot_count, sizeof *slots); /* kept rows, from 1 */
    if (!slots)
        return STATUS_NO_MEMORY;
    uint32_t kept = 0;
    for (size_t row = 0; row < rows->count; row++) {
        double *values = rows_at(rows, row);
        for (size_t k = 0; k < rows->width; k++)
            values[k] += 0.0; /* makes -0 the same bytes as 0 */
        size_t slot = hash_bytes((const char *)values, bytes) % slot_count;
        while (slots[slot] &&
               squared_distance(rows_at(rows, slots[slot] - 1), values, rows->width) > 0)
            slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            if (kept < row)
                memcpy(rows_at(rows, kept), values, bytes);
            weights[kept] = 0;
            slots[slot] = ++kept;
        }
        kept_as[row] = slots[slot] - 1;
        weights[kept_as[row]]++;
    }
    rows->count = kept;
    free(slots);
    return STATUS_OK;
}

/* Replaces a symmetric matrix by its leading eigenvectors, one after another and the largest last.
 * `values` has room for `order` numbers. */
static enum status leading_vectors(double *matrix, int order, int wanted, double *values) {
    const size_t size = (size_t)order;
    double *work = malloc(size * (size_t)(wanted + 64) * sizeof *work);
    int *indices = malloc(12 * size * sizeof *indices);
    int failed = -1;
    if (work && indices) {
        const int first = order - wanted + 1;
        const int room = 64 * order;
        const int index_room = 10 * order;
        const double unused = 0;
        double *vectors = work + 64 * size;
        int found;
        LAPACK_dsyevr("V", "I", "L", &order, matrix, &order, &unused, &unused, &first, &order,
                      &unused, &found, values, vectors, &order, indices, work, &room,
                      indices + 2 * size, &index_room, &failed);
        memcpy(matrix, vectors, size * (size_t)wanted * sizeof *matrix);
    }
    free(work);
    free(indices);
    return failed < 0 ? STATUS_NO_MEMORY : failed ? STATUS_NO_CONVERGENCE : STATUS_OK;
}

/* It decomposes the smaller of the two Gram matrices. */
enum status rows_principal(const struct rows *rows, size_t width, struct rows *scores) {
    blas_prepare();
    const bool wide = rows->width > rows->count;
    const size_t order = wide ? rows->count : rows->width;
    const size_t axes = width < order ? width : order;
    const int columns = (int)rows->width;
    const int count = (int)rows->count;
    *scores = (struct rows){rows->count, width, calloc(rows->count * width + 1, sizeof(double))};
    double *gram = malloc((order + 1) * (order + 1) * sizeof *gram);
    enum status status = scores->values && gram ? STATUS_OK : STATUS_NO_MEMORY;
    if (status == STATUS_OK && axes > 0) {
        double *variances = gram + order * order;
        cblas_dsyrk(CblasColMajor, CblasLower, wide ? CblasTrans : CblasNoTrans, (int)order,
                    wide ? columns : count, 1, rows->values, columns, 0, gram, (int)order);
        status = leading_vectors(gram, (int)order, (int)axes, variances);
        for (size_t axis = 0; axis < axes && status == STATUS_OK; axis++) {
            const double *vector = gram + (axes - 1 - axis) * order;
            const double variance = variances[axes - 1 - axis];
            const double sign = copysign(1, vector[cblas_idamax((int)order, vector, 1)]);
            if (variance <= 1e-14 * variances[axes - 1])
                break;
            if (wide)
                cblas_daxpy(count, sign * sqrt(variance), vector, 1, scores->values + axis,
                            (int)width);
            else
                cblas_dgemv(CblasRowMajor, CblasNoTrans, count, columns, sign, rows->values,
                            columns, vector, 1, 0, scores->values + axis, (int)width);
        }
    }
    free(gram);
    return status;
}
