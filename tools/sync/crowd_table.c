#include "crowd_table.h"

#include <stdlib.h>

static const char *const names[] = {"coupling", "noise", "transmission", "recovery", "seeding"};
static const char *const classes[] = {"infectionless", "temporary", "full", "partial", "none"};

static void put_state(struct output *output, const char *keys, size_t time,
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

static void put_angles(struct output *output, const char *keys, size_t time,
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

static void put_outcome(struct output *output, const char *keys, const struct contagion *model) {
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

static bool is_shown(const struct crowd_plan *plan, size_t parameter) {
    return plan->summary || plan->sweeps[parameter].count > 1;
}

/* The parameters of a run, with the last changing fastest. Their cells go to `keys`. */
static struct contagion_parameters settle(const struct crowd_plan *plan, size_t run,
                                          struct output *keys) {
    double values[CROWD_SWEEPS];
    for (size_t i = CROWD_SWEEPS, rest = run / plan->runs; i-- > 0; rest /= plan->sweeps[i].count)
        values[i] = plan->sweeps[i].values[rest % plan->sweeps[i].count];
    for (size_t i = 0; i < CROWD_SWEEPS; i++)
        if (is_shown(plan, i))
            put_real(keys, values[i]);
    return (struct contagion_parameters){
        .motion = {values[CROWD_COUPLING], values[CROWD_NOISE], plan->pinned},
        .transmission = values[CROWD_TRANSMISSION],
        .recovery = values[CROWD_RECOVERY],
        .seeding = values[CROWD_SEEDING],
        .burn_in = plan->burn_in};
}

size_t crowd_plan_runs(const struct crowd_plan *plan) {
    double runs = (double)plan->runs;
    for (size_t i = 0; i < CROWD_SWEEPS; i++)
        runs *= (double)plan->sweeps[i].count;
    if (runs > 1e9)
        cli_misuse("that would be %.3g runs, and the limit is 1e9", runs);
    return (size_t)runs;
}

void put_crowd_header(const struct crowd_plan *plan) {
    put_names(output_standard(), plan->summary ? "run,agents" : "run");
    for (size_t i = 0; i < CROWD_SWEEPS; i++)
        if (is_shown(plan, i))
            put_text(output_standard(), names[i]);
    if (plan->summary)
        put_header("critical_coupling,acceptance,peak_infected,peak_cosine,final_angle,"
                   "final_coherence,class");
    else if (plan->emit == CROWD_EMIT_ANGLES)
        put_header("time,angle,share");
    else
        put_header("time,S,I,R,coherence,angle,coherence_infected,angle_infected,coherence_rest,"
                   "angle_rest");
}

void put_crowd_run(struct output *output, const struct crowd_plan *plan, const char *graph_keys,
                   const struct graph *graph, size_t agents, size_t run, struct random random) {
    struct output cells = {0};
    put_cells(&cells, graph_keys);
    put_count(&cells, run + 1);
    if (plan->summary)
        put_count(&cells, agents);
    const struct contagion_parameters parameters = settle(plan, run, &cells);
    char *keys = output_take_cells(&cells);

    struct contagion model;
    cli_check(contagion_start(&model, &parameters, agents, graph, random));
    for (size_t time = 0; time <= plan->steps; time++) {
        if (time > 0)
            contagion_step(&model);
        if (plan->summary || (time % plan->every != 0 && time != plan->steps))
            continue;
        if (plan->emit == CROWD_EMIT_ANGLES)
            put_angles(output, keys, time, &model, plan->bins);
        else
            put_state(output, keys, time, &model);
    }
    if (plan->summary)
        put_outcome(output, keys, &model);
    contagion_free(&model);
    free(keys);
}
