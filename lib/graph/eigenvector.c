/* Lanczos's process, which needs the root of the steps of power iteration and does not oscillate on
 * bipartite graphs. Started from a constant vector, the first entry of the small problem's
 * eigenvector is the overlap with that constant. The variance needs no more, so no basis is kept.
 */
#include "graph/eigenvector.h"

#include "num/blas.h"
#include "num/large.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Sums are taken in fixed blocks. */
enum { BLOCKS = 64, SMALLEST_BLOCK = 64, WORTH_THREADS = 100000, AHEAD = 32 };

static const double tolerance = 1e-10;

static double sum_blocks(const double parts[BLOCKS]) {
    double sum = 0;
    for (size_t block = 0; block < BLOCKS; block++)
        sum += parts[block];
    return sum;
}

/* next = scale A current - keep next. Returns its product with `current`. */
static double multiply(const struct graph *graph, size_t first, size_t end, const double *current,
                       double scale, double keep, double *next) {
    const size_t arcs = graph_arcs(graph);
    double product = 0;
    for (size_t node = first; node < end; node++) {
        double sum = 0;
        for (size_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            __builtin_prefetch(&current[graph->neighbors[k + AHEAD < arcs ? k + AHEAD : k]]);
            sum += current[graph->neighbors[k]];
        }
        next[node] = scale * sum - keep * next[node];
        product += next[node] * current[node];
    }
    return product;
}

/* One step. The vectors are left at their own lengths, `length` and `length_before`, which saves a
 * pass over them. `other` holds the vector before `current`, and gets the one after it. */
static void advance(const struct graph *graph, const double *current, double *other, double length,
                    double length_before, double *alpha, double *beta) {
    const size_t size = graph->nodes / BLOCKS + SMALLEST_BLOCK;
    const bool threads = graph_arcs(graph) > WORTH_THREADS;
    double parts[BLOCKS] = {0};
#pragma omp parallel for schedule(dynamic) if (threads)
    for (size_t first = 0; first < graph->nodes; first += size)
        parts[first / size] =
            multiply(graph, first, first + size < graph->nodes ? first + size : graph->nodes,
                     current, 1 / length, length / length_before, other);
    *alpha = sum_blocks(parts) / length;
#pragma omp parallel for if (threads)
    for (size_t first = 0; first < graph->nodes; first += size) {
        const int count = (int)(first + size < graph->nodes ? size : graph->nodes - first);
        cblas_daxpy(count, -*alpha / length, current + first, 1, other + first, 1);
        parts[first / size] = cblas_ddot(count, other + first, 1, other + first, 1);
    }
    *beta = sqrt(sum_blocks(parts));
}

/* Returns the share of the leading eigenvector that is not constant, as the first `order` steps
 * give it, and writes its relative residual. `work` has room for 9 order numbers, and `indices` for
 * 6 order. */
static double estimate(const double *alphas, const double *betas, int order, double *work,
                       int *indices, double *residual) {
    const size_t size = (size_t)order;
    double *diagonal = memcpy(work, alphas, size * sizeof *work);
    double *beside = memcpy(work + size, betas, size * sizeof *work);
    double *values = work + 2 * size;
    double *vector = work + 3 * size;
    const double unused = 0;
    int found;
    int failed;
    LAPACK_dstevx("V", "I", &order, diagonal, beside, &unused, &unused, &order, &order, &unused,
                  &found, values, vector, &order, work + 4 * size, indices, indices + 5 * size,
                  &failed);
    *residual = failed ? 1 : fabs(betas[size - 1] * vector[size - 1]) / *values;
    return cblas_ddot(order - 1, vector + 1, 1, vector + 1, 1);
}

enum status eigenvector_variance(const struct graph *graph, double *variance) {
    *variance = NAN;
    if (graph_arcs(graph) == 0)
        return STATUS_OK;
    blas_prepare();
    const int nodes = (int)graph->nodes;
    const size_t most = graph->nodes < EIGENVECTOR_MOST_STEPS / 4 ? 4 * (size_t)graph->nodes
                                                                  : EIGENVECTOR_MOST_STEPS;
    double *numbers = large_calloc(2 * (size_t)nodes + 11 * most, sizeof *numbers);
    int *indices = malloc(6 * most * sizeof *indices);
    if (!numbers || !indices) {
        free(numbers);
        free(indices);
        return STATUS_NO_MEMORY;
    }
    double *current = numbers;
    double *other = current + nodes;
    double *alphas = other + nodes;
    double *betas = alphas + most;
    for (int node = 0; node < nodes; node++)
        current[node] = 1 / sqrt(nodes);
    double residual = 0;
    double radius = 0; /* no eigenvalue of the small problem is larger */
    for (size_t step = 0, next_check = 0; step < most && isnan(*variance); step++) {
        advance(graph, current, other, step > 0 ? betas[step - 1] : 1,
                step > 1 ? betas[step - 2] : 1, &alphas[step], &betas[step]);
        /* The residual falls no faster than this, which spares most of the dear estimates. Waiting
         * longer would let a second copy of the eigenvalue arise and spoil its vector. */
        radius = fmax(radius, fabs(alphas[step]) + betas[step] + (step > 0 ? betas[step - 1] : 0));
        residual *= betas[step] / (2 * radius);
        if ((step >= next_check && residual <= tolerance) || betas[step] < 1e-6) {
            const double share =
                estimate(alphas, betas, (int)step + 1, betas + most, indices, &residual);
            *variance = residual <= tolerance ? share / nodes : NAN;
            next_check = step + 1 + step / 32;
        }
        double *const next = other;
        other = current;
        current = next;
    }
    free(numbers);
    free(indices);
    return STATUS_OK;
}
