/* Reads a transition off the errors of the confusion scheme: the middle peak of the W. */
#pragma once

#include "learn/confusion.h"

enum verdict { VERDICT_NONE, VERDICT_WEAK, VERDICT_TRANSITION };

/* With E errors and m of n rows on the smaller side: (m - E) / (m + 0.01 n + 5). Unlike accuracy,
 * it gives no credit for guessing the larger side. */
double transition_skill(const struct cut *cut, size_t rows);

struct transition {
    enum verdict verdict;
    double estimate, low, high; /* NaN for VERDICT_NONE */
    double skill;               /* the top one */
    double abruptness;          /* z of abruptness.h at the estimate */
};

static const double TRANSITION_LEAST_SKILL = 0.3;
static const double TRANSITION_LEAST_ABRUPTNESS = 5;

/* Among the cuts with at least half the top skill, the estimate has the largest depth
 * (V - E) / sqrt(V + E + 1), where V is the smaller of the largest errors to its left and right.
 * The interval spans the adjoining cuts with at most E + 2 sqrt(E + 1) errors.
 *
 * The verdict is none below the least skill. A smooth drift gives a W too, because the classifier
 * gives up near both ends, so the verdict is weak unless the change is abrupt. */
enum status transition_find(const struct rows *rows, const double *control, const struct cut *cuts,
                            size_t count, struct transition *found);
