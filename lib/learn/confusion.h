/* Learning by confusion (van Nieuwenburg, Liu and Huber 2017): label rows by the side of a cut on
 * which their control value lies, and count the errors of a classifier on rows that it has not
 * seen. One network has an output per cut (Arnold, Schaefer and Loerch 2023). */
#pragma once

#include "learn/rows.h"
#include "num/random.h"

struct confusion_settings {
    size_t cuts, hidden, epochs, batch, folds;
    double dropout;
    double rate;   /* of Adam; NaN is 0.3 / features, but from 0.001 to 0.01 */
    bool separate; /* a network per cut */
};

struct cut {
    double at;     /* rows whose control is above this are on the later side */
    size_t before; /* rows on the earlier side */
    size_t errors;
};

/* `control` is in rising order, and there is at least one row. Cuts are evenly
 * spaced among its distinct values. Each feature is standardised, and folds are dealt in turn. */
enum status confusion_curve(const struct rows *rows, const double *control,
                            const struct confusion_settings *settings, struct random *random,
                            struct cut *cuts);
