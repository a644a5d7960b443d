#include "edm/cross_map.h"

#include "edm/libraries.h"
#include "edm/simplex.h"
#include "num/simd.h"

#include <omp.h>

enum { TILE = 8, LANES = NEIGHBOR_LANES, MOST_RHOS = 1 << 20, FEWEST_FOR_THREADS = 1 << 16 };

struct targets targets_create(size_t rows, size_t count, struct arena *arena) {
    const size_t width = count == 1 ? 1 : TILE;
    return (struct targets){rows, count, width,
                            ARENA_TAKE(arena, (count + width - 1) / width * width * rows, double)};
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

struct plan {
    struct nearest_lists lists; /* their queries are those with an observation */
    const struct targets *targets;
    ptrdiff_t horizon;
    size_t samples, stride; /* of the correlations of one library */
    uint64_t seed;
};

/* Turns distances into weights, and indices into the rows of their targets. */
VECTORIZED static void weigh(const struct plan *plan, struct neighbor_rows found) {
    const struct embedding *embedding = plan->lists.embedding;
    const size_t neighbors = plan->lists.neighbors;
    for (size_t first = 0, row = 0; first < embedding->queries.count;
         first += LANES, row += neighbors) {
        for (size_t i = embedding->queries.count - first; i < LANES; i++)
            for (size_t k = 0; k < neighbors; k++)
                found.indices[row + k][i] = NO_NEIGHBOR;
        simplex_weigh(found.distances + row, found.indices + row, neighbors);
        for (size_t k = row; k < row + neighbors; k++)
            for (size_t i = 0; i < LANES; i++)
                found.indices[k][i] =
                    embedding->library.ids[found.indices[k][i]] + (uint32_t)plan->horizon;
    }
}

KERNEL void correlate_tile(const struct plan *plan, struct neighbor_rows found, const double *tile,
                           double *rho, size_t width, size_t neighbors) {
    const struct points *queries = &plan->lists.embedding->queries;
    double sum_x[TILE] = {0}, sum_y[TILE] = {0}, products[TILE] = {0};
    double squares_x[TILE] = {0}, squares_y[TILE] = {0};
    size_t count = 0;
    for (size_t query = 0; query < queries->count; query++) {
        const size_t row = query / LANES * neighbors;
        const size_t lane = query % LANES;
        if (isnan(found.distances[row][lane]))
            continue;
        count++;
        double y[TILE] = {0};
        for (size_t k = 0; k < neighbors; k++) {
            const double weight = found.distances[row + k][lane];
            const double *values = tile + found.indices[row + k][lane] * width;
#pragma omp simd
            for (size_t i = 0; i < width; i++)
                y[i] += weight * values[i];
        }
        const double *x = tile + (queries->ids[query] + (size_t)plan->horizon) * width;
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

/* For the tile that starts with target `first`. */
VECTORIZED static void correlate(const struct plan *plan, struct neighbor_rows found, size_t first,
                                 double *rho) {
    const double *tile = plan->targets->values + first * plan->targets->rows;
    if (plan->targets->width == 1)
        WITH_SMALL_CONSTANT(plan->lists.neighbors, correlate_tile, plan, found, tile, rho, 1);
    else
        WITH_SMALL_CONSTANT(plan->lists.neighbors, correlate_tile, plan, found, tile, rho, TILE);
}

static void correlate_all(const struct plan *plan, struct neighbor_rows found, double *rho) {
    const size_t count = plan->targets->count;
    if (count * plan->targets->rows < FEWEST_FOR_THREADS) {
        for (size_t first = 0; first < count; first += TILE)
            correlate(plan, found, first, rho + first);
        return;
    }
#pragma omp parallel for
    for (size_t first = 0; first < count; first += TILE)
        correlate(plan, found, first, rho + first);
}

/* Writes the correlations of `count` libraries, numbered from `first`. */
static enum status map_libraries(const struct plan *plan, size_t size, size_t first, size_t count,
                                 double *rho) {
    const size_t rows = (plan->lists.embedding->queries.count / LANES + 1) * plan->lists.neighbors;
    struct arena arena = {0};
    const struct neighbor_rows found = {arena_take(&arena, rows, sizeof *found.indices),
                                        arena_take(&arena, rows, sizeof *found.distances)};
    const struct libraries libraries =
        libraries_draw(&plan->lists, size, plan->seed, first, count, &arena);
    for (size_t i = 0; i < count && arena.status == STATUS_OK; i++) {
        arena_note(&arena, libraries_find(&libraries, i, found));
        if (arena.status != STATUS_OK)
            break;
        weigh(plan, found);
        correlate_all(plan, found, rho + i * plan->stride);
    }
    return arena_close(&arena);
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

static size_t library_count(const struct plan *plan, size_t size) {
    const size_t points = plan->lists.embedding->library.count;
    return size == 0 || points == 0 ? 0 : size < points ? plan->samples : 1;
}

/* Threads take a few libraries at a time, and meet only at the end. */
static enum status map_sizes(const struct plan *plan, const size_t *sizes, size_t count,
                             struct correlation *results) {
    const size_t points = plan->lists.embedding->library.count;
    size_t total = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        total += library_count(plan, sizes[i]);
        most = library_count(plan, sizes[i]) > most ? library_count(plan, sizes[i]) : most;
    }
    const size_t share = total / (2 * (size_t)omp_get_max_threads()) + 1;
    const size_t parts = most / (share < LIBRARIES_AT_ONCE ? share : LIBRARIES_AT_ONCE) + 1;
    struct arena arena = {0};
    double *rho = ARENA_TAKE(&arena, (count * most + 1) * plan->stride, double);
    if (!rho)
        return arena_close(&arena);
    bool failed = false;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(| : failed) if (total > 1)
    for (size_t i = 0; i < count; i++)
        for (size_t part = 0; part < parts; part++) {
            const size_t first = library_count(plan, sizes[i]) * part / parts;
            const size_t end = library_count(plan, sizes[i]) * (part + 1) / parts;
            if (end > first)
                failed |=
                    map_libraries(plan, sizes[i] < points ? sizes[i] : points, first, end - first,
                                  rho + (i * most + first) * plan->stride) != STATUS_OK;
        }
    for (size_t i = 0; i < count; i++)
        for (size_t target = 0; target < plan->targets->count; target++)
            *results++ = summarize(rho + i * most * plan->stride + target,
                                   library_count(plan, sizes[i]), plan->stride);
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    return arena_close(&arena);
}

static struct points observed_queries(const struct embedding *embedding, struct arena *arena) {
    uint32_t *picks = ARENA_TAKE(arena, embedding->queries.count, uint32_t);
    size_t count = 0;
    for (size_t i = 0; i < embedding->queries.count && picks; i++)
        if (!isnan(embedding->observed[i]))
            picks[count++] = (uint32_t)i;
    return points_pick(&embedding->queries, picks, count, arena);
}

enum status cross_map(const struct problem *problem, const struct targets *targets,
                      const size_t *sizes, size_t size_count, size_t samples, uint64_t seed,
                      struct correlation *results) {
    struct arena arena = {0};
    struct embedding embedding = embed(problem, &arena);
    embedding.queries = observed_queries(&embedding, &arena);
    const struct plan plan = {nearest_lists_create(&embedding, simplex_neighbors(problem),
                                                   problem->exclusion, sizes, size_count, samples,
                                                   &arena),
                              targets,
                              problem->horizon,
                              samples,
                              targets->count + TILE,
                              seed};
    const size_t at_once = MOST_RHOS / (samples * plan.stride) + 1;
    for (size_t i = 0; i < size_count && arena.status == STATUS_OK; i += at_once)
        arena_note(&arena,
                   map_sizes(&plan, sizes + i, size_count - i < at_once ? size_count - i : at_once,
                             results + i * targets->count));
    return arena_close(&arena);
}
