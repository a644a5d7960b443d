#include "forecast/rate_change.h"

#include "forecast/pool.h"

static double log_odds(double level) {
    return log(level / (1 - level));
}

static double chance_below(const double *levels, const double *values, size_t count, double limit) {
    if (limit <= 0)
        return 0;
    size_t high = 1;
    while (high + 1 < count && values[high] < limit)
        high++;
    const double from = eighth_root(values[high - 1] + 1);
    const double width = eighth_root(values[high] + 1) - from;
    if (width == 0)
        return limit > values[high];
    const double share = (eighth_root(limit + 1) - from) / width;
    return 1 / (1 + exp((share - 1) * log_odds(levels[high - 1]) - share * log_odds(levels[high])));
}

void rate_change_chances(const double *levels, const double *values, size_t count, double last_week,
                         double stable, double large, double chances[static RATE_CATEGORIES]) {
    /* Counts are whole, so each cut lies halfway between two. */
    stable = ceil(fmax(stable, FEWEST_CHANGED)) - 0.5;
    large = fmax(ceil(large) - 0.5, stable);
    const double cuts[] = {-large, -stable, stable, large};
    double before = 0;
    for (size_t i = 0; i + 1 < RATE_CATEGORIES; i++) {
        const double below = chance_below(levels, values, count, last_week + cuts[i]);
        chances[i] = below - before;
        before = below;
    }
    chances[RATE_CATEGORIES - 1] = 1 - before;
}
