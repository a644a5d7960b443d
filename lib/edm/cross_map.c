#include "edm/cross_map.h"

#include "edm/simplex.h"
#include "num/simd.h"

#include <string.h>

enum {
    TILE = 8,
    LANES = 32,    /* libraries whose lists are read at once, a byte each */
    STRIDE = 4,    /* entries of a list that are read between two branches */
    DEEPEST = 252, /* so that a place in a list fits a byte */
    AHEAD = 8,     /* queries, for prefetching */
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

/* Up to LANES random libraries of one size. */
struct draws {
    size_t size;
    bool listed;
    uint8_t *holds;  /* per library, whether it holds each point */
    uint8_t *lanes;  /* the same per point and lane, and zeros for the end of a list */
    uint8_t *places; /* per query, neighbour and lane: in the list, or its depth if that ran out */
};

/* A thread's own. */
struct library {
    uint32_t *members;
    uint32_t *indices; /* per query, its neighbours in the whole library */
    double *weights;
    uint32_t *unserved;
};

static struct library library_create(const struct plan *plan, struct pool *pool) {
    const size_t queries = plan->embedding.queries.count;
    return (struct library){POOL_TAKE(pool, plan->embedding.library.count, uint32_t),
                            POOL_TAKE(pool, queries * plan->neighbors, uint32_t),
                            POOL_TAKE(pool, queries * plan->neighbors, double),
                            POOL_TAKE(pool, queries, uint32_t)};
}

/* It draws the members, or the others if they are fewer. */
void cross_map_library(size_t points, size_t size, uint64_t seed, size_t sample, uint8_t *holds) {
    struct random random = random_stream(seed, "library", "", size << 32 | sample);
    const uint8_t most = 2 * size >= points;
    memset(holds, most, points);
    /* Floyd's method. */
    for (size_t last = most ? size : points - size; last < points; last++) {
        const size_t pick = random_below(&random, last + 1);
        holds[holds[pick] == most ? pick : last] = !most;
    }
}

/* The entries of a list that nearly always hold enough of a library of this size. */
static size_t depth_needed(size_t neighbors, size_t points, size_t size) {
    const double rest = 1 - (double)size / (double)points;
    const double held = (double)neighbors + 2.5 * sqrt((double)neighbors * rest) + rest;
    return (size_t)ceil(held * (double)points / (double)size);
}

/* The place of a library's kth member is the number of entries after which it has had at most k. */
KERNEL void place_query(const struct plan *plan, const struct draws *draws, size_t query,
                        size_t neighbors) {
    const uint32_t *list = plan->listed + query * plan->depth;
    uint8_t *restrict places = draws->places + query * neighbors * LANES;
    memset(places, 0, neighbors * LANES);
    uint8_t held[STRIDE][LANES];
    memset(held[STRIDE - 1], 0, LANES);
    for (size_t first = 0; first < plan->depth; first += STRIDE) {
        for (size_t step = 0; step < STRIDE; step++) {
            const uint8_t *holds = draws->lanes + (size_t)list[first + step] * LANES;
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                held[step][i] = (uint8_t)(held[(step + STRIDE - 1) % STRIDE][i] + holds[i]);
        }
        for (size_t k = 0; k < neighbors; k++)
#pragma omp simd simdlen(LANES)
            for (size_t i = 0; i < LANES; i++)
                places[k * LANES + i] +=
                    (uint8_t)((held[0][i] <= (uint8_t)k) + (held[1][i] <= (uint8_t)k) +
                              (held[2][i] <= (uint8_t)k) + (held[3][i] <= (uint8_t)k));
        uint8_t lacking = 0;
        for (size_t i = 0; i < LANES; i++)
            lacking |= held[STRIDE - 1][i] < (uint8_t)neighbors;
        if (!lacking)
            break;
    }
}

VECTORIZED static void place_block(const struct plan *plan, const struct draws *draws,
                                   size_t first) {
    for (size_t query = first; query < first + BLOCK && query < plan->embedding.queries.count;
         query++)
        WITH_SMALL_CONSTANT(plan->neighbors, place_query, plan, draws, query);
}

/* Notes the queries whose lists ran out. */
KERNEL size_t read_lists(const struct plan *plan, const uint8_t *places,
                         const struct library *library, size_t neighbors) {
    const size_t depth = plan->depth;
    const size_t queries = plan->embedding.queries.count;
    size_t unserved = 0;
    for (size_t query = 0; query < queries; query++, places += neighbors * LANES) {
        const uint32_t *list = plan->listed + query * depth;
        const double *distances = plan->listed_distances + query * depth;
        if (query + AHEAD < queries) {
            const size_t middle =
                AHEAD * depth + places[(AHEAD * neighbors + neighbors - 1) * LANES];
            __builtin_prefetch(list + AHEAD * depth);
            __builtin_prefetch(distances + AHEAD * depth);
            __builtin_prefetch(distances + middle);
        }
        if (places[(neighbors - 1) * LANES] == depth) {
            library->unserved[unserved++] = (uint32_t)query;
            continue;
        }
        for (size_t k = 0; k < neighbors; k++) {
            const size_t place = places[k * LANES];
            library->indices[query * neighbors + k] = list[place];
            library->weights[query * neighbors + k] = distances[place];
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

static enum status search_library(const struct plan *plan, const uint8_t *holds, size_t size,
                                  const struct library *library, size_t count) {
    const size_t neighbors = plan->neighbors;
    size_t held = 0;
    for (size_t i = 0; i < plan->embedding.library.count && held < size; i++) {
        library->members[held] = (uint32_t)i;
        held += holds[i];
    }
    struct pool pool = {0};
    const struct points members = pick(&plan->embedding.library, library->members, held, &pool);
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
static enum status find_weights(const struct plan *plan, const struct draws *draws, size_t lane,
                                const struct library *library) {
    const size_t queries = plan->embedding.queries.count;
    const size_t neighbors = plan->neighbors;
    size_t unserved = 0;
    if (draws->listed)
        unserved = WITH_SMALL_CONSTANT(neighbors, read_lists, plan, draws->places + lane, library);
    else
        for (; unserved < queries; unserved++)
            library->unserved[unserved] = (uint32_t)unserved;
    const uint8_t *holds = draws->holds + lane * plan->embedding.library.count;
    const enum status status =
        unserved ? search_library(plan, holds, draws->size, library, unserved) : STATUS_OK;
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
        if (depth > plan->depth && depth <= DEEPEST && depth <= samples * plan->neighbors &&
            depth * queries <= MOST_LISTED)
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

/* Every thread of a team calls this, and they share the loops. Spare lanes hold every point, so
 * that they never prolong a list. */
static void place_lanes(const struct plan *plan, const struct draws *draws, size_t count) {
    const size_t points = plan->embedding.library.count;
#pragma omp for
    for (size_t point = 0; point < points; point++)
        for (size_t lane = 0; lane < LANES; lane++)
            draws->lanes[point * LANES + lane] =
                lane < count ? draws->holds[lane * points + point] : 1;
#pragma omp for schedule(dynamic)
    for (size_t first = 0; first < plan->embedding.queries.count; first += BLOCK)
        place_block(plan, draws, first);
}

/* Writes a row of `stride` correlations per library. */
static enum status map_size(const struct plan *plan, size_t size, size_t samples, uint64_t seed,
                            double *rho, size_t stride) {
    const size_t points = plan->embedding.library.count;
    const bool listed = plan->depth * size >= plan->neighbors * points;
    const size_t lanes = listed ? LANES : 0;
    struct pool shared = {0};
    const struct draws draws = {
        size, listed, POOL_TAKE(&shared, points * (samples < LANES ? samples : LANES), uint8_t),
        POOL_TAKE(&shared, (points + 1) * lanes, uint8_t),
        POOL_TAKE(&shared, plan->embedding.queries.count * plan->neighbors * lanes, uint8_t)};
    if (shared.status != STATUS_OK)
        return pool_close(&shared);
    bool failed = false;
#pragma omp parallel if (samples > 1) reduction(| : failed)
    {
        struct pool pool = {0};
        const struct library library = library_create(plan, &pool);
        for (size_t first = 0; first < samples; first += LANES) {
            const size_t count = samples - first < LANES ? samples - first : LANES;
#pragma omp for
            for (size_t lane = 0; lane < count; lane++)
                cross_map_library(points, size, seed, first + lane, draws.holds + lane * points);
            if (listed)
                place_lanes(plan, &draws, count);
#pragma omp for schedule(dynamic)
            for (size_t lane = 0; lane < count; lane++) {
                if (pool.status == STATUS_OK)
                    pool_note(&pool, find_weights(plan, &draws, lane, &library));
                if (pool.status == STATUS_OK)
                    correlate(plan, &library, rho + (first + lane) * stride);
            }
        }
        failed = pool_close(&pool) != STATUS_OK;
    }
    pool_note(&shared, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return pool_close(&shared);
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
        if (rho && libraries)
            pool_note(&own, map_size(&plan, size, libraries, seed, rho, stride));
        for (size_t target = 0; target < targets->count && rho; target++)
            results[i * targets->count + target] = summarize(rho + target, libraries, stride);
        pool_note(&pool, pool_close(&own));
    }
    return pool_close(&pool);
}
