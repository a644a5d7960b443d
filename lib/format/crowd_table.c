#include "format/crowd_table.h"

#include <math.h>
#include <stdlib.h>

static const char *const classes[] = {"infectionless", "temporary", "full", "partial", "none"};

void put_crowd_state(struct output *output, const char *keys, size_t time,
                     const struct contagion *model) {
    const struct contagion_state state = contagion_observe(model);
    const double values[] = {
        state.susceptible,       state.infected,          state.removed,
        state.of_all.coherence,  state.of_all.angle,      state.of_infected.coherence,
        state.of_infected.angle, state.of_rest.coherence, state.of_rest.angle};
    put_cells(output, keys);
    put_count(output, time);
    put_reals(output, values, sizeof values / sizeof *values);
    end_row(output);
}

void put_crowd_angles(struct output *output, const char *keys, size_t time,
                      const struct contagion *model, size_t bins) {
    uint32_t *counts = cli_allocate(bins, sizeof *counts);
    contagion_histogram(model, bins, counts);
    for (size_t bin = 0; bin < bins; bin++) {
        put_cells(output, keys);
        put_count(output, time);
        put_real(output, M_PI * ((double)(2 * bin + 1) / (double)bins - 1));
        put_real(output, counts[bin] / (double)model->crowd.agents);
        end_row(output);
    }
    free(counts);
}

void put_crowd_outcome(struct output *output, const char *keys, const struct contagion *model) {
    const struct alignment last = contagion_observe(model).of_all;
    put_cells(output, keys);
    put_real(output, contagion_critical_coupling(model->parameters.motion.noise));
    put_real(output, model->acceptance);
    put_real(output, model->peak_infected);
    put_real(output, model->peak_cosine);
    put_real(output, fabs(last.angle) / M_PI);
    put_real(output, last.coherence);
    put_text(output, classes[contagion_classify(model)]);
    end_row(output);
}
