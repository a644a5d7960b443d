#include "edm/cross_map.h"

#include "edm/simplex.h"
#include "edm/surrogate.h"
#include "num/simd.h"

#include <string.h>

enum {
    TILE = 8,
    STRIDE = 8, /* entries of a list that are read between two branches */
    DEEPEST =
        48, /* entries of a list per neighbour; past that a search of the library is quicker */
    MOST_LISTED = 1 << 24,
    BLOCK = 256,
};

struct targets targets_create(size_t rows, size_t count, struct pool *pool) {
    const size_t width = count == 1 ? 1 : TILE;
    return (struct targets){rows, count, width,
                            POOL_TAKE(pool, (count + width - 1) / width * width * rows, double)};
}

/* Centred, so that sums of squares lose no digits. */
void targets_set(const struct targets *targets, size_t index, const double *values) {
    const size_t width = targets->width;
    double sum = 0;
    double known = 0;
    for (size_t row = 0; row < targets->rows; row++) {
        sum += isnan(values[row]) ? 0 : values[row];
        known += !isnan(values[row]);
    }
    double *lane = targets->values + index / width * width * targets->rows + index % width;
    for (size_t row = 0; row < targets->rows; row++)
        lane[row * width] = values[row] - sum / known;
}

/* Each query's nearest rows in the whole library. A smaller library's neighbours are the first of
 * them that it holds. */
struct plan {
    struct embedding embedding; /* its queries are those with an observation */
    const struct targets *targets;
    ptrdiff_t horizon;
    int64_t exclusion;
    size_t neighbors, depth;
    uint32_t *listed;
    double *listed_distances;
};

/* A thread's own. */
struct library {
    size_t size;
    uint32_t *members;
    uint8_t *holds;    /* per point of the whole library, and a 0 for the end of a list */
    uint32_t *indices; /* per query, its neighbours in the whole library */
    double *weights;
    uint32_t *places, *unserved;
};

static struct library library_create(const struct plan *plan, struct pool *pool) {
    const size_t points = plan->embedding.library.count;
    const size_t queries = plan->embedding.queries.count;
    return (struct library){0,
                            POOL_TAKE(pool, points, uint32_t),
                            POOL_TAKE(pool, points + 1, uint8_t),
                            POOL_TAKE(pool, queries * plan->neighbors, uint32_t),
                            POOL_TAKE(pool, queries * plan->neighbors, double),
                            POOL_TAKE(pool, plan->neighbors + STRIDE, uint32_t),
                            POOL_TAKE(pool, queries, uint32_t)};
}

static void library_draw(struct library *library, size_t points, size_t size,
                         struct random random) {
    library->size = size;
    for (size_t i = 0; i < points; i++)
        library->members[i] = (uint32_t)i;
    const size_t drawn = 2 * size < points ? size : points - size;
    shuffle_front(&random, library->members, points, drawn);
    memset(library->holds, 2 * size >= points, points);
    for (size_t i = 0; i < drawn; i++)
        library->holds[library->members[i]] ^= 1;
}

/* The entries of a list that nearly always hold enough of a library of this size. */
static size_t depth_needed(size_t neighbors, size_t points, size_t size) {
    const double rest = 1 - (double)size / (double)points;
    const double held = (double)neighbors + 2.5 * sqrt((double)neighbors * rest) + rest;
    return (size_t)ceil(held * (double)points / (double)size);
}

/* Notes the queries whose lists run out. */
KERNEL size_t read_lists(const struct plan *plan, const struct library *library, size_t neighbors) {
    const size_t depth = plan->depth;
    const uint8_t *holds = library->holds;
    uint32_t *places = library->places;
    size_t unserved = 0;
    for (size_t query = 0; query < plan->embedding.queries.count; query++) {
        const uint32_t *list = plan->listed + query * depth;
        size_t found = 0;
        for (uint32_t first = 0; first < depth && found < neighbors; first += STRIDE)
#pragma GCC unroll 8
            for (uint32_t i = 0; i < STRIDE; i++) {
                places[found] = first + i;
                found += holds[list[first + i]];
            }
        if (found < neighbors) {
            library->unserved[unserved++] = (uint32_t)query;
            continue;
        }
        for (size_t k = 0; k < neighbors; k++) {
            library->indices[query * neighbors + k] = list[places[k]];
            library->weights[query * neighbors + k] =
                plan->listed_distances[query * depth + places[k]];
        }
    }
    return unserved;
}

