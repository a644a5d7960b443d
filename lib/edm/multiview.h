/* Multiview embedding (Ye and Sugihara 2016): an average over the best of many small embeddings. */
#pragma once

#include "edm/simplex.h"

enum { MULTIVIEW_MOST_VIEWS = 10000000 };

enum multiview_combine {
    MULTIVIEW_MEAN, /* of the views' simplex forecasts */
    MULTIVIEW_VOTE, /* of the targets of their single nearest neighbours */
};

struct view {
    size_t subset; /* of the problem's coordinates, for subset_at */
    struct skill skill;
};

/* Scores every subset of `size` coordinates by leaving one out in the library, and sorts `views`,
 * the best first. */
enum status multiview_rank(const struct problem *problem, size_t size, struct view *views);

/* Writes the mean and the variance across `count` views, for each of `queries`, which are those of
 * the whole problem. */
enum status multiview_predict(const struct problem *problem, const struct points *queries,
                              size_t size, const struct view *views, size_t count,
                              enum multiview_combine combine, double *predicted, double *variance);
