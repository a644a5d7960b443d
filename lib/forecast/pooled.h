/* Forecasts of counts from one model that all regions share.
 *
 * With W a region's weekly level (level.h) and x its count, L = ln(W + 7), and the inputs are
 *
 *   d = 7 (L(t) - L(t-1))     D = the mean over regions of 2 tanh(d / 2), weighted by W / (W + 100)
 *   g = L(t) - L(t-7)         s = 3.5 (x + 1) / (W + 7) - 0.5
 *
 * A weekly series has only d = L(t) - L(t-1) and D. The features are the state of a reservoir, or
 * the tanh of the last 14 days' (4 weeks') inputs. Ridge regression, with the same weights, fits
 * how much week h = 1..4 adds to L(t + 7h) - L(t), which is clipped to plus or minus h / 2. Each
 * readout has seen just the pairs that were complete at its origin. */
#pragma once

#include "forecast/pool.h"
#include "forecast/reservoir.h"

enum pooled_model { POOLED_BOTH, POOLED_RESERVOIR, POOLED_LINEAR };

struct pooled_settings {
    enum pooled_model model; /* POOLED_BOTH averages the growth of the two */
    struct reservoir_design design;
    double ridge;
    double damping; /* what week h adds is multiplied by damping^(h - 1) */
};

struct pooled_settings pooled_defaults(void);

/* `week` is the rows in a week, 7 or 1. Time is linear in the rows, however many are origins.
 * Give the regions in order of their start, so that later ones cannot change the last bits of
 * earlier forecasts. */
enum status pooled_forecast(const struct pooled_settings *settings, size_t week,
                            const struct pooled_region *regions, size_t count);
