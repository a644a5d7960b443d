#include "edm/values.h"

#include <math.h>

bool values_vary(const double *values, size_t count) {
    double seen = NAN;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < seen || values[i] > seen)
            return true;
        seen = isnan(seen) ? values[i] : seen;
    }
    return false;
}

void values_standardize(double *values, size_t count, size_t basis) {
    double known = 0;
    double sum = 0;
    for (size_t i = 0; i < basis; i++) {
        known += !isnan(values[i]);
        sum += isnan(values[i]) ? 0 : values[i];
    }
    const double mean = known > 0 ? sum / known : 0;
    double squares = 0;
    for (size_t i = 0; i < basis; i++)
        squares += isnan(values[i]) ? 0 : (values[i] - mean) * (values[i] - mean);
    const double scale = values_vary(values, basis) ? sqrt(known / squares) : 0;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) * scale;
}
