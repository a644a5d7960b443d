/* Chooses an echo state network's ridge, input scale, leak and radius by running it free on
 * held-out rows. The error one step ahead would favour models that run away from their own output.
 *
 * A candidate is fitted on all but the last fifth of the rows, and runs from RESERVOIR_LANES starts
 * in that fifth. Its score is the mean logarithm of the squared standardised error, capped at 1.
 * The search walks along a ladder of each setting in turn, while the score falls. */
#pragma once

#include "forecast/esn.h"

enum {
    ESN_FEWEST_TUNED_ROWS = 200,
    ESN_MOST_TUNED_ROWS = 5000, /* the latest; or five a node, if that is more */
    ESN_FREE_STEPS = 200,       /* at most half the held-out rows */
};

/* In a noisy series every free run is soon lost, and its score is chance. So the error one step
 * ahead is added, times this. Where that error is small it changes nothing. */
static const double ESN_STEP_WEIGHT = 10;

/* How many of a history's first rows choose its settings, or 0 if they are too few. This is the
 * largest of 200, 250, 300, 400, 500, 600, 800, 1000, 1200, 1500, 2000, ... within `length`, so
 * that neighbouring origins share the work, and a model does not depend on which others are
 * trained. */
size_t esn_basis(const struct esn_settings *settings, size_t length);

/* Replaces the settings that `tuned` names, given at least ESN_FEWEST_TUNED_ROWS. The design's
 * scale must be known. */
enum status esn_tune(struct esn_settings *settings, struct esn_history history);
