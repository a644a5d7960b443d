/* Direct links among series: whether one's past improves the forecast of another, given the rest
 * (Granger 1969), with a nonlinear model of the effect's own past.
 *
 * For each effect, edm/own_model.h takes out its past and the season. Terms of the other series
 * (edm/terms.h) are then chosen one by one, the model is fitted again beside them, and they are
 * chosen afresh. A cause's p is that of its best term beside the chosen terms of all others, over
 * that term's weight. The test allows for errors whose size varies, and for two series whose
 * spectra overlap, which agree by chance for long stretches. */
#pragma once

#include "edm/season.h"

enum {
    GRANGER_CAUSE_LAGS = 5,
    GRANGER_FEWEST_TARGETS = 16,
    GRANGER_TARGETS_PER_LAG = 6, /* of the effect's own; short series get fewer lags */
    GRANGER_TARGETS_PER_TERM = 8,
    GRANGER_MOST_TERMS = 20,
    GRANGER_HARMONICS = 6, /* of a period that is given */
};

static const double GRANGER_LEVEL = 0.05;  /* of q */
static const double GRANGER_ENTRY = 0.2;   /* a term is chosen at a p of this over the series */
static const double GRANGER_DOMINANCE = 2; /* how much stronger a link must be to explain another */

/* The overlap of two spectra is 1 if either is white. Beyond these, a test's degrees of freedom
 * fall with its cube. A linear effect, whose features gain little, is modelled well and bears most.
 * A nonlinear one beside a season bears least: that may be an oscillator whose phase wanders, and
 * the waves then hide part of the overlap. tests/edm/README.md has what each one buys. */
static const double GRANGER_OVERLAP_LINEAR = 6, GRANGER_OVERLAP = 4,
                    GRANGER_OVERLAP_SEASONAL = 8.0 / 3;
static const double GRANGER_NONLINEAR_GAIN = 5;

struct granger_pair {
    size_t lag;      /* of the best term; 0 if the pair could not be tested, and the rest is NaN */
    double strength; /* ln of the squared error without the cause over that with it */
    double p, q;
    /* q passes, and no link that is much stronger explains it: neither its reverse, nor two that
     * join both its ends to a third series. Noise in measurements leaves such echoes. */
    bool link;
};

/* Fills in pairs[cause * count + effect] for all series of the panel. A row is a target of an
 * effect if that and its lags are known; a missing value of a cause counts as its mean. */
enum status granger_run(const struct panel *panel, const struct season *season,
                        struct granger_pair *pairs);
