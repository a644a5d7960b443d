#include "schema/weight_table.h"
#include "sync/contagion.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Simulate a crowd that synchronises while an infection spreads a new direction.\n\n"
        "Agents turn towards each other, with noise, and start out around the angle pi. The "
        "infected point at a target of 0. An exposed agent accepts the infection the more readily "
        "the nearer to the target it points, and is otherwise removed. Lists of parameters are "
        "run in every combination.",
    .output =
        "run, the parameters that vary, time, the shares S I R, and coherence angle, also for "
        "the infected and the rest. --emit angles gives time angle share, a histogram per "
        "step. --summary gives run, the parameters, critical_coupling, acceptance (the mean "
        "at the start), peak_infected, peak_cosine (the largest mean cosine), final_angle "
        "(absolute, over pi), final_coherence and class: infectionless if transmission x "
        "acceptance < recovery, else temporary below the critical coupling, else incoherent (final "
        "coherence under 0.5, or under 2 / sqrt(agents)), else full (final "
        "angle under 1/6), none (over 5/6) or partial.",
    .example = "sync-contagion --agents 1000 --coupling 0.1,0.5 --transmission 0:0.2:0.1 --summary",
    .source = "Alexander (2021), chapter 3.",
};

enum { COUPLING, NOISE, TRANSMISSION, RECOVERY, SEEDING, SWEEPS };
enum table_kind { EMIT_SERIES, EMIT_ANGLES };

struct plan {
    struct sweep sweeps[SWEEPS];
    size_t runs, runs_per_graph; /* of each combination, and of all */
    size_t agents, steps, burn_in, bins, every, seed;
    enum table_kind emit;
    bool pinned, summary;
    struct edge_table *edges; /* these two are NULL for a mixed crowd */
    struct weighted_graph *graphs;
};

static const char *const names[] = {"coupling", "noise", "transmission", "recovery", "seeding"};
static const char *const classes[] = {"infectionless", "temporary", "incoherent",
                                      "full",          "partial",   "none"};

static void put_state(struct output *output, const char *keys, const struct contagion *model) {
    const struct contagion_state state = contagion_observe(model);
    const double values[] = {
        state.susceptible,       state.infected,          state.removed,
        state.of_all.coherence,  state.of_all.angle,      state.of_infected.coherence,
        state.of_infected.angle, state.of_rest.coherence, state.of_rest.angle};
    put_cells(output, keys);
    put_count(output, model->time);
    put_reals(output, values, sizeof values / sizeof *values);
    end_row(output);
}

