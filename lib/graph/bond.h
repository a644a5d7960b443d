/* Bond percolation: each edge is present with probability phi. Edges must be distinct. */
#pragma once

#include "graph/percolation.h"
#include "num/random.h"

/* Sums over sweeps, for each number of edges from 0 to all. They are integers, so the order in
 * which threads add them does not matter. */
struct bond_sweeps {
    uint32_t nodes;
    size_t edges, runs;
    struct bond_sums {
        uint64_t giant, second, squares; /* as in struct percolation */
        uint64_t giant_squares;
    } * sums;
};

/* Enough sweeps for a steady threshold: 2e7 / edges, but from 10 to 1,000. */
size_t bond_usual_runs(size_t edges);

/* Nodes squared times runs must stay under 2^64. */
enum status bond_sweep(const struct edges *edges, size_t runs, uint64_t seed,
                       struct bond_sweeps *sweeps);
void bond_sweeps_free(struct bond_sweeps *sweeps);

/* Both are shares of the edges, and NaN if nothing percolates. */
struct bond_threshold {
    double phi;
    double spread; /* half the range over which the mean G stays within one deviation of G there */
};

/* The first peak of var(G) / mean(G) over the sweeps, where G is the size of the largest cluster. A
 * peak is over when that has fallen to BOND_PEAK_FALL of it. One under BOND_LEAST_PEAK is none. */
struct bond_threshold bond_sweeps_threshold(const struct bond_sweeps *sweeps);

static const double BOND_PEAK_FALL = 0.8;
static const double BOND_LEAST_PEAK = 0.5;
enum { BOND_FEWEST_RUNS = 10 };

/* The same from sweeps of the graph's main component alone, so that no island moves it. */
enum status bond_find_threshold(const struct graph *graph, size_t runs, uint64_t seed,
                                struct bond_threshold *threshold);

/* The mean sizes at phi: the sums weighted by the binomial law of the number of edges. */
struct cluster_sizes bond_sizes_at(const struct bond_sweeps *sweeps, double phi);

/* For each phi, a row of the watched nodes' states in an independent realisation. */
enum status bond_states(const struct edges *edges, const double *phis, size_t steps, uint64_t seed,
                        const uint32_t *watched, size_t watched_count, uint8_t *states);

/* The same with one realisation for all the rising `phis`. */
enum status bond_nested_states(const struct edges *edges, const double *phis, size_t steps,
                               struct random *random, const uint32_t *watched, size_t watched_count,
                               uint8_t *states);
