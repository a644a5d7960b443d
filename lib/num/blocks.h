/* A loop over fixed blocks, on threads where that pays. */
#pragma once

#include <omp.h>
#include <stdbool.h>
#include <stddef.h>

/* Does the items first .. end - 1, on any thread. */
typedef double block_function(const void *context, size_t first, size_t end);

enum { MOST_BLOCKS = 64 };

/* Splits `count` items into blocks of at least `smallest`, and returns the sum of their results,
 * which does not depend on the threads. It suits loops that run very often, because an OpenMP
 * region costs a system call even on one thread. */
static inline double blocks_sum(size_t count, size_t smallest, bool worth_threads,
                                block_function *block, const void *context) {
    const size_t size = count / MOST_BLOCKS < smallest ? smallest : count / MOST_BLOCKS + 1;
    const size_t blocks = (count + size - 1) / size;
    double parts[MOST_BLOCKS];
    if (worth_threads && blocks > 1 && omp_get_max_threads() > 1) {
#pragma omp parallel for schedule(dynamic)
        for (size_t i = 0; i < blocks; i++)
            parts[i] = block(context, i * size, i + 1 < blocks ? (i + 1) * size : count);
    } else {
        for (size_t i = 0; i < blocks; i++)
            parts[i] = block(context, i * size, i + 1 < blocks ? (i + 1) * size : count);
    }
    double sum = 0;
    for (size_t i = 0; i < blocks; i++)
        sum += parts[i];
    return sum;
}
