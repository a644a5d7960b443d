#include "graph/bond.h"

#include "graph/timeline.h"
#include "num/large.h"

#include <math.h>
#include <stdlib.h>

enum { WORTH_THREADS = 200000 };

size_t bond_usual_runs(size_t edges) {
    return (size_t)fmax(BOND_FEWEST_RUNS, fmin(1000, 2e7 / (double)(edges + 1)));
}

/* Adds one sweep to `changes`, which hold differences from one edge count to the next, so that only
 * merges touch them. `edges` come from interleave. */
static void sweep_once(const struct edges *edges, struct random random, uint32_t *order,
                       struct percolation *percolation, struct bond_sums *changes) {
    for (size_t i = 0; i < edges->count; i++)
        order[i] = (uint32_t)(2 * i);
    random_shuffle(&random, order, edges->count);
    percolation_reset(percolation);
    struct bond_sums before = {0};
    for (size_t added = 0;; added++) {
        if (percolation->squares != before.squares || percolation->giant != before.giant) {
            const struct bond_sums now = {percolation->giant, percolation->second,
                                          percolation->squares,
                                          (uint64_t)percolation->giant * percolation->giant};
            changes[added].giant += now.giant - before.giant;
            changes[added].second += now.second - before.second;
            changes[added].squares += now.squares - before.squares;
            changes[added].giant_squares += now.giant_squares - before.giant_squares;
            before = now;
        }
        if (added == edges->count || percolation->second == 0)
            return;
        percolation_add(percolation, edges, order, added, edges->count);
    }
}

/* Edge i moves to index 2 i of one array, so that both its ends come with one cache miss. The
 * caller frees `source`, which is NULL if memory is short. */
static struct edges interleave(const struct edges *edges) {
    uint32_t *ends = large_calloc(2 * edges->count + 1, sizeof *ends);
    for (size_t i = 0; i < edges->count && ends; i++) {
        ends[2 * i] = edges->source[i];
        ends[2 * i + 1] = edges->target[i];
    }
    return (struct edges){edges->nodes, edges->count, ends, ends ? ends + 1 : NULL};
}

static void add_sums(struct bond_sums *sums, const struct bond_sums *more) {
    sums->giant += more->giant;
    sums->second += more->second;
    sums->squares += more->squares;
    sums->giant_squares += more->giant_squares;
}

