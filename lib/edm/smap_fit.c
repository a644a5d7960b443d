#include "edm/smap_fit.h"

#include "num/blas.h"
#include "num/simd.h"
#include "num/stats.h"

#include <float.h>
#include <string.h>

enum { MOST_PRODUCTS = 1 << 26 };

/* The normal equations lose as many digits as a pivot has lost of its diagonal. */
static const double SMALLEST_PIVOT = 1e-4, SMALLEST_INDEPENDENT_PART = 1e-7;

/* Replaces the columns by orthonormal ones, by modified Gram-Schmidt, and writes R by columns.
 * Little depends on how orthogonal they come out: that they times R are the data holds to rounding,
 * and so does a least-squares solution from R (Bjorck 1967). */
static void orthogonalize(double *columns, size_t rows, size_t width, double *triangle) {
    const int height = (int)rows;
    for (size_t a = 0; a < width; a++) {
        double *column = columns + a * rows;
        double *factors = triangle + a * width;
        for (size_t b = 0; b < a; b++) {
            factors[b] = cblas_ddot(height, column, 1, columns + b * rows, 1);
            cblas_daxpy(height, -factors[b], columns + b * rows, 1, column, 1);
        }
        const double square = cblas_ddot(height, column, 1, column, 1);
        factors[a] = square > 1e-280 ? sqrt(square) : cblas_dnrm2(height, column, 1);
        cblas_dscal(height, factors[a] > DBL_MIN ? 1 / factors[a] : 0, column, 1);
    }
}

/* Whether none of the first `count` columns lies close to the span of those before it. */
static bool independent(const double *triangle, size_t width, size_t count) {
    for (size_t a = 0; a < count; a++) {
        const double *factors = triangle + a * width;
        if (!(factors[a] > SMALLEST_INDEPENDENT_PART * cblas_dnrm2((int)a + 1, factors, 1)))
            return false;
    }
    return true;
}

static void back_substitute(const double *triangle, size_t width, size_t count, double *values) {
    for (size_t a = count; a-- > 0;) {
        for (size_t b = a + 1; b < count; b++)
            values[a] -= triangle[b * width + a] * values[b];
        values[a] /= triangle[a * width + a];
    }
}

struct smap_basis smap_basis_create(const struct embedding *embedding, struct arena *arena) {
    const size_t rows = embedding->library.count;
    const size_t dimension = embedding->library.dimension;
    struct smap_basis basis = {dimension, (dimension + 2) * (dimension + 3) / 2 - 1,
                               ARENA_TAKE(arena, dimension + 1, double),
                               ARENA_TAKE(arena, dimension * dimension, double), NULL};
    double *columns = ARENA_TAKE(arena, (dimension + 2) * rows, double);
    if (arena->status != STATUS_OK)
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
    if (rows * basis.product_count > MOST_PRODUCTS)
        return basis;
    orthogonalize(columns + rows, rows, dimension, basis.triangle);
    if (!independent(basis.triangle, dimension, dimension))
        return basis;
    double *product = basis.products = ARENA_TAKE(arena, rows * basis.product_count, double);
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
    back_substitute(basis->triangle, dimension, dimension, slopes);
    for (size_t a = dimension; a-- > 0;)
        coefficients[0] -= slopes[a] * basis->means[a];
    return true;
}

/* From the triangle of the `width` columns and the targets. Columns are first scaled to one length,
 * so that their units do not decide the rank. A singular fit is done again as it stands, because
 * the least norm is meant in those units. */
static enum status solve_singular(const double *triangle, size_t width, size_t rows,
                                  double *coefficients) {
    const int size = (int)width;
    const int room = 80 * (size + 2);
    const double smallest = DBL_EPSILON * (double)(rows > width ? rows : width);
    struct arena arena = {0};
    double *matrix = ARENA_TAKE(&arena, (width + 1) * (width + 1), double);
    double *work = ARENA_TAKE(&arena, (size_t)room, double);
    int *pivots = ARENA_TAKE(&arena, width, int);
    int rank = 0;
    for (int pass = 0; pass < 2 && rank < size && arena.status == STATUS_OK; pass++) {
        memcpy(matrix, triangle, (width + 1) * (width + 1) * sizeof *matrix);
        for (size_t a = 0; a < width; a++) {
            const double length = pass == 0 ? cblas_dnrm2(size, matrix + a * (width + 1), 1) : 1;
            coefficients[a] = length > DBL_MIN ? 1 / length : 1;
            cblas_dscal(size, coefficients[a], matrix + a * (width + 1), 1);
            pivots[a] = 0;
        }
        double *right = matrix + width * (width + 1);
        int fault = 0;
        LAPACK_dgelsy(&size, &size, &(int){1}, matrix, &(int){size + 1}, right, &size, pivots,
                      &smallest, &rank, work, &room, &fault);
        arena_note(&arena, fault ? STATUS_SINGULAR : STATUS_OK);
        for (size_t a = 0; a < width; a++)
            coefficients[a] *= right[a];
    }
    return arena_close(&arena);
}

/* Writes the columns w, w z and w y. */
VECTORIZED static void weigh_rows(const struct embedding *embedding, const uint32_t *rows,
                                  const double *squares, size_t count, double *restrict columns) {
    const size_t dimension = embedding->library.dimension;
    for (size_t i = 0; i < count; i++)
        columns[i] = sqrt(squares[i]);
    for (size_t a = 0; a <= dimension; a++) {
        const double *values = a < dimension ? embedding->library.values + a : embedding->targets;
        const size_t stride = a < dimension ? dimension : 1;
        for (size_t i = 0; i < count; i++)
            columns[(a + 1) * count + i] = columns[i] * values[(rows ? rows[i] : i) * stride];
    }
}

enum status smap_fit_carefully(const struct embedding *embedding, const uint32_t *rows,
                               const double *squares, size_t count, double *coefficients) {
    const size_t width = embedding->library.dimension + 1;
    struct arena arena = {0};
    double *columns = ARENA_TAKE(&arena, (count + width + 1) * (width + 1), double);
    if (!columns)
        return arena_close(&arena);
    double *triangle = columns + count * (width + 1);
    weigh_rows(embedding, rows, squares, count, columns);
    orthogonalize(columns, count, width + 1, triangle);
    if (count >= width && independent(triangle, width + 1, width)) {
        memcpy(coefficients, triangle + width * (width + 1), width * sizeof *coefficients);
        back_substitute(triangle, width + 1, width, coefficients);
    } else {
        arena_note(&arena, solve_singular(triangle, width, count, coefficients));
    }
    return arena_close(&arena);
}
