#include "growth/measures.h"

#include "growth/motifs.h"

#include <stdlib.h>

enum { WORTH_THREADS = 20000 };

/* The longest first. */
enum part { MOTIFS, GIANTS, CORRELATIONS, DAMAGED, PARTS };

static enum status trace_part(const struct history *history, const size_t *ends, size_t count,
                              enum part part, struct measures *measures) {
    if (part == MOTIFS) {
        measures->motifs = calloc(count + 1, sizeof *measures->motifs);
        return measures->motifs ? motifs_trace(history, ends, count, measures->motifs)
                                : STATUS_NO_MEMORY;
    }
    if (part == CORRELATIONS) {
        measures->correlations = calloc(count + 1, sizeof *measures->correlations);
        return measures->correlations ? degrees_trace(history, ends, count, measures->correlations)
                                      : STATUS_NO_MEMORY;
    }
    struct giants **giants = part == DAMAGED ? &measures->damaged : &measures->giants;
    *giants = calloc(count + 1, sizeof **giants);
    return *giants ? giants_trace(history, part == DAMAGED, ends, count, *giants)
                   : STATUS_NO_MEMORY;
}

enum status measures_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                           enum detail detail, struct measures *measures) {
    const bool wanted[PARTS] = {detail >= DETAIL_MOTIFS, true, detail >= DETAIL_CORRELATIONS,
                                history->damaged != NULL};
    *measures = (struct measures){0};
    bool ready = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ready) if (history->edges.count > WORTH_THREADS)
    for (size_t part = 0; part < PARTS; part++)
        if (wanted[part] && trace_part(history, ends, checkpoints, part, measures) != STATUS_OK)
            ready = false;
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

void measures_free(struct measures *measures) {
    free(measures->giants);
    free(measures->damaged);
    free(measures->correlations);
    free(measures->motifs);
}
