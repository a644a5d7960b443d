/* What sir-fit writes: the rates, the curves, the optimiser's path or the loss around it. */
#pragma once

#include "count_table.h"
#include "epidemic/sir_study.h"

enum sir_emit { SIR_EMIT_RATES, SIR_EMIT_CURVE, SIR_EMIT_TRACE, SIR_EMIT_SURFACE };

struct sir_result {
    const struct count_table *counts;
    size_t group;
    struct sir_study study; /* with its trace for SIR_EMIT_TRACE and SIR_EMIT_SURFACE */
};

void put_sir_header(struct output *output, const struct count_table *counts, enum sir_emit emit);
void put_sir_result(struct output *output, const struct sir_result *result, enum sir_emit emit);
