#include "forecast/pooled.h"

#include "num/ridge.h"
#include "num/simd.h"

#include <stdlib.h>
#include <string.h>

/* A region's first weeks are not learnt from: its features still remember their start. */
enum { UNUSED_WEEKS = 2 };

/* Regions go through time in bands, which stay in a core's cache and meet only for a fit. */
enum { SMALLEST_BAND = 32 * RESERVOIR_LANES };

struct pooled_settings pooled_defaults(void) {
    return (struct pooled_settings){.design = {.nodes = 100,
                                               .degree = 3,
                                               .radius = 0.7,
                                               .input_scale = 1,
                                               .leak = 1,
                                               .seed = 1,
                                               .scale = NAN},
                                    .ridge = 10,
                                    .damping = 0.7};
}

/* One of the two models, on its way through time. */
struct member {
    const struct pool *pool;
    size_t features;
    struct reservoir reservoir;
    struct reservoir_run *runs; /* per RESERVOIR_LANES regions; NULL in the linear model */
    double *lags;               /* per region, in the linear model */
    size_t band_size, bands;
    struct ridge **ridges; /* per band, and one more for their sum */
    double *readouts;      /* a ring of the latest ticks' fits, each a row per week */
    size_t *done;          /* per region, the origins that it has passed */
    double *growth;        /* per origin, what each week adds */
};

static size_t run_count(const struct pool *pool) {
    return (pool->count + RESERVOIR_LANES - 1) / RESERVOIR_LANES;
}

static size_t ring_size(const struct pool *pool) {
    return POOLED_WEEKS * pool->week + 1;
}

static double *readouts_at(const struct member *member, size_t tick) {
    return member->readouts + tick % ring_size(member->pool) * POOLED_WEEKS * member->features;
}

static enum status member_create(const struct pool *pool, const struct pooled_settings *settings,
                                 bool linear, struct member *member) {
    struct reservoir_design design = settings->design;
    design.inputs = pool->inputs;
    const size_t features = linear ? pool->inputs * (pool->week == 1 ? 4 : 14) : design.nodes;
    const size_t band_size = (features / SMALLEST_BAND + 1) * SMALLEST_BAND;
    const size_t bands = (pool->count - 1) / band_size + 1;
    *member = (struct member){
        .pool = pool,
        .features = features,
        .runs = linear ? NULL : calloc(run_count(pool), sizeof *member->runs),
        .lags = linear ? calloc(pool->count * features, sizeof(double)) : NULL,
        .band_size = band_size,
        .bands = bands,
        .ridges = calloc(bands + 1, sizeof(struct ridge *)),
        .readouts = calloc(ring_size(pool) * POOLED_WEEKS * features, sizeof(double)),
        .done = calloc(pool->count, sizeof(size_t)),
        .growth = calloc(pool_first_origin(pool, pool->count) * POOLED_WEEKS + 1, sizeof(double))};
    if (!(member->runs || member->lags) || !member->ridges || !member->readouts || !member->done ||
        !member->growth)
        return STATUS_NO_MEMORY;
    for (size_t band = 0; band <= bands; band++)
        if (!(member->ridges[band] = ridge_create(features, POOLED_WEEKS, SIZE_MAX)))
            return STATUS_NO_MEMORY;
    enum status status = linear ? STATUS_OK : reservoir_create(&design, &member->reservoir);
    for (size_t i = 0; member->runs && i < run_count(pool) && status == STATUS_OK; i++)
        status = reservoir_run_create(&member->reservoir, RESERVOIR_LANES, &member->runs[i]);
    return status;
}

static void member_free(struct member *member) {
    for (size_t i = 0; member->runs && i < run_count(member->pool); i++)
        reservoir_run_free(&member->runs[i]);
    reservoir_free(&member->reservoir);
    for (size_t band = 0; member->ridges && band <= member->bands; band++)
        ridge_free(member->ridges[band]);
    free(member->ridges);
    free(member->runs);
    free(member->lags);
    free(member->readouts);
    free(member->done);
    free(member->growth);
}

/* Feeds one tick to the regions first .. end - 1, which share a run. */
static void advance(struct member *member, size_t first, size_t end, size_t tick) {
    const struct pool *pool = member->pool;
    double inputs[RESERVOIR_LANES][POOL_INPUTS] = {{0}};
    for (size_t index = first; index < end; index++)
        pool_inputs(pool, index, tick, inputs[index - first]);
    if (member->runs) {
        struct reservoir_run *run = &member->runs[first / RESERVOIR_LANES];
        for (size_t k = 0; k < pool->inputs; k++)
            for (size_t lane = 0; lane < RESERVOIR_LANES; lane++)
                run->input[k * RESERVOIR_LANES + lane] = inputs[lane][k];
        reservoir_step(run);
        return;
    }
    simd_tanh((double *)inputs, (size_t)RESERVOIR_LANES * POOL_INPUTS);
    for (size_t index = first; index < end; index++) {
        double *lags = member->lags + index * member->features;
        memmove(lags + pool->inputs, lags, (member->features - pool->inputs) * sizeof *lags);
        memcpy(lags, inputs[index - first], pool->inputs * sizeof *lags);
    }
}

/* A sample enters the sums at its own tick, with targets from up to four weeks later. The fit of
 * week h is therefore used only h weeks afterwards, and one Gram matrix serves every week. */
