/* Choosing the variables of an embedding (Deyle, Pao and Sugihara 2025). Choices go by the error on
 * the learning rows, leaving one out; held-out rows only score the result. */
#pragma once

#include "edm/trial.h"

enum { SELECTION_MOST_SUBSETS = 100000000 };

enum selection_method {
    SELECTION_RANDOM,     /* greedy, with mixtures in the places that are still open */
    SELECTION_DIMENSION,  /* no choice: the median skill of 1, 2, ... mixtures */
    SELECTION_GREEDY,     /* greedy on the chosen variables alone */
    SELECTION_EXHAUSTIVE, /* the best subset, listed in greedy order */
};

struct selection_step {
    size_t column;
    double rho, nrmse; /* of the columns up to this one; held out if any rows are */
};

struct selection_settings {
    enum selection_method method;
    size_t dimension, projections;
    bool with_target; /* the target's present value is the first coordinate; else it is in none */
};

/* Fills in `dimension` steps. Unless the method is SELECTION_DIMENSION, there must be that many
 * columns to choose from. */
enum status selection_run(const struct samples *samples, const struct selection_settings *settings,
                          size_t target, uint64_t seed, struct selection_step *steps);
