#include "cases/transform.h"

#include <math.h>

/* Both methods have the form u(t) = (gain z(t) + rest) / level. */
struct terms {
    double gain, rest, level;
};

static double shifted(const struct transform *transform, double count) {
    return (count < 0 ? 0 : count) + transform->shift;
}

static struct terms terms_before(const struct transform *transform, const double *count) {
    const double m = (double)transform->window;
    double sum = 0;
    double moment = 0; /* sum of k z(t-k) */
    for (size_t k = 1; k <= transform->window; k++) {
        const double z = shifted(transform, *(count - k));
        sum += z;
        moment += (double)k * z;
    }
    if (transform->method == TRANSFORM_AVERAGE)
        return (struct terms){1, -shifted(transform, *(count - transform->window)), sum};
    const double slope_unit = 6 / (m * (m + 1) * (m + 2));
    const double level = ((4 * m + 4) * sum - 6 * moment) / (m * (m + 1));
    return (struct terms){slope_unit * m, slope_unit * (m * sum - 2 * moment),
                          fmax(fmax(level, sum / m / 2), 1)};
}

double transform_forward(const struct transform *transform, const double *count) {
    const struct terms terms = terms_before(transform, count);
    const double rate = (terms.gain * shifted(transform, *count) + terms.rest) / terms.level;
    return isfinite(rate) ? rate : NAN;
}

double transform_invert(const struct transform *transform, const double *count, double rate) {
    const struct terms terms = terms_before(transform, count);
    const double value = (rate * terms.level - terms.rest) / terms.gain - transform->shift;
    /* A count of 0 comes back as round-off of either sign. */
    const double noise = 1e-13 * (fabs(terms.rest) / terms.gain + transform->shift);
    return !isfinite(value) ? NAN : value > noise ? value : 0;
}
