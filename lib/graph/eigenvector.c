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

enum { BLOCKS = 64, WORTH_THREADS = 100000, AHEAD = 32 };

/* previous = A current - beta previous. Returns its product with `current`, summed in fixed blocks.
 */
static double multiply(const struct graph *graph, const double *current, double beta,
                       double *previous) {
    const size_t arcs = graph_arcs(graph);
    double parts[BLOCKS];
#pragma omp parallel for schedule(dynamic) if (arcs > WORTH_THREADS)
    for (size_t block = 0; block < BLOCKS; block++) {
        double part = 0;
        for (size_t node = graph->nodes * block / BLOCKS;
             node < graph->nodes * (block + 1) / BLOCKS; node++) {
            double sum = -beta * previous[node];
            for (size_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
                __builtin_prefetch(&current[graph->neighbors[k + AHEAD < arcs ? k + AHEAD : k]]);
                sum += current[graph->neighbors[k]];
            }
            previous[node] = sum;
            part += sum * current[node];
        }
        parts[block] = part;
    }
    double product = 0;
    for (size_t block = 0; block < BLOCKS; block++)
        product += parts[block];
    return product;
}

/* The share of the leading eigenvector that is not constant, or NaN if the first `order` steps do
 * not fix it yet. `work` has room for 9 order numbers, and `indices` for 6 order. */
static double settle(const double *alphas, const double *betas, int order, double *work,
                     int *indices) {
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
    if (failed || fabs(betas[size - 1] * vector[size - 1]) > 1e-10 * *values)
        return NAN;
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
    for (size_t step = 0, next_check = 0; step < most && isnan(*variance); step++) {
        alphas[step] = multiply(graph, current, step ? betas[step - 1] : 0, other);
        cblas_daxpy(nodes, -alphas[step], current, 1, other, 1);
        betas[step] = sqrt(cblas_ddot(nodes, other, 1, other, 1));
        if (step >= next_check || betas[step] < 1e-6) {
            *variance = settle(alphas, betas, (int)step + 1, betas + most, indices) / nodes;
            next_check = step + 1 + step / 32;
        }
        cblas_dscal(nodes, 1 / betas[step], other, 1);
        double *const next = other;
        other = current;
        current = next;
    }
    free(numbers);
    free(indices);
    return STATUS_OK;
}
