#include "curve_table.h"

#include <stdlib.h>

#define GIANTS "gscc,gin,gout,gbt"
#define DAMAGED_GIANTS "gscc_damaged,gin_damaged,gout_damaged,gbt_damaged"

void checkpoints_add(struct checkpoints *checkpoints, size_t end) {
    if (checkpoints->count > 0 && checkpoints->ends[checkpoints->count - 1] >= end)
        return;
    if (checkpoints->count == MOST_CHECKPOINTS)
        cli_misuse("--every: more checkpoints than the limit of %d", MOST_CHECKPOINTS);
    checkpoints->ends = cli_reserve(checkpoints->ends, &checkpoints->capacity,
                                    checkpoints->count + 1, sizeof *checkpoints->ends);
    checkpoints->ends[checkpoints->count++] = end;
}

void checkpoints_extend(struct checkpoints *checkpoints, uint32_t nodes, double every, size_t end) {
    const double spacing = fmax(1, every * nodes);
    const size_t last = checkpoints->count ? checkpoints->ends[checkpoints->count - 1] : 0;
    for (size_t k = (size_t)((double)last / spacing) + 1; (double)k * spacing < (double)end; k++)
        checkpoints_add(checkpoints, (size_t)round((double)k * spacing));
    if (end > 0)
        checkpoints_add(checkpoints, end);
}

struct measures curves_measure(const struct history *history, const struct checkpoints *checkpoints,
                               enum detail detail) {
    struct measures measures;
    cli_check(measures_trace(history, checkpoints->ends, checkpoints->count, detail, &measures));
    return measures;
}

void put_curve_header(bool damage, bool motifs) {
    struct output *output = output_standard();
    put_names(output, damage ? GIANTS "," DAMAGED_GIANTS ",yield,assortativity,degree_sensitivity"
                             : GIANTS ",assortativity");
    if (motifs)
        put_text(output, "motifs");
    end_row(output);
}

void put_curve_row(struct output *output, double nodes, const struct measures *measures, size_t k) {
    const struct correlations *correlations = &measures->correlations[k];
    const struct giants *damaged = measures->damaged;
    for (size_t giant = 0; giant < GIANT_COUNT; giant++)
        put_real(output, measures->giants[k].sizes[giant] / nodes);
    for (size_t giant = 0; giant < GIANT_COUNT && damaged; giant++)
        put_real(output, damaged[k].sizes[giant] / nodes);
    if (damaged)
        put_real(output, ((double)correlations->active - damaged[k].sizes[GIANT_OUT]) / nodes);
    put_real(output, correlations->assortativity);
    if (damaged)
        put_real(output, correlations->degree_sensitivity);
    if (measures->motifs)
        put_real(output, measures->motifs[k]);
    end_row(output);
}

void put_grown_curves(struct output *output, const char *keys, const struct history *history,
                      const struct checkpoints *checkpoints, bool motifs) {
    const double nodes = history->edges.nodes;
    struct measures measures =
        curves_measure(history, checkpoints, motifs ? DETAIL_MOTIFS : DETAIL_CORRELATIONS);
    for (size_t k = 0; k < checkpoints->count; k++) {
        put_cells(output, keys);
        put_real(output, (double)checkpoints->ends[k] / nodes);
        put_curve_row(output, nodes, &measures, k);
    }
    measures_free(&measures);
}

void put_transition_header(void) {
    put_header(GIANTS "," DAMAGED_GIANTS);
}

void put_transition_row(struct output *output, const char *keys, const struct history *history,
                        const struct checkpoints *checkpoints, double threshold) {
    const double nodes = history->edges.nodes;
    struct measures measures = curves_measure(history, checkpoints, DETAIL_GIANTS);
    put_cells(output, keys);
    for (size_t damaged = 0; damaged < 2; damaged++) {
        const struct giants *giants = damaged ? measures.damaged : measures.giants;
        for (size_t giant = 0; giant < GIANT_COUNT; giant++) {
            size_t k = 0;
            while (k < checkpoints->count && giants[k].sizes[giant] / nodes <= threshold)
                k++;
            put_real(output, k < checkpoints->count ? (double)checkpoints->ends[k] / nodes : NAN);
        }
    }
    end_row(output);
    measures_free(&measures);
}