static void put_angles(struct output *output, const char *keys, const struct contagion *model,
                       size_t bins) {
    uint32_t *counts = cli_allocate(bins, sizeof *counts);
    contagion_histogram(model, bins, counts);
    for (size_t bin = 0; bin < bins; bin++) {
        put_cells(output, keys);
        put_count(output, model->time);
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

static bool is_shown(const struct plan *plan, size_t parameter) {
    return plan->summary || plan->sweeps[parameter].count > 1;
}

/* The parameters of a run, with the last changing fastest. Their cells go to `keys`. */
static struct contagion_parameters settle(const struct plan *plan, size_t run,
                                          struct output *keys) {
    double values[SWEEPS];
    for (size_t i = SWEEPS, rest = run / plan->runs; i-- > 0; rest /= plan->sweeps[i].count)
        values[i] = plan->sweeps[i].values[rest % plan->sweeps[i].count];
    for (size_t i = 0; i < SWEEPS; i++)
        if (is_shown(plan, i))
            put_real(keys, values[i]);
    return (struct contagion_parameters){.motion = {values[COUPLING], values[NOISE], plan->pinned},
                                         .transmission = values[TRANSMISSION],
                                         .recovery = values[RECOVERY],
                                         .seeding = values[SEEDING],
                                         .burn_in = plan->burn_in};
}

static size_t count_runs(const struct plan *plan) {
    double runs = (double)plan->runs;
    for (size_t i = 0; i < SWEEPS; i++)
        runs *= (double)plan->sweeps[i].count;
    if (runs > 1e9)
        cli_misuse("that would be %.3g runs, and the limit is 1e9", runs);
    return (size_t)runs;
}

static void put_columns(const struct plan *plan) {
    put_names(output_standard(), plan->summary ? "run,agents" : "run");
    for (size_t i = 0; i < SWEEPS; i++)
        if (is_shown(plan, i))
            put_text(output_standard(), names[i]);
    if (plan->summary)
        put_header("critical_coupling,acceptance,peak_infected,peak_cosine,final_angle,"
                   "final_coherence,class");
    else if (plan->emit == EMIT_ANGLES)
        put_header("time,angle,share");
    else
        put_header("time,S,I,R,coherence,angle,coherence_infected,angle_infected,coherence_rest,"
                   "angle_rest");
}

static void write_run(void *context, size_t job, struct output *output) {
    const struct plan *plan = context;
    const size_t group = job / plan->runs_per_graph;
    const size_t run = job % plan->runs_per_graph;
    const struct graph *graph = plan->edges ? &plan->graphs[group].graph : NULL;
    const char *graph_keys = graph ? groups_cells(&plan->edges->groups, group) : "";
    const size_t agents = graph ? graph->nodes : plan->agents;
    struct output cells = {0};
    put_cells(&cells, graph_keys);
    put_count(&cells, run + 1);
    if (plan->summary)
        put_count(&cells, agents);
    const struct contagion_parameters parameters = settle(plan, run, &cells);
    char *keys = output_take_cells(&cells);

    struct contagion model;
    cli_check(contagion_start(&model, &parameters, agents, graph,
                              random_stream(plan->seed, "sync-contagion", graph_keys, run + 1)));
    while (!plan->summary) {
        if (plan->emit == EMIT_ANGLES)
            put_angles(output, keys, &model, plan->bins);
        else
            put_state(output, keys, &model);
        if (model.time == plan->steps)
            break;
        contagion_advance(&model, model.time + plan->every < plan->steps ? model.time + plan->every
                                                                         : plan->steps);
    }
    if (plan->summary) {
        contagion_advance(&model, plan->steps);
        put_outcome(output, keys, &model);
    }
    contagion_free(&model);
    free(keys);
}

int main(int argc, char **argv) {
    static const char *const tables[] = {"series", "angles", NULL};
    struct plan plan = {.sweeps = {{.text = "0.5"},
                                   {.text = "0.5236"},
                                   {.text = "0.1"},
                                   {.text = "0.01"},
                                   {.text = "0.01"}},
                        .steps = 1000,
                        .burn_in = 500,
                        .bins = 60,
                        .every = 1,
                        .runs = 1,
                        .agents = 10000,
                        .seed = 1};
    struct sweep *sweeps = plan.sweeps;
    const char *graph = NULL;
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("agents", &plan.agents, 1, 2e8, "Agents, who all see each other"),
        OPTION_SWEEP("coupling", &sweeps[COUPLING], 0, 100,
                     "Pull towards the others; a crowd aligns above 2 (exp(noise^2 / 2) - 1)"),
        OPTION_SWEEP("noise", &sweeps[NOISE], 0, 10, "Standard deviation of a turn, in radians"),
        OPTION_SWEEP("transmission", &sweeps[TRANSMISSION], 0, 1,
                     "Chance of exposure in a step, over the infected share"),
        OPTION_SWEEP("recovery", &sweeps[RECOVERY], 0, 1, "Chance of recovery in a step"),
        OPTION_SWEEP("seeding", &sweeps[SEEDING], 0, 1, "Chance of being infected at the start"),
        OPTION_FLAG("pinned", &plan.pinned,
                    "Hold the infected at the target, so they cannot drift"),
        OPTION_COUNT("steps", &plan.steps, 0, 1e12, "Steps after seeding"),
        OPTION_COUNT("burn-in", &plan.burn_in, 0, 1e12, "Steps before it"),
        OPTION_CHOICE("emit", &plan.emit, tables, "Table to write"),
        OPTION_COUNT("bins", &plan.bins, 1, 1e6, "Bins of --emit angles"),
        OPTION_COUNT("every", &plan.every, 1, 1e12, "Steps between those that are written"),
        OPTION_SUMMARY(&plan.summary, "A row per run"),
        OPTION_TEXT("graph", &graph, "FILE",
                    "An undirected edge list, or - for standard input: its nodes are the agents, "
                    "and see only their neighbours"),
        EDGE_OPTIONS(&columns),
        OPTION_RUNS(&plan.runs),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    cli_exclude("graph", "agents");
    cli_exclude("summary", "emit,every");
    if (cli_given("bins") && plan.emit != EMIT_ANGLES)
        cli_misuse("--bins needs --emit angles");
    if (!graph &&
        (columns.source || columns.target || columns.by || columns.header || columns.no_header))
        cli_misuse("the options of an edge list need --graph");
    plan.runs_per_graph = count_runs(&plan);

    if (graph) {
        plan.edges = edge_table_open(graph, &columns);
        plan.graphs = weight_table_graphs(weight_table_read(plan.edges, NULL), plan.edges, false);
        put_key_names(output_standard(), &plan.edges->groups);
    }
    const size_t graphs = graph ? plan.edges->groups.count : 1;
    put_columns(&plan);
    jobs_run_shard(shard, graphs * plan.runs_per_graph, write_run, &plan);
    return output_finish();
}
