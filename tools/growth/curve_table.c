#include "curve_table.h"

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
