#include "learn/tsne.h"

#include "learn/affinity.h"
#include "learn/repulsion.h"
#include "num/blocks.h"
#include "num/simd.h"
#include "num/stats.h"

#include <stdlib.h>
#include <string.h>

enum { SORT_EVERY = 12, WORTH_THREADS = 300 };
static const float usual_angle = 0.7F;

struct descent {
    size_t count;
    struct affinities affinities;
    struct repulsion tree;
    struct place *places, *pull, *push, *velocity, *gain;
    float angle;
};

/* Four places side by side, each fetched by one load. */
#define FOUR_PLACES(places, columns, a, b, c, d)                                                   \
    ((eight_floats)(four_doubles){pair_at(places, (columns)[a]), pair_at(places, (columns)[b]),    \
                                  pair_at(places, (columns)[c]), pair_at(places, (columns)[d])})

KERNEL double pair_at(const struct place *places, uint32_t index) {
    double pair;
    memcpy(&pair, places + index, sizeof pair);
    return pair;
}

/* sum_j p q (place_i - place_j), eight neighbours at a time. */
VECTORIZED static void attract(const struct descent *descent, size_t first, size_t end) {
    const struct affinities affinities = descent->affinities;
    const struct place *places = descent->places;
    for (size_t point = first; point < end; point++) {
        const struct place own = places[point];
        eight_floats sums[2] = {{0}};
        for (size_t k = affinities.starts[point]; k < affinities.starts[point + 1]; k += 8) {
            const eight_floats low = FOUR_PLACES(places, affinities.columns + k, 0, 1, 4, 5);
            const eight_floats high = FOUR_PLACES(places, affinities.columns + k, 2, 3, 6, 7);
            const eight_floats x = own.x - (eight_floats){low[0], low[2], high[0], high[2],
                                                          low[4], low[6], high[4], high[6]};
            const eight_floats y = own.y - (eight_floats){low[1], low[3], high[1], high[3],
                                                          low[5], low[7], high[5], high[7]};
            eight_floats weights;
            memcpy(&weights, affinities.weights + k, sizeof weights);
            weights /= 1 + x * x + y * y;
            sums[0] += weights * x;
            sums[1] += weights * y;
        }
        struct place pull = {0};
        for (size_t lane = 0; lane < 8; lane++) {
            pull.x += sums[0][lane];
            pull.y += sums[1][lane];
        }
        descent->pull[point] = pull;
    }
}

static double find_leaves_forces(const void *context, size_t first, size_t end) {
    const struct descent *descent = context;
    double total = 0;
    for (size_t leaf = first; leaf < end; leaf++) {
        const size_t last = (leaf + 1) * REPULSION_LEAF;
        attract(descent, leaf * REPULSION_LEAF, last < descent->count ? last : descent->count);
        total += repulsion_of_leaf(&descent->tree, leaf, descent->angle, descent->push);
    }
    return total;
}

/* Fills in `pull` and `push`, and returns the sum of q over all pairs. */
static double find_forces(struct descent *descent, float angle) {
    repulsion_fit(&descent->tree, descent->places);
    descent->angle = angle;
    return blocks_sum(descent->tree.leaves, 1, descent->count > WORTH_THREADS, find_leaves_forces,
                      descent);
}

/* A coordinate's gain grows while its gradient keeps one sign (Jacobs 1988). */
KERNEL float accelerate(float velocity, float gradient, float *gain) {
    *gain = velocity * gradient < 0 ? *gain + 0.2F : 0.8F * *gain + 0.01F;
    return 0.8F * velocity - *gain * gradient;
}

VECTORIZED static void move(const struct descent *descent, float exaggeration, double total) {
    const float longest_step = 5;
    const float pull = (float)descent->count;
    const float push = (float)((double)descent->count / total) / exaggeration;
#pragma omp simd
    for (size_t i = 0; i < descent->count; i++) {
        const float x =
            accelerate(descent->velocity[i].x,
                       pull * descent->pull[i].x - push * descent->push[i].x, &descent->gain[i].x);
        const float y =
            accelerate(descent->velocity[i].y,
                       pull * descent->pull[i].y - push * descent->push[i].y, &descent->gain[i].y);
        const float length = sqrtf(x * x + y * y);
        const float brake = longest_step / (length > longest_step ? length : longest_step);
        descent->places[i].x += descent->velocity[i].x = brake * x;
        descent->places[i].y += descent->velocity[i].y = brake * y;
    }
}