static struct points pick(const struct points *points, const uint32_t *picks, size_t count,
                          struct pool *pool) {
    const size_t dimension = points->dimension;
    double *values = POOL_TAKE(pool, count * dimension, double);
    uint32_t *ids = POOL_TAKE(pool, count, uint32_t);
    for (size_t i = 0; i < count && pool->status == STATUS_OK; i++) {
        for (size_t k = 0; k < dimension; k++)
            values[i * dimension + k] = points->values[picks[i] * dimension + k];
        ids[i] = points->ids[picks[i]];
    }
    return (struct points){count, dimension, values, ids};
}

static enum status search_library(const struct plan *plan, const struct library *library,
                                  size_t count) {
    const size_t neighbors = plan->neighbors;
    for (size_t i = 0, held = 0; held < library->size; i++) {
        library->members[held] = (uint32_t)i;
        held += library->holds[i];
    }
    struct pool pool = {0};
    const struct points members =
        pick(&plan->embedding.library, library->members, library->size, &pool);
    const struct points queries = pick(&plan->embedding.queries, library->unserved, count, &pool);
    uint32_t *indices = POOL_TAKE(&pool, count * neighbors, uint32_t);
    double *distances = POOL_TAKE(&pool, count * neighbors, double);
    if (pool.status == STATUS_OK)
        pool_note(&pool, neighbors_find(&members, &queries, neighbors, plan->exclusion, indices,
                                        distances));
    for (size_t i = 0; i < count && pool.status == STATUS_OK; i++)
        for (size_t k = 0; k < neighbors; k++) {
            const size_t place = library->unserved[i] * neighbors + k;
            const uint32_t index = indices[i * neighbors + k];
            library->indices[place] = index == NO_NEIGHBOR ? index : library->members[index];
            library->weights[place] = distances[i * neighbors + k];
        }
    return pool_close(&pool);
}

/* Leaves in `indices` the rows of the neighbours' targets. */
static enum status find_weights(const struct plan *plan, const struct library *library) {
    const size_t queries = plan->embedding.queries.count;
    const size_t neighbors = plan->neighbors;
    size_t unserved = 0;
    if (plan->depth * library->size >= neighbors * plan->embedding.library.count)
        unserved = WITH_SMALL_CONSTANT(neighbors, read_lists, plan, library);
    else
        for (; unserved < queries; unserved++)
            library->unserved[unserved] = (uint32_t)unserved;
    const enum status status = unserved ? search_library(plan, library, unserved) : STATUS_OK;
    for (size_t first = 0; first < queries && status == STATUS_OK; first += BLOCK) {
        const size_t count = queries - first < BLOCK ? queries - first : BLOCK;
        uint32_t *indices = library->indices + first * neighbors;
        simplex_weigh(library->weights + first * neighbors, indices, count, neighbors);
        for (size_t i = 0; i < count * neighbors; i++)
            indices[i] = plan->embedding.library.ids[indices[i]] + (uint32_t)plan->horizon;
    }
    return status;
}

KERNEL void correlate_tile(const struct plan *plan, const struct library *library,
                           const double *tile, double *rho, size_t width, size_t neighbors) {
    double sum_x[TILE] = {0}, sum_y[TILE] = {0}, products[TILE] = {0};
    double squares_x[TILE] = {0}, squares_y[TILE] = {0};
    size_t count = 0;
    for (size_t query = 0; query < plan->embedding.queries.count; query++) {
        const double *weights = library->weights + query * neighbors;
        const uint32_t *rows = library->indices + query * neighbors;
        if (isnan(weights[0]))
            continue;
        count++;
        double y[TILE] = {0};
        for (size_t k = 0; k < neighbors; k++)
#pragma omp simd
            for (size_t i = 0; i < width; i++)
                y[i] += weights[k] * tile[rows[k] * width + i];
        const double *x =
            tile + (plan->embedding.queries.ids[query] + (size_t)plan->horizon) * width;
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            sum_x[i] += x[i];
            sum_y[i] += y[i];
            squares_x[i] += x[i] * x[i];
            squares_y[i] += y[i] * y[i];
            products[i] += x[i] * y[i];
        }
    }
    for (size_t i = 0; i < width; i++)
        rho[i] = skill_correlation((double)count, sum_x[i], sum_y[i], squares_x[i], squares_y[i],
                                   products[i]);
}

VECTORIZED static void correlate(const struct plan *plan, const struct library *library,
                                 double *rho) {
    const struct targets *targets = plan->targets;
    if (targets->width == 1)
        WITH_SMALL_CONSTANT(plan->neighbors, correlate_tile, plan, library, targets->values, rho,
                            1);
    for (size_t first = 0; first < targets->count && targets->width == TILE; first += TILE)
        WITH_SMALL_CONSTANT(plan->neighbors, correlate_tile, plan, library,
                            targets->values + first * targets->rows, rho + first, TILE);
}

