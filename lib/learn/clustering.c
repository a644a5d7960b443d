#include "learn/clustering.h"

#include "learn/kmeans.h"
#include "learn/silhouette.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

/* Fewer points have no neighbourhoods to keep, and are drawn on their principal axes. */
enum { FEWEST_POINTS = 4 };

static void add_noise(const struct rows *rows, double noise, struct random *random) {
    bool varied = false;
    for (size_t i = rows->width; i < rows->count * rows->width && !varied; i++)
        varied = rows->values[i] != rows->values[i - rows->width];
    const gsl_rng generator = random_as_gsl(random);
    for (size_t i = 0; i < rows->count * rows->width && varied && noise > 0; i++)
        rows->values[i] += gsl_ran_gaussian_ziggurat(&generator, noise);
}

static enum status embed_and_cluster(const struct rows *points, const double *weights,
                                     const struct clustering_settings *settings,
                                     struct random *random, struct clustering *clustering) {
    enum status status = STATUS_OK;
    if (settings->space == CLUSTER_ON_MAP) {
        struct tsne_settings tsne = settings->tsne;
        tsne.perplexity = fmin(tsne.perplexity, ((double)points->count - 1) / 3);
        clustering->perplexity = tsne.perplexity;
        status = points->count < FEWEST_POINTS
                     ? rows_principal(points, 2, &clustering->map)
                     : tsne_embed(points, &tsne, random, &clustering->map, &clustering->divergence);
        points = &clustering->map;
    }
    if (status == STATUS_OK)
        status = kmeans_cluster(points, weights, settings->clusters, settings->restarts, random,
                                clustering->cluster_of);
    if (status == STATUS_OK && settings->wants_silhouette)
        status = silhouette_mean(points, weights, clustering->cluster_of, settings->clusters,
                                 &clustering->silhouette);
    return status;
}

enum status clustering_create(struct rows rows, const struct clustering_settings *settings,
                              struct random *random, struct clustering *clustering) {
    *clustering = (struct clustering){.point_of = calloc(rows.count + 1, sizeof(uint32_t)),
                                      .cluster_of = calloc(rows.count + 1, sizeof(uint32_t)),
                                      .perplexity = settings->tsne.perplexity,
                                      .divergence = NAN,
                                      .silhouette = NAN};
    double *weights = calloc(rows.count + 1, sizeof *weights);
    enum status status =
        weights && clustering->point_of && clustering->cluster_of ? STATUS_OK : STATUS_NO_MEMORY;
    add_noise(&rows, settings->noise, random);
    if (settings->standardize)
        rows_standardize(&rows);
    if (settings->metric == METRIC_COSINE)
        rows_normalize(&rows);
    rows_center(&rows);
    if (status == STATUS_OK)
        status = rows_merge_equal(&rows, clustering->point_of, weights);
    const bool reduce = settings->components > 0 && settings->components < rows.width;
    struct rows reduced = {0};
    if (status == STATUS_OK && reduce)
        status = rows_principal(&rows, settings->components, &reduced);
    if (status == STATUS_OK && rows.count > 0)
        status =
            embed_and_cluster(reduce ? &reduced : &rows, weights, settings, random, clustering);
    free(reduced.values);
    free(weights);
    return status;
}

void clustering_free(struct clustering *clustering) {
    free(clustering->point_of);
    free(clustering->cluster_of);
    free(clustering->map.values);
}
