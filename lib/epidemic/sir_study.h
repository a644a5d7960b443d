/* One outbreak's fit from start to end: what to make of absent rows, and by which optimiser. */
#pragma once

#include "epidemic/sir_refine.h"

struct sir_method {
    enum optimizer optimizer;
    struct descent descent;
    double start_beta, start_gamma; /* NAN: a guess */
    bool filters;                   /* whether sir_refine follows the optimiser */
    bool traces, bands;
};

/* After absent rows, new cases may be those of one step or of the whole gap. The fit tells. */
enum sir_gaps { SIR_NO_GAPS, SIR_GAPS_NARROW, SIR_GAPS_WIDE, SIR_GAP_KINDS };

/* It points to itself, so it must not be moved. */
struct sir_study {
    struct sir_data data;
    struct sir_problem problem;
    struct sir_fit fit;
    struct trace trace;                    /* if the method asks for it */
    struct sir_band (*bands)[SIR_COLUMNS]; /* likewise, per row; least squares gives only means */
    enum sir_gaps gaps;
    struct sir_row *narrowed;
};

/* The data's rows must outlive the study. The caller frees it, whatever the status. */
enum status sir_study(const struct sir_data *data, const struct sir_method *method,
                      struct sir_study *study);
void sir_study_free(struct sir_study *study);

/* Beta, gamma and the loss on a square grid that holds the trace with a margin. The other unknowns
 * stay at their best values. */
enum { SIR_SURFACE_SIDE = 61, SIR_SURFACE_POINTS = SIR_SURFACE_SIDE * SIR_SURFACE_SIDE };
void sir_study_surface(const struct sir_study *study, double grid[SIR_SURFACE_POINTS][3]);
