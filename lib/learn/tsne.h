/* t-SNE into the plane (van der Maaten and Hinton 2008), in memory linear in the rows.
 *
 * It starts from the principal axes, exaggerates by 12 for the first third of the iterations, and
 * learns at a rate of rows / exaggeration (Belkina et al. 2019). The result does not depend on the
 * number of threads. */
#pragma once

#include "learn/shortlist.h"
#include "num/random.h"

struct tsne_settings {
    double perplexity; /* at most (rows - 1) / 3 */
    size_t iterations;
    progress_function *progress; /* may be NULL */
};

/* Embeds two or more centred rows. `map` is a new matrix of two columns, and `divergence` its
 * Kullback-Leibler divergence from the input similarities. */
enum status tsne_embed(const struct rows *rows, const struct tsne_settings *settings,
                       struct random *random, struct rows *map, double *divergence);