static void learn_and_predict(struct member *member, struct ridge *ridge, size_t index,
                              size_t tick) {
    const struct pool *pool = member->pool;
    const struct pooled_region *region = &pool->regions[index];
    if (tick < region->start || tick - region->start >= region->length)
        return;
    const size_t row = tick - region->start;
    const size_t stride = member->runs ? RESERVOIR_LANES : 1;
    const double *features =
        member->runs ? member->runs[index / RESERVOIR_LANES].state + index % RESERVOIR_LANES
                     : member->lags + index * member->features;
    if (row >= UNUSED_WEEKS * pool->week) {
        double targets[POOLED_WEEKS];
        pool_targets(pool, index, row, targets);
        ridge_add(ridge, features, stride, targets, pool_signals(pool, index)[row].weight);
    }
    if (member->done[index] == region->origin_count || region->origins[member->done[index]] != row)
        return;
    double *growth =
        member->growth + (pool_first_origin(pool, index) + member->done[index]++) * POOLED_WEEKS;
    for (size_t k = 0; k < POOLED_WEEKS && (k + 1) * pool->week <= tick; k++)
        growth[k] = reservoir_read_out(readouts_at(member, tick - (k + 1) * pool->week) +
                                           k * member->features,
                                       features, member->features, stride);
}

static bool fit_is_wanted(const struct pool *pool, size_t tick) {
    bool wanted = false;
    for (size_t later = tick + pool->week, k = 0; k < POOLED_WEEKS && later < pool->ticks;
         k++, later += pool->week)
        wanted = wanted || pool->wanted[later];
    return wanted;
}

static void run_band(struct member *member, size_t band, size_t from, size_t until) {
    const size_t count = member->pool->count;
    const size_t last = band + 1 < member->bands ? (band + 1) * member->band_size : count;
    for (size_t tick = from; tick <= until; tick++) {
        for (size_t first = band * member->band_size; first < last; first += RESERVOIR_LANES) {
            const size_t end = first + RESERVOIR_LANES < last ? first + RESERVOIR_LANES : last;
            advance(member, first, end, tick);
            for (size_t index = first; index < end; index++)
                learn_and_predict(member, member->ridges[band], index, tick);
        }
        ridge_settle(member->ridges[band]);
    }
}

static enum status fit(const struct member *member, double penalty, size_t tick) {
    struct ridge *sum = member->ridges[member->bands];
    ridge_reset(sum);
    for (size_t band = 0; band < member->bands; band++)
        ridge_merge(sum, member->ridges[band]);
    return ridge_settle(sum) > 0 ? ridge_solve(sum, penalty, readouts_at(member, tick)) : STATUS_OK;
}

static enum status member_run(struct member *member, double penalty) {
    enum status status = STATUS_OK;
    for (size_t from = 0, tick = 0; tick < member->pool->ticks && status == STATUS_OK; tick++) {
        const bool wanted = fit_is_wanted(member->pool, tick);
        if (!wanted && tick + 1 < member->pool->ticks)
            continue;
#pragma omp parallel for schedule(dynamic) if (member->bands > 1)
        for (size_t band = 0; band < member->bands; band++)
            run_band(member, band, from, tick);
        from = tick + 1;
        status = wanted ? fit(member, penalty, tick) : STATUS_OK;
    }
    return status;
}

static void write_totals(const struct pool *pool, const struct member *members, size_t count,
                         double damping) {
#pragma omp parallel for schedule(static)
    for (size_t index = 0; index < pool->count; index++) {
        const struct pooled_region *region = &pool->regions[index];
        for (size_t i = 0; i < region->origin_count; i++) {
            double level = pool_signals(pool, index)[region->origins[i]].level;
            double factor = 1 / (double)count;
            for (size_t k = 0; k < POOLED_WEEKS; k++) {
                for (size_t m = 0; m < count; m++)
                    level +=
                        factor *
                        members[m].growth[(pool_first_origin(pool, index) + i) * POOLED_WEEKS + k];
                factor *= damping;
                /* exp(log(7)) - 7 is not quite 0. */
                const double total = exp(level) - POOL_OFFSET;
                region->totals[i * POOLED_WEEKS + k] = total < 1e-9 ? 0 : total;
            }
        }
    }
}

static enum status run_members(const struct pool *pool, const struct pooled_settings *settings) {
    const enum pooled_model model = settings->model;
    const size_t count = model == POOLED_BOTH ? 2 : 1;
    struct member members[2];
    enum status statuses[2] = {STATUS_OK, STATUS_OK};
    for (size_t m = 0; m < count; m++)
        statuses[m] = member_create(pool, settings, model == POOLED_LINEAR || m == 1, &members[m]);
#pragma omp parallel for schedule(static) if (members->bands == 1)
    for (size_t m = 0; m < count; m++)
        if (statuses[m] == STATUS_OK)
            statuses[m] = member_run(&members[m], settings->ridge);
    const enum status status = statuses[0] != STATUS_OK ? statuses[0] : statuses[1];
    if (status == STATUS_OK)
        write_totals(pool, members, count, settings->damping);
    for (size_t m = 0; m < count; m++)
        member_free(&members[m]);
    return status;
}

enum status pooled_forecast(const struct pooled_settings *settings, size_t week,
                            const struct pooled_region *regions, size_t count) {
    if (count == 0)
        return STATUS_OK;
    struct pool pool;
    enum status status = pool_create(week, regions, count, &pool);
    if (status == STATUS_OK)
        status = run_members(&pool, settings);
    pool_free(&pool);
    return status;
}
