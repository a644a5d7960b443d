#include "learn/affinity.h"

#include "num/large.h"
#include "num/neighbors.h"
#include "num/simd.h"

#include <stdlib.h>

/* Where a k-d tree beats comparing all pairs. */
enum { TREE_WIDTH = 6, TREE_ROWS = 4000 };

/* Each row's own neighbours, before the two directions are joined. */
struct directed {
    size_t count, wanted;
    uint32_t *neighbors;
    float *weights;
};

static enum status search_tree(const struct rows *rows, const struct directed *directed) {
    const struct points points = {rows->count, rows->width, rows->values, NULL};
    return neighbors_find(&points, &points, directed->wanted, 0, directed->neighbors, NULL);
}

/* Finds the Gaussian's precision by Newton's method on its logarithm, kept inside a bracket. Both
 * arrays are padded; `gaps` are squared distances less the smallest, over their mean. */
VECTORIZED static void calibrate(const double *gaps, size_t count, double perplexity,
                                 double *weights) {
    const size_t padded = simd_padded(count);
    double low = -40;
    double high = 60;
    double level = 1;
    double total = 1;
    for (int round = 0; round < 60; round++) {
        const double precision = exp(level);
#pragma omp simd
        for (size_t i = 0; i < padded; i++)
            weights[i] = exp(precision * gaps[i] < 100 ? -precision * gaps[i] : -100);
        double first = 0;
        double second = 0;
        total = 0;
        for (size_t i = 0; i < count; i++) {
            total += weights[i];
            first += weights[i] * gaps[i];
            second += weights[i] * gaps[i] * gaps[i];
        }
        const double mean = precision * first / total;
        const double excess = log(total / perplexity) + mean;
        if (fabs(excess) < 1e-5 || high - low < 1e-3)
            break;
        *(excess > 0 ? &low : &high) = level;
        level += fmax(-2, fmin(2, excess / (precision * precision * second / total - mean * mean)));
        level = level > low && level < high ? level : (low + high) / 2;
    }
    for (size_t i = 0; i < count; i++)
        weights[i] /= total;
}

VECTORIZED static void weigh_row(const struct rows *rows, size_t row, double perplexity,
                                 const struct directed *directed, double *scratch) {
    const size_t wanted = directed->wanted;
    double *weights = scratch + simd_padded(wanted);
    double least = INFINITY;
    double sum = 0;
    for (size_t k = 0; k < wanted; k++) {
        const double *other = rows_at(rows, directed->neighbors[row * wanted + k]);
        scratch[k] = squared_distance(rows_at(rows, row), other, rows->width);
        least = scratch[k] < least ? scratch[k] : least;
    }
    for (size_t k = 0; k < wanted; k++)
        sum += scratch[k] -= least;
    for (size_t k = 0; k < wanted && sum > 0; k++)
        scratch[k] = scratch[k] / sum * (double)wanted;
    calibrate(scratch, wanted, perplexity, weights);
    /* Weights too small to matter would be slow subnormal numbers. */
    for (size_t k = 0; k < wanted; k++)
        directed->weights[row * wanted + k] =
            weights[k] < 1e-12 ? 0 : (float)(weights[k] / 2 / (double)rows->count);
}

static enum status weigh(const struct rows *rows, double perplexity,
                         const struct directed *directed) {
    bool ready = true;
#pragma omp parallel reduction(&& : ready) if (rows->count * (rows->width + 20) > 10000)
    {
        double *scratch = calloc(2 * simd_padded(directed->wanted), sizeof *scratch);
        ready = scratch != NULL;
#pragma omp for
        for (size_t row = 0; row < rows->count; row++)
            if (scratch)
                weigh_row(rows, row, perplexity, directed, scratch);
        free(scratch);
    }
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

/* Lays out both directions of every pair. Afterwards row i ends at ends[i]. */
static void scatter(const struct directed *directed, struct affinities *joint, size_t *ends) {
    const size_t pairs = directed->count * directed->wanted;
    for (size_t k = 0; k < pairs; k++)
        ends[directed->neighbors[k]]++;
    for (size_t row = 0; row < directed->count; row++) {
        joint->starts[row + 1] =
            joint->starts[row] + ends[row] + directed->wanted + AFFINITY_PADDING;
        ends[row] = joint->starts[row];
    }
    for (size_t k = 0; k < pairs; k++) {
        const uint32_t pair[] = {(uint32_t)(k / directed->wanted), directed->neighbors[k]};
        for (size_t end = 0; end < 2; end++) {
            joint->columns[ends[pair[end]]] = pair[1 - end];
            joint->weights[ends[pair[end]]++] = directed->weights[k];
        }
    }
}

/* Adds up the pairs that came from both sides, and closes up the rows. */
static void join(struct affinities *joint, size_t count, const size_t *ends, size_t *place_after) {
    size_t kept = 0;
    for (size_t row = 0; row < count; row++) {
        const size_t from = joint->starts[row];
        joint->starts[row] = kept;
        for (size_t k = from; k < ends[row]; k++) {
            const uint32_t column = joint->columns[k];
            if (place_after[column] > joint->starts[row]) {
                joint->weights[place_after[column] - 1] += joint->weights[k];
            } else if (joint->weights[k] > 0) {
                joint->columns[kept] = column;
                joint->weights[kept] = joint->weights[k];
                place_after[column] = ++kept;
            }
        }
        for (; kept % AFFINITY_PADDING; kept++) {
            joint->columns[kept] = (uint32_t)row;
            joint->weights[kept] = 0;
        }
    }
    joint->starts[count] = kept;
}

enum status affinities_create(const struct rows *rows, double perplexity,
                              progress_function *progress, double progress_scale,
                              struct affinities *affinities) {
    const size_t count = rows->count;
    const size_t wanted = (size_t)fmax(1, fmin(3 * perplexity + 1e-9, (double)count - 1));
    const size_t room = count * (2 * wanted + AFFINITY_PADDING);
    const struct directed directed = {count, wanted, large_calloc(count * wanted, sizeof(uint32_t)),
                                      large_calloc(count * wanted, sizeof(float))};
    *affinities =
        (struct affinities){calloc(count + 1, sizeof(size_t)), large_calloc(room, sizeof(uint32_t)),
                            large_calloc(room, sizeof(float))};
    size_t *marks = calloc(2 * count, sizeof *marks);
    enum status status = STATUS_NO_MEMORY;
    if (directed.neighbors && directed.weights && affinities->starts && affinities->columns &&
        affinities->weights && marks)
        status =
            rows->width <= TREE_WIDTH && count >= TREE_ROWS
                ? search_tree(rows, &directed)
                : shortlist_neighbors(rows, wanted, directed.neighbors, progress, progress_scale);
    if (status == STATUS_OK)
        status = weigh(rows, perplexity, &directed);
    if (status == STATUS_OK) {
        scatter(&directed, affinities, marks);
        join(affinities, count, marks, marks + count);
    }
    free(directed.neighbors);
    free(directed.weights);
    free(marks);
    return status;
}

void affinities_free(struct affinities *affinities) {
    free(affinities->starts);
    free(affinities->columns);
    free(affinities->weights);
}