/* Keeps the map around 0, where floats are finest. A map that exaggeration shrinks towards a point
 * is held at the size that it started with, or rounding would wipe out its shape. */
static void recenter(const struct descent *descent) {
    const struct cell_summary whole = repulsion_whole(&descent->tree);
    const float smallest = 1e-4F;
    const float stretch = whole.size > 0 && whole.size < smallest ? smallest / whole.size : 1;
    for (size_t i = 0; i < descent->count; i++) {
        descent->places[i].x = stretch * (descent->places[i].x - whole.center.x);
        descent->places[i].y = stretch * (descent->places[i].y - whole.center.y);
        descent->velocity[i].x *= stretch;
        descent->velocity[i].y *= stretch;
    }
}

static double find_divergence(struct descent *descent) {
    const struct affinities *affinities = &descent->affinities;
    double divergence = log(find_forces(descent, 0.1F));
    for (size_t point = 0; point < descent->count; point++)
        for (size_t k = affinities->starts[point]; k < affinities->starts[point + 1]; k++) {
            const double x = descent->places[point].x - descent->places[affinities->columns[k]].x;
            const double y = descent->places[point].y - descent->places[affinities->columns[k]].y;
            const double weight = affinities->weights[k];
            divergence += weight > 0 ? weight * log(weight * (1 + x * x + y * y)) : 0;
        }
    return divergence;
}

static void descend(struct descent *descent, const struct tsne_settings *settings,
                    double share_before) {
    const size_t early = settings->iterations / 3;
    for (size_t iteration = 0; iteration < settings->iterations; iteration++) {
        if (iteration % SORT_EVERY == 0)
            repulsion_sort(&descent->tree, descent->places);
        for (size_t i = 0; i < descent->count && (iteration == 0 || iteration == early); i++) {
            descent->velocity[i] = (struct place){0, 0};
            descent->gain[i] = (struct place){1, 1};
        }
        move(descent, iteration < early ? 12 : 1, find_forces(descent, usual_angle));
        recenter(descent);
        if (settings->progress)
            settings->progress(share_before + (1 - share_before) * (double)iteration /
                                                  (double)settings->iterations);
    }
}

enum status tsne_embed(const struct rows *rows, const struct tsne_settings *settings,
                       struct random *random, struct rows *map, double *divergence) {
    const size_t count = rows->count;
    struct descent descent = {.count = count, .places = calloc(5 * count, sizeof(struct place))};
    /* Roughly the share of the time that finding the neighbours takes. */
    const double work = (double)count * (double)(rows->width + 20);
    const double share = work / (work + 1e4 * (double)settings->iterations);
    enum status status = rows_principal(rows, 2, map);
    if (status == STATUS_OK)
        status = affinities_create(rows, settings->perplexity, settings->progress, share,
                                   &descent.affinities);
    if (status == STATUS_OK)
        status = descent.places ? repulsion_create(count, &descent.tree) : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        descent.pull = descent.places + count;
        descent.push = descent.pull + count;
        descent.velocity = descent.push + count;
        descent.gain = descent.velocity + count;
        const double scale = 1e-4 / stats_moments(map->values, count, 2).deviation;
        for (size_t i = 0; i < count; i++) {
            descent.places[i].x =
                (float)(scale * rows_at(map, i)[0] + 1e-6 * random_normal(random));
            descent.places[i].y =
                (float)(scale * rows_at(map, i)[1] + 1e-6 * random_normal(random));
        }
        descend(&descent, settings, share);
        *divergence = find_divergence(&descent);
        for (size_t i = 0; i < count; i++) {
            rows_at(map, i)[0] = descent.places[i].x;
            rows_at(map, i)[1] = descent.places[i].y;
        }
    }
    affinities_free(&descent.affinities);
    repulsion_free(&descent.tree);
    free(descent.places);
    return status;
}
