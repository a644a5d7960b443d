/* Synthetic daily case counts with the faults of real ones. */
#pragma once

#include "num/random.h"

#include <stddef.h>

/* The logarithm of the epidemic's level on each day: waves of uneven length and height. */
void synthetic_waves(struct random *random, size_t days, double *level);

/* Days by which a region may follow the shared waves. */
enum { SYNTHETIC_LONGEST_LAG = 21 };

/* One region's reported new cases. `shared` holds days + SYNTHETIC_LONGEST_LAG values of
 * synthetic_waves, and `first_weekday` counts from Monday = 0. The region has its own size, lag,
 * smaller waves, weekday effect and noise. It may report only on weekdays or once a week, and now
 * and then it releases a backlog or makes a correction, which can leave a count negative. */
void synthetic_region(struct random *random, const double *shared, size_t days,
                      size_t first_weekday, double *cases);