static void make_lists(struct plan *plan, const size_t *sizes, size_t size_count, size_t samples,
                       struct pool *pool) {
    const struct embedding *embedding = &plan->embedding;
    const size_t points = embedding->library.count;
    const size_t queries = embedding->queries.count;
    for (size_t i = 0; i < size_count; i++) {
        const size_t depth =
            sizes[i] < points ? depth_needed(plan->neighbors, points, sizes[i]) : 0;
        /* An entry costs about as much to list as a search of a few libraries does in all. */
        if (depth > plan->depth && depth <= DEEPEST * plan->neighbors &&
            depth <= samples * plan->neighbors && depth * queries <= MOST_LISTED)
            plan->depth = (depth + STRIDE - 1) / STRIDE * STRIDE;
    }
    plan->listed = POOL_TAKE(pool, queries * plan->depth, uint32_t);
    plan->listed_distances = POOL_TAKE(pool, queries * plan->depth, double);
    if (pool->status == STATUS_OK)
        pool_note(pool, neighbors_find(&embedding->library, &embedding->queries, plan->depth,
                                       plan->exclusion, plan->listed, plan->listed_distances));
    for (size_t i = 0; i < queries * plan->depth && pool->status == STATUS_OK; i++)
        plan->listed[i] = plan->listed[i] == NO_NEIGHBOR ? (uint32_t)points : plan->listed[i];
}

/* Writes a row of `stride` correlations per library. */
static enum status map_size(const struct plan *plan, size_t size, size_t samples, uint64_t seed,
                            double *rho, size_t stride) {
    bool failed = false;
#pragma omp parallel if (samples > 1) reduction(| : failed)
    {
        struct pool pool = {0};
        struct library library = library_create(plan, &pool);
#pragma omp for schedule(dynamic)
        for (size_t sample = 0; sample < samples; sample++) {
            if (pool.status != STATUS_OK)
                continue;
            library_draw(&library, plan->embedding.library.count, size,
                         random_stream(seed, "library", "", size << 32 | sample));
            pool_note(&pool, find_weights(plan, &library));
            if (pool.status == STATUS_OK)
                correlate(plan, &library, rho + sample * stride);
        }
        failed = pool_close(&pool) != STATUS_OK;
    }
    return failed ? STATUS_NO_MEMORY : STATUS_OK;
}

static struct correlation summarize(const double *rho, size_t count, size_t stride) {
    double known = 0, mean = 0, squares = 0;
    for (const double *value = rho; count-- > 0; value += count ? stride : 0) {
        if (isnan(*value))
            continue;
        const double step = *value - mean;
        mean += step / ++known;
        squares += step * (*value - mean);
    }
    return (struct correlation){known > 0 ? mean : NAN, sqrt(squares / known)};
}

static struct points observed_queries(const struct embedding *embedding, struct pool *pool) {
    uint32_t *picks = POOL_TAKE(pool, embedding->queries.count, uint32_t);
    size_t count = 0;
    for (size_t i = 0; i < embedding->queries.count && picks; i++)
        if (!isnan(embedding->observed[i]))
            picks[count++] = (uint32_t)i;
    return pick(&embedding->queries, picks, count, pool);
}

enum status cross_map(const struct problem *problem, const struct targets *targets,
                      const size_t *sizes, size_t size_count, size_t samples, uint64_t seed,
                      struct correlation *results) {
    struct pool pool = {0};
    struct plan plan = {.embedding = embed(problem, &pool),
                        .targets = targets,
                        .horizon = problem->horizon,
                        .exclusion = (int64_t)problem->exclusion,
                        .neighbors = simplex_neighbors(problem)};
    plan.embedding.queries = observed_queries(&plan.embedding, &pool);
    make_lists(&plan, sizes, size_count, samples, &pool);
    const size_t points = plan.embedding.library.count;
    const size_t stride = targets->count + TILE;
    for (size_t i = 0; i < size_count && pool.status == STATUS_OK; i++) {
        const size_t size = sizes[i] < points ? sizes[i] : points;
        const size_t libraries = size == 0 ? 0 : size < points ? samples : 1;
        struct pool own = {0};
        double *rho = POOL_TAKE(&own, (libraries + 1) * stride, double);
        if (rho)
            pool_note(&own, map_size(&plan, size, libraries, seed, rho, stride));
        for (size_t target = 0; target < targets->count && rho; target++)
            results[i * targets->count + target] = summarize(rho + target, libraries, stride);
        pool_note(&pool, pool_close(&own));
    }
    return pool_close(&pool);
}
