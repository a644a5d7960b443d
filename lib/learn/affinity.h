/* The input similarities of t-SNE (van der Maaten 2014, equations 6 and 7): a Gaussian around each
 * row, over its 3 perplexity nearest neighbours and as wide as the perplexity asks, made symmetric.
 */
#pragma once

#include "learn/shortlist.h"

enum { AFFINITY_PADDING = 8 };

/* Compressed rows that sum to 1 in all. Each is padded to a multiple of AFFINITY_PADDING with
 * weights of 0. */
struct affinities {
    size_t *starts;
    uint32_t *columns;
    float *weights;
};

/* For two or more centred rows. */
enum status affinities_create(const struct rows *rows, double perplexity,
                              progress_function *progress, double progress_scale,
                              struct affinities *affinities);
void affinities_free(struct affinities *affinities);
