#include "num/ranks.h"

#include "num/sort.h"

#include <math.h>
#include <stdlib.h>

enum status ranks_order(const double *values, size_t count, uint32_t *order) {
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    return sort_by_value(order, count, values);
}

enum status ranks_assign(double *values, size_t count) {
    uint32_t *order = malloc((count + 1) * sizeof *order);
    const enum status status = order ? ranks_order(values, count, order) : STATUS_NO_MEMORY;
    for (size_t first = 0, end = 0; first < count && status == STATUS_OK; first = end) {
        while (end < count && (end == first || values[order[end]] == values[order[first]]))
            end++;
        for (size_t i = first; i < end; i++)
            values[order[i]] = (double)(first + end + 1) / 2;
    }
    free(order);
    return status;
}

enum status ranks_benjamini_hochberg(const double *p, size_t count, double *q) {
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        tests += isnan(p[i]) ? 0 : 1;
        q[i] = isnan(p[i]) ? INFINITY : p[i];
    }
    uint32_t *order = malloc((count + 1) * sizeof *order);
    const enum status status = order ? ranks_order(q, count, order) : STATUS_NO_MEMORY;
    double least = 1;
    for (size_t rank = count; rank > 0 && status == STATUS_OK; rank--) {
        least = fmin(least, q[order[rank - 1]] * (double)tests / (double)rank);
        q[order[rank - 1]] = rank > tests ? NAN : least;
    }
    free(order);
    return status;
}

enum status ranks_wilcoxon(const double *differences, size_t count, double *p) {
    double *ranks = malloc((count + 1) * sizeof *ranks);
    if (!ranks)
        return STATUS_NO_MEMORY;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(differences[i]) > 0)
            ranks[kept++] = fabs(differences[i]);
    const enum status status = ranks_assign(ranks, kept);
    double sum = 0, squares = 0;
    for (size_t i = 0, k = 0; k < kept; i++)
        if (fabs(differences[i]) > 0) {
            sum += copysign(ranks[k], differences[i]);
            squares += ranks[k] * ranks[k];
            k++;
        }
    *p = kept ? erfc(fmax(fabs(sum) - 1, 0) / sqrt(2 * squares)) : 1;
    free(ranks);
    return status;
}
