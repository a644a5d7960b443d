#include "num/stats.h"

#include "num/hash.h"

#include <math.h>

/* Moves the values below the pivot, or else those not above it, to the front, without branches that
 * the processor would mispredict. Returns where the others start. */
static size_t partition(double *values, size_t low, size_t high, double pivot, bool take_equal) {
    for (size_t i = low; i < high; i++) {
        const double value = values[i];
        values[i] = values[low];
        values[low] = value;
        low += take_equal ? value <= pivot : value < pivot;
    }
    return low;
}

/* Leaves nothing larger before `rank` and nothing smaller after it. Pivots come from a hash, so
 * that sorted or periodic data cost no more than any other. */
double stats_select(double *values, size_t count, size_t rank) {
    for (size_t low = 0, high = count; high - low > 1;) {
        const double pivot = values[low + hash_mix(high - low) % (high - low)];
        size_t split = partition(values, low, high, pivot, false);
        if (split == low) {
            split = partition(values, low, high, pivot, true);
            if (rank < split || split == low)
                break;
        }
        *(rank < split ? &high : &low) = split;
    }
    return values[rank];
}

double stats_quantile(double *values, size_t count, double level) {
    if (count == 0)
        return NAN;
    const double position = level * (double)(count - 1);
    const size_t rank = (size_t)position;
    stats_select(values, count, rank);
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

bool stats_vary(const double *values, size_t count) {
    double seen = NAN;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < seen || values[i] > seen)
            return true;
        seen = isnan(seen) ? values[i] : seen;
    }
    return false;
}
