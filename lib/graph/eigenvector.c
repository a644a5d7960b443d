/* Lanczos's process, which needs the root of the steps of power iteration and does not oscillate on
 * bipartite graphs. Started from a constant vector, the first entry of the small problem's
 * eigenvector is the overlap with that constant. The variance needs no more, so no basis is kept.
 * The vector itself costs a second pass. */
#include "graph/eigenvector.h"

#include "num/blas.h"
#include "num/blocks.h"
#include "num/large.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_BLOCK = 64, WORTH_THREADS = 100000, AHEAD = 32 };

static const double tolerance = 1e-10;

/* The vectors are left at their own lengths, which saves a pass over them. */
struct step {
    const struct graph *graph;
    const double *current;
    double *other; /* holds the vector before `current`, and gets the one after it */
    double length, length_before, alpha;
};

/* Returns the product of the new vector with the current one. */
static double multiply(const void *context, size_t first, size_t end) {
    const struct step *step = context;
    const struct graph *graph = step->graph;
    const double *current = step->current;
    const double scale = 1 / step->length;
    const double keep = step->length / step->length_before;
    const size_t arcs = graph_arcs(graph);
    double product = 0;
    for (size_t node = first; node < end; node++) {
        double sum = 0;
        for (size_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            __builtin_prefetch(&current[graph->neighbors[k + AHEAD < arcs ? k + AHEAD : k]]);
            sum += current[graph->neighbors[k]];
        }
        step->other[node] = scale * sum - keep * step->other[node];
        product += step->other[node] * current[node];
    }
    return product * scale;
}

/* Returns the new vector's squared length. */
static double orthogonalize(const void *context, size_t first, size_t end) {
    const struct step *step = context;
    const int count = (int)(end - first);
    double *next = step->other + first;
    cblas_daxpy(count, -step->alpha / step->length, step->current + first, 1, next, 1);
    return cblas_ddot(count, next, 1, next, 1);
}

static void advance(struct step step, double *alpha, double *beta) {
    const bool threads = graph_arcs(step.graph) > WORTH_THREADS;
    *alpha = step.alpha = blocks_sum(step.graph->nodes, SMALLEST_BLOCK, threads, multiply, &step);
    *beta = sqrt(blocks_sum(step.graph->nodes, SMALLEST_BLOCK, threads, orthogonalize, &step));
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

/* Runs the steps again, and adds up their vectors with the small problem's `weights`. `numbers` has
 * room for two vectors. */
static void assemble(const struct graph *graph, const double *weights, size_t order,
                     double *numbers, double *entries) {
    const int nodes = (int)graph->nodes;
    struct step step = {graph, numbers, numbers + nodes, 1, 1, 0};
    for (int node = 0; node < nodes; node++) {
        numbers[node] = 1 / sqrt(nodes);
        step.other[node] = entries[node] = 0;
    }
    for (size_t k = 0; k < order; k++) {
        cblas_daxpy(nodes, weights[k] / step.length, step.current, 1, entries, 1);
        double alpha;
        double beta;
        advance(step, &alpha, &beta);
        step =
            (struct step){graph, step.other, numbers + k % 2 * (size_t)nodes, beta, step.length, 0};
    }
    for (int node = 0; node < nodes; node++)
        entries[node] = fabs(entries[node]);
}

/* `entries` may be NULL. */
static enum status solve(const struct graph *graph, double *variance, double *entries) {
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
        advance((struct step){graph, current, other, step > 0 ? betas[step - 1] : 1,
                              step > 1 ? betas[step - 2] : 1, 0},
                &alphas[step], &betas[step]);
        /* The residual falls no faster than this, which spares most of the dear estimates. Waiting
         * longer would let a second copy of the eigenvalue arise and spoil its vector. */
        radius = fmax(radius, fabs(alphas[step]) + betas[step] + (step > 0 ? betas[step - 1] : 0));
        residual *= betas[step] / (2 * radius);
        if ((step >= next_check && residual <= tolerance) || betas[step] < 1e-6) {
            const double share =
                estimate(alphas, betas, (int)step + 1, betas + most, indices, &residual);
            *variance = residual <= tolerance ? share / nodes : NAN;
            next_check = step + 1 + step / 32;
            if (entries && !isnan(*variance))
                assemble(graph, betas + most + 3 * (step + 1), step + 1, numbers, entries);
        }
        double *const next = other;
        other = current;
        current = next;
    }
    free(numbers);
    free(indices);
    return STATUS_OK;
}

enum status eigenvector_variance(const struct graph *graph, double *variance) {
    return solve(graph, variance, NULL);
}

enum status eigenvector_entries(const struct graph *graph, double *entries) {
    double variance;
    const enum status status = solve(graph, &variance, entries);
    return status == STATUS_OK && isnan(variance) ? STATUS_NO_CONVERGENCE : status;
}
