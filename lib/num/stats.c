#include "num/stats.h"

#include "num/hash.h"

#include <math.h>

/* Hoare's selection: leaves nothing larger before `rank` and nothing smaller after it. Pivots come
 * from a hash, so that sorted or periodic data cost no more than any other. */
static void select_rank(double *values, size_t count, ptrdiff_t rank) {
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)count - 1;
    while (low < high) {
        const uint64_t span = (uint64_t)(high - low + 1);
        const double pivot = values[low + (ptrdiff_t)(hash_mix(span) % span)];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                const double held = values[left];
                values[left++] = values[right];
                values[right--] = held;
            }
        }
        if (right < rank)
            low = left;
        if (rank < left)
            high = right;
    }
}

double stats_quantile(double *values, size_t count, double level) {
    if (count == 0)
        return NAN;
    const double position = level * (double)(count - 1);
    const size_t rank = (size_t)position;
    select_rank(values, count, (ptrdiff_t)rank);
    const double share = position - (double)rank;
    if (share == 0)
        return values[rank];
    double above = INFINITY;
    for (size_t i = rank + 1; i < count; i++)
        above = values[i] < above ? values[i] : above;
    return above == values[rank] ? above : (1 - share) * values[rank] + share * above;
}

struct moments stats_moments(const double *values, size_t count, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i * stride];
    const double mean = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i * stride] - mean) * (values[i * stride] - mean);
    return (struct moments){mean, sqrt(squares / (double)count)};
}