enum status bond_sweep(const struct edges *edges, size_t runs, uint64_t seed,
                       struct bond_sweeps *sweeps) {
    const size_t count = edges->count;
    *sweeps = (struct bond_sweeps){.nodes = edges->nodes, .edges = count, .runs = runs};
    const struct edges paired = interleave(edges);
    bool ready = true;
#pragma omp parallel if (runs > 1 && runs * count > WORTH_THREADS) reduction(&& : ready)
    {
        struct percolation percolation;
        uint32_t *order = large_calloc(count, sizeof *order);
        struct bond_sums *changes = large_calloc(count + 1, sizeof *changes);
        ready = percolation_create(edges->nodes, &percolation) == STATUS_OK && order && changes &&
                paired.source;
#pragma omp for schedule(dynamic) nowait
        for (size_t run = 0; run < runs; run++)
            if (ready)
                sweep_once(&paired, random_stream(seed, "bond sweep", "", run), order, &percolation,
                           changes);
#pragma omp critical(bond_sweep)
        if (ready && !sweeps->sums) {
            sweeps->sums = changes;
            changes = NULL;
        } else if (ready) {
            for (size_t i = 0; i <= count; i++)
                add_sums(&sweeps->sums[i], &changes[i]);
        }
        percolation_free(&percolation);
        free(changes);
        free(order);
    }
    for (size_t i = 1; i <= count && ready; i++)
        add_sums(&sweeps->sums[i], &sweeps->sums[i - 1]);
    free(paired.source);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

void bond_sweeps_free(struct bond_sweeps *sweeps) {
    free(sweeps->sums);
}

static double mean_giant(const struct bond_sweeps *sweeps, size_t count) {
    return (double)sweeps->sums[count].giant / (double)sweeps->runs;
}

static double giant_variance(const struct bond_sweeps *sweeps, size_t count) {
    const struct bond_sums *sums = &sweeps->sums[count];
    const __uint128_t scaled =
        (__uint128_t)sweeps->runs * sums->giant_squares - (__uint128_t)sums->giant * sums->giant;
    return (double)scaled / (double)sweeps->runs / (double)sweeps->runs;
}

struct bond_threshold bond_sweeps_threshold(const struct bond_sweeps *sweeps) {
    const size_t all = sweeps->edges;
    const double settled = PERCOLATION_SETTLED_SHARE * mean_giant(sweeps, all);
    size_t peak = 0;
    double highest = 0;
    bool over = false;
    for (size_t count = 1; count <= all && !over; count++) {
        const double ratio = giant_variance(sweeps, count) / mean_giant(sweeps, count);
        peak = ratio > highest ? count : peak;
        highest = fmax(highest, ratio);
        over = ratio < BOND_PEAK_FALL * highest && mean_giant(sweeps, count) >= settled;
    }
    if (!over || highest < BOND_LEAST_PEAK)
        return (struct bond_threshold){NAN, NAN};
    const double deviation = sqrt(giant_variance(sweeps, peak));
    size_t near = 0;
    for (size_t count = 0; count <= all; count++)
        near += fabs(mean_giant(sweeps, count) - mean_giant(sweeps, peak)) <= deviation;
    return (struct bond_threshold){(double)peak / (double)all, (double)near / 2 / (double)all};
}

enum status bond_find_threshold(const struct graph *graph, size_t runs, uint64_t seed,
                                struct bond_threshold *threshold) {
    *threshold = (struct bond_threshold){NAN, NAN};
    uint32_t *place = large_calloc(graph->nodes, sizeof *place);
    struct edges edges = {0};
    struct bond_sweeps sweeps = {0};
    enum status status = place ? graph_edges(graph, &edges) : STATUS_NO_MEMORY;
    if (status == STATUS_OK)
        status = percolation_main_component(graph, place, &edges.nodes);
    if (status == STATUS_OK && edges.nodes > 0) {
        const size_t count = edges.count;
        edges.count = 0;
        for (size_t i = 0; i < count; i++)
            if (place[edges.source[i]] != NO_NODE)
                edges_add(&edges, place[edges.source[i]], place[edges.target[i]]);
        status = bond_sweep(&edges, runs, seed, &sweeps);
        if (status == STATUS_OK)
            *threshold = bond_sweeps_threshold(&sweeps);
    }
    bond_sweeps_free(&sweeps);
    edges_free(&edges);
    free(place);
    return status;
}

/* The weights follow outward from the most probable count, until they no longer matter. */
struct cluster_sizes bond_sizes_at(const struct bond_sweeps *sweeps, double phi) {
    const double all = (double)sweeps->edges;
    const ptrdiff_t mode = (ptrdiff_t)fmin(all, phi * (all + 1));
    double sums[3] = {0};
    double total = 0;
    for (ptrdiff_t direction = -1; direction <= 1; direction += 2) {
        double weight = 1;
        for (ptrdiff_t n = mode; weight > 1e-17; n += direction) {
            const double share = n == mode ? weight / 2 : weight;
            sums[0] += share * (double)sweeps->sums[n].giant;
            sums[1] += share * (double)sweeps->sums[n].second;
            sums[2] += share * (double)sweeps->sums[n].squares;
            total += share * (double)sweeps->runs;
            weight *= direction > 0 ? (all - (double)n) * phi / (((double)n + 1) * (1 - phi))
                                    : (double)n * (1 - phi) / ((all - (double)n + 1) * phi);
        }
    }
    return percolation_sizes(sweeps->nodes, sums[0] / total, sums[1] / total, sums[2] / total);
}

/* The edges are shuffled, so that no node wins a tie between equal clusters by its place in the
 * file. */
static void realise(const struct edges *edges, double phi, struct random random, uint32_t *order,
                    struct percolation *percolation) {
    size_t count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        order[count] = (uint32_t)i;
        count += random_uniform(&random) < phi;
    }
    random_shuffle(&random, order, count);
    percolation_reset(percolation);
    for (size_t i = 0; i < count; i++)
        percolation_add(percolation, edges, order, i, count);
}

enum status bond_states(const struct edges *edges, const double *phis, size_t steps, uint64_t seed,
                        const uint32_t *watched, size_t watched_count, uint8_t *states) {
    bool ready = true;
#pragma omp parallel if (steps * edges->count > WORTH_THREADS) reduction(&& : ready)
    {
        struct percolation percolation;
        uint32_t *order = large_calloc(edges->count + 1, sizeof *order);
        ready = percolation_create(edges->nodes, &percolation) == STATUS_OK && order;
#pragma omp for schedule(dynamic)
        for (size_t step = 0; step < steps; step++)
            if (ready) {
                realise(edges, phis[step], random_stream(seed, "bond state", "", step), order,
                        &percolation);
                percolation_states(&percolation, watched, watched_count,
                                   states + step * watched_count);
            }
        percolation_free(&percolation);
        free(order);
    }
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

/* That is a timeline on which each edge appears at a random phi. */
enum status bond_nested_states(const struct edges *edges, const double *phis, size_t steps,
                               struct random *random, const uint32_t *watched, size_t watched_count,
                               uint8_t *states) {
    double *times = large_calloc(edges->count, sizeof *times);
    if (!times)
        return STATUS_NO_MEMORY;
    for (size_t edge = 0; edge < edges->count; edge++)
        times[edge] = 1 - random_uniform(random);
    struct timeline timeline;
    enum status status = timeline_create(edges, times, &timeline);
    if (status == STATUS_OK)
        status = timeline_follow(&timeline, phis, steps, NULL, watched, watched_count, states);
    timeline_free(&timeline);
    free(times);
    return status;
}
