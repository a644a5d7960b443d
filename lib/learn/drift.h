/* Tells a smooth drift from a jump, by the features themselves. */
#pragma once

#include "learn/rows.h"

/* Whether the rows, in rising order of `control`, merely drift through the point `at`.
 *
 * They are projected on the direction in which they move most with the rank of the control. They
 * drift if a line explains a fifth of that projection's variance, and its slope over the tenth of
 * the rows on each side of `at` is not two standard errors above twice the line's. No steadily
 * rising parabola is steeper than twice its line. */
enum status drift_test(const struct rows *rows, const double *control, double at, bool *drifts);
