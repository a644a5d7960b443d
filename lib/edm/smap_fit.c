#include "edm/smap_fit.h"

#include "num/blas.h"
#include "num/stats.h"

#include <float.h>
#include <math.h>

enum { MOST_PRODUCTS = 1 << 26 };

/* The normal equations lose as many digits as a pivot has lost of its diagonal. */
static const double SMALLEST_PIVOT = 1e-4, SMALLEST_INDEPENDENT_PART = 1e-7;

/* Replaces the columns by orthonormal ones, by modified Gram-Schmidt. Little depends on how
 * orthogonal they come out: that they times R are the data holds to rounding. */
static bool whiten(double *columns, int rows, size_t dimension, double *triangle) {
    for (size_t a = 0; a < dimension; a++) {
        double *column = columns + a * (size_t)rows;
        double *factors = triangle + a * dimension;
        const double length = cblas_dnrm2(rows, column, 1);
        for (size_t b = 0; b < a; b++) {
            factors[b] = cblas_ddot(rows, column, 1, columns + b * (size_t)rows, 1);
            cblas_daxpy(rows, -factors[b], columns + b * (size_t)rows, 1, column, 1);
        }
        factors[a] = cblas_dnrm2(rows, column, 1);
        if (!(factors[a] > SMALLEST_INDEPENDENT_PART * length))
            return false;
        cblas_dscal(rows, 1 / factors[a], column, 1);
    }
    return true;
}

struct smap_basis smap_basis_create(const struct embedding *embedding, struct pool *pool) {
    const size_t rows = embedding->library.count;
    const size_t dimension = embedding->library.dimension;
    struct smap_basis basis = {dimension, (dimension + 2) * (dimension + 3) / 2 - 1,
                               POOL_TAKE(pool, dimension + 1, double),
                               POOL_TAKE(pool, dimension * dimension, double), NULL};
    double *columns = POOL_TAKE(pool, (dimension + 2) * rows, double);
    if (pool->status != STATUS_OK)
        return basis;
    for (size_t i = 0; i < rows; i++)
        columns[i] = 1;
    for (size_t a = 0; a <= dimension; a++) {
        const double *values = a < dimension ? embedding->library.values + a : embedding->targets;
        const size_t stride = a < dimension ? dimension : 1;
        basis.means[a] = stats_moments(values, rows, stride).mean;
        for (size_t i = 0; i < rows; i++)
            columns[(a + 1) * rows + i] = values[i * stride] - basis.means[a];
    }
    if (rows * basis.product_count > MOST_PRODUCTS ||
        !whiten(columns + rows, (int)rows, dimension, basis.triangle))
        return basis;
    double *product = basis.products = POOL_TAKE(pool, rows * basis.product_count, double);
    for (size_t i = 0; i < rows && product; i++)
        for (size_t a = 0; a < dimension + 2; a++)
            for (size_t b = 0; b <= a && b <= dimension; b++)
                *product++ = columns[a * rows + i] * columns[b * rows + i];
    return basis;
}

static double *packed_row(double *triangle, size_t row) {
    return triangle + row * (row + 1) / 2;
}

/* Cholesky's method. Carried through the row of y, it also does the forward substitution. */
bool smap_fit_quickly(const struct smap_basis *basis, double *sums, double *coefficients) {
    const size_t dimension = basis->dimension;
    for (size_t a = 0; a < dimension + 2; a++)
        for (size_t b = 0; b <= a && b <= dimension; b++) {
            double *row = packed_row(sums, a);
            const double *other = packed_row(sums, b);
            double rest = row[b];
            for (size_t k = 0; k < b; k++)
                rest -= row[k] * other[k];
            if (a == b && !(rest > SMALLEST_PIVOT * row[b]))
                return false;
            row[b] = a == b ? sqrt(rest) : rest / other[b];
        }
    for (size_t a = dimension + 1; a-- > 0;) {
        double rest = packed_row(sums, dimension + 1)[a];
        for (size_t b = a + 1; b <= dimension; b++)
            rest -= packed_row(sums, b)[a] * coefficients[b];
        coefficients[a] = rest / packed_row(sums, a)[a];
    }
    double *slopes = coefficients + 1;
    coefficients[0] += basis->means[dimension];
    for (size_t a = dimension; a-- > 0;) {
        for (size_t b = a + 1; b < dimension; b++)
            slopes[a] -= basis->triangle[b * dimension + a] * slopes[b];
        slopes[a] /= basis->triangle[a * dimension + a];
        coefficients[0] -= slopes[a] * basis->means[a];
    }
    return true;
}

/* Columns are first scaled to one length, so that their units do not decide the rank. A singular
 * fit is done again as it stands, because the least norm is meant in those units. */
enum status smap_fit_carefully(const struct embedding *embedding, const uint32_t *rows,
                               const double *weights, size_t count, double *coefficients) {
    const size_t dimension = embedding->library.dimension;
    const int height = (int)count;
    const int width = (int)dimension + 1;
    const int longer = height > width ? height : width;
    const int room = 80 * (width + 2);
    const double smallest = DBL_EPSILON * longer;
    struct pool pool = {0};
    double *matrix = POOL_TAKE(&pool, count * (dimension + 1), double);
    double *right = POOL_TAKE(&pool, (size_t)longer, double);
    double *work = POOL_TAKE(&pool, (size_t)room, double);
    int *pivots = POOL_TAKE(&pool, dimension + 1, int);
    int rank = 0;
    for (int pass = 0; pass < 2 && rank < width && pool.status == STATUS_OK; pass++) {
        for (size_t i = 0; i < count; i++) {
            const size_t row = rows ? rows[i] : i;
            matrix[i] = weights[i];
            for (size_t a = 0; a < dimension; a++)
                matrix[(a + 1) * count + i] =
                    weights[i] * embedding->library.values[row * dimension + a];
            right[i] = weights[i] * embedding->targets[row];
        }
        for (size_t a = 0; a <= dimension; a++) {
            const double length = pass == 0 ? cblas_dnrm2(height, matrix + a * count, 1) : 1;
            coefficients[a] = length > DBL_MIN ? 1 / length : 1;
            cblas_dscal(height, coefficients[a], matrix + a * count, 1);
            pivots[a] = 0;
        }
        int fault = 0;
        LAPACK_dgelsy(&height, &width, &(int){1}, matrix, &height, right, &longer, pivots,
                      &smallest, &rank, work, &room, &fault);
        pool_note(&pool, fault ? STATUS_SINGULAR : STATUS_OK);
        for (size_t a = 0; a <= dimension; a++)
            coefficients[a] *= right[a];
    }
    return pool_close(&pool);
}
