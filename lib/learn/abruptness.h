/* Tells an abrupt change from a smooth drift or from noise that wanders, by the features
 * themselves.
 *
 * Let x be the rank of the control, from 0 to 1, and call a residual what a quartic in x leaves.
 * Three series are made of the standardised features: their first principal component, the size of
 * its residual, and the root mean square of all their residuals. The last two show a change of
 * variance. Three shapes are tried at each c near the estimate: a step, sqrt(x - c) above c, and
 * sqrt(c - x) below it.
 *
 * With u a shape's residual at unit length and y a series' residual, b = u.y and e = y - b u. With
 * r the autocorrelation of e at lag one, at least 0, and V the larger of sum(u^2 e^2) and
 * mean(e^2),
 *
 *     z = |b| / sqrt(V (1 + r) / (1 - r) + ABRUPTNESS_FLOOR).
 *
 * A steep exponential is no quartic, and in a long series its misfit passes for a shape. So in the
 * first series a shape must also explain more than the powers 5 to 7 do, and the other two are made
 * of what those powers leave.
 *
 * A gap in the control makes a step of a straight line's ranks. So where the control, scaled from 0
 * to 1, is anywhere ABRUPTNESS_UNEVEN from x, z is also found with its powers, and the lower
 * counts. */
#pragma once

#include "learn/rows.h"

static const double ABRUPTNESS_REACH =
    0.05; /* of c from the estimate, and its margin at both ends */
static const double ABRUPTNESS_FLOOR = 0.01; /* so that a curve without noise is not all steps */
static const double ABRUPTNESS_UNEVEN = 0.01;
enum { ABRUPTNESS_MOST_PLACES = 128 }; /* values of c */
enum { ABRUPTNESS_FEWEST_VALUES = 9 }; /* of the control; the powers fit any eight */

/* The largest z near the control value `at`, of rows in rising order of `control`. It is 0 with too
 * few distinct values. */
enum status abruptness_measure(const struct rows *rows, const double *control, double at,
                               double *z);
