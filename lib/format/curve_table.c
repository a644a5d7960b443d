#include "format/curve_table.h"

#include "growth/motifs.h"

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

static struct measures *measure(const struct history *history,
                                const struct checkpoints *checkpoints, bool correlations) {
    struct measures *measures = cli_allocate(checkpoints->count, sizeof *measures);
    cli_check(
        measures_trace(history, checkpoints->ends, checkpoints->count, correlations, measures));
    return measures;
}

struct curves curves_measure(const struct history *history, const struct checkpoints *checkpoints,
                             bool motifs) {
    struct curves curves = {history, measure(history, checkpoints, true), NULL};
    if (motifs) {
        curves.motifs = cli_allocate(checkpoints->count, sizeof *curves.motifs);
        cli_check(motifs_trace(history, checkpoints->ends, checkpoints->count, curves.motifs));
    }
    return curves;
}

void curves_free(struct curves *curves) {
    free(curves->measures);
    free(curves->motifs);
}

void put_curve_header(bool damage, bool motifs) {
    struct output *output = output_standard();
    put_names(output, damage ? GIANTS "," DAMAGED_GIANTS ",yield,assortativity,degree_sensitivity"
                             : GIANTS ",assortativity");
    if (motifs)
        put_text(output, "motifs");
    end_row(output);
}

void put_curve_row(struct output *output, const struct curves *curves, size_t checkpoint) {
    const struct measures *measures = &curves->measures[checkpoint];
    const double nodes = curves->history->edges.nodes;
    const bool damage = curves->history->damaged;
    for (size_t giant = 0; giant < GIANT_COUNT; giant++)
        put_real(output, measures->giants[giant] / nodes);
    for (size_t giant = 0; giant < GIANT_COUNT && damage; giant++)
        put_real(output, measures->damaged[giant] / nodes);
    if (damage)
        put_real(output, ((double)measures->active - measures->damaged[GIANT_OUT]) / nodes);
    put_real(output, nodes > 0 ? measures->assortativity : NAN);
    if (damage)
        put_real(output, nodes > 0 ? measures->degree_sensitivity : NAN);
    if (curves->motifs)
        put_real(output, curves->motifs[checkpoint]);
    end_row(output);
}

void put_transition_header(void) {
    put_header(GIANTS "," DAMAGED_GIANTS);
}

void put_transition_row(struct output *output, const struct history *history,
                        const struct checkpoints *checkpoints, double threshold) {
    const double nodes = history->edges.nodes;
    struct measures *measures = measure(history, checkpoints, false);
    for (size_t damaged = 0; damaged < 2; damaged++) {
        for (size_t giant = 0; giant < GIANT_COUNT; giant++) {
            size_t k = 0;
            while (k < checkpoints->count &&
                   (damaged ? measures[k].damaged : measures[k].giants)[giant] / nodes <= threshold)
                k++;
            put_real(output, k < checkpoints->count ? (double)checkpoints->ends[k] / nodes : NAN);
        }
    }
    end_row(output);
    free(measures);
}
