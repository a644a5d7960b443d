/* The rows of an outbreak on a network, each after its keys. */
#pragma once

#include "epidemic/surveillance.h"
#include "table/output.h"

enum { MOST_REPORTS = 100000000 };

/* time S I R new rate gamma at regular times, up to `until` or, if that is NaN, to the end. */
void put_outbreak_reports(struct output *output, double every, double until, const char *keys,
                          uint32_t nodes, const struct outbreak *outbreak,
                          const struct disease *disease);

/* One row: the nodes, final size, peak and its time, duration, rates and R0. */
void put_outbreak_summary(struct output *output, const char *keys, uint32_t nodes, double branching,
                          const struct outbreak *outbreak, const struct disease *disease);
