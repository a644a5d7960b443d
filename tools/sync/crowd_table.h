/* The sweeps of the sync-contagion model, and its three tables. */
#pragma once

#include "cli/options.h"
#include "sync/contagion.h"
#include "table/output.h"

enum {
    CROWD_COUPLING,
    CROWD_NOISE,
    CROWD_TRANSMISSION,
    CROWD_RECOVERY,
    CROWD_SEEDING,
    CROWD_SWEEPS
};

enum crowd_emit { CROWD_EMIT_SERIES, CROWD_EMIT_ANGLES };

struct crowd_plan {
    struct sweep sweeps[CROWD_SWEEPS];
    size_t runs; /* of each combination */
    size_t steps, burn_in, bins, every;
    enum crowd_emit emit;
    bool pinned, summary;
};

/* The runs of all combinations. Too many are bad usage. */
size_t crowd_plan_runs(const struct crowd_plan *plan);

/* The columns after any keys of a graph. */
void put_crowd_header(const struct crowd_plan *plan);

/* Simulates one of those runs, from 0, and writes its rows as it goes. `graph` may be NULL. */
void put_crowd_run(struct output *output, const struct crowd_plan *plan, const char *graph_keys,
                   const struct graph *graph, size_t agents, size_t run, struct random random);
