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
    double depth;               /* z, below */
};

/* Among the cuts with at least half the top skill, the estimate has the largest
 * z = (V - E) / sqrt(V + E + 1), where V is the smaller of the largest errors to its left and
 * right. The interval spans the adjoining cuts with at most E + 2 sqrt(E + 1) errors.
 *
 * The verdict is none if the top skill is under 0.3, and weak if z is under 2. A smooth drift can
 * give a larger z, because the classifier gives up near both ends; it is weak too (see drift.h). */
enum status transition_find(const struct rows *rows, const double *control, const struct cut *cuts,
                            size_t count, struct transition *found);
