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
        uint64_t giant, second, squares;
    } * sums;
    double threshold; /* the share of the edges at which the mean second cluster peaks */
    double spread;    /* standard deviation of the single sweeps' peaks */
};

/* Enough sweeps for a steady threshold: 2e7 / edges, but from 10 to 1,000. */
size_t bond_usual_runs(size_t edges);

/* Nodes squared times runs must stay under 2^64. */
enum status bond_sweep(const struct edges *edges, size_t runs, uint64_t seed,
                       struct bond_sweeps *sweeps);
void bond_sweeps_free(struct bond_sweeps *sweeps);

/* The mean sizes at phi: the sums weighted by the binomial law of the number of edges. */
struct cluster_sizes bond_sizes_at(const struct bond_sweeps *sweeps, double phi);

/* For each phi, a row of the watched nodes' states in an independent realisation. */
enum status bond_states(const struct edges *edges, const double *phis, size_t steps, uint64_t seed,
                        const uint32_t *watched, size_t watched_count, uint8_t *states);

/* The same with one realisation for all the rising `phis`. */
enum status bond_nested_states(const struct edges *edges, const double *phis, size_t steps,
                               struct random *random, const uint32_t *watched, size_t watched_count,
                               uint8_t *states);
