/* The rows of the sync-contagion model's three tables, each after its keys. */
#pragma once

#include "sync/contagion.h"
#include "table/output.h"

/* The time, S I R, and the coherence and angle of all, the infected and the rest. */
void put_crowd_state(struct output *output, const char *keys, size_t time,
                     const struct contagion *model);

/* A row per bin: the time, the bin's middle angle, and its share of the agents. */
void put_crowd_angles(struct output *output, const char *keys, size_t time,
                      const struct contagion *model, size_t bins);

/* The summary of a finished run, ending in its class. */
void put_crowd_outcome(struct output *output, const char *keys, const struct contagion *model);
