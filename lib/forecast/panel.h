/* Describes each week of each region by the features of regression.h.
 *
 * u is a week's value on its region's scale (pool.h), and d its change from the week before. U and
 * D are their means over the regions that reported. A missing week follows D. Further,
 *
 *   T = D(t) + D(t-1)                  n = ln(A + 0.005) + 3, where A = 0.9 A(t-1) + 0.1 |d - D|
 *   w = the weeks since 25 December    e = the change of u in the last days, and E its mean
 *   a = 2 pi w / 52.18                 (one region alone takes |d(t) - d(t-1)| / 2 for |d - D|)
 *
 *   regional  u; d at lags 0-3; n; (d - D) n(t) at lags 0 and 1; (d(t) + d(t-1)) (u - 0.7); e
 *   common    U; D at lags 0-3; T (U - 0.7); whether it is the library; E;
 *             sin a, cos a, sin 2a, cos 2a, T sin a, T cos a;
 *             max(0, 1 - |w - k|) (U - 0.3) for k = -3..3, which learn the holidays
 *
 * A fixed first guess continues the common trend of the R regions, and takes back some of a
 * region's own noise. The targets are what it misses of u(t+h) - u(t).
 *
 *   v        = (0.5 D(t) + 0.3 D(t-1) + 0.2 D(t-2)) R / (R + 1)
 *   guess(h) = v (0.7 + ... + 0.7^h) - 0.3 ((d - v)(t) + 0.5 (d - v)(t-1))
 *
 * In a daily series, half of v comes from the last days instead: from E, as a weekly rate. Not so
 * in one region alone, where a single faulty day would set it. */
#pragma once

#include "forecast/pool.h"
#include "forecast/regression.h"

/* The weight of a series' own weeks halves in so many. A library's weeks all weigh 1. */
enum { HALF_LIFE_WEEKS = 104 };

struct panel {
    struct design design; /* a training row has reports at t - 1, t and t + 1 */
    double *guesses;      /* u + guess(h) at the last week: a stride of regions for each h */
};

/* The weeks must have a region. panel_free releases the panel, also after a failure. */
enum status panel_describe(const struct weeks *weeks, bool dated, bool is_library,
                           struct panel *panel);
void panel_free(struct panel *panel);
