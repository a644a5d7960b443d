#include "format/crowd_table.h"
#include "format/edge_table.h"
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
        "acceptance < recovery, else temporary below the critical coupling, else full (final "
        "angle under 1/6), none (over 5/6) or partial.",
    .example = "sync-contagion --agents 1000 --coupling 0.1,0.5 --transmission 0:0.2:0.1 --summary",
    .source = "Alexander (2021), chapter 3.",
};

enum { COUPLING, NOISE, TRANSMISSION, RECOVERY, SEEDING, PARAMETERS };
static const char *const names[] = {"coupling", "noise", "transmission", "recovery", "seeding"};
static const char *const tables[] = {"series", "angles", NULL};
enum table_kind { EMIT_SERIES, EMIT_ANGLES };

struct plan {
    struct sweep sweeps[PARAMETERS];
    size_t agents, steps, burn_in, bins, every, runs, seed;
    size_t runs_per_graph;
    enum table_kind emit;
    bool pinned, summary;
    struct edge_table *edges; /* these two are NULL for a mixed crowd */
    struct graph *graphs;
};

static bool is_shown(const struct plan *plan, size_t parameter) {
    return plan->summary || plan->sweeps[parameter].count > 1;
}

/* The parameters of a run, with the last changing fastest. Their cells go to `keys`. */
static struct contagion_parameters settle(const struct plan *plan, size_t run,
                                          struct output *keys) {
    double values[PARAMETERS];
    for (size_t i = PARAMETERS, rest = run / plan->runs; i-- > 0; rest /= plan->sweeps[i].count)
        values[i] = plan->sweeps[i].values[rest % plan->sweeps[i].count];
    for (size_t i = 0; i < PARAMETERS; i++)
        if (is_shown(plan, i))
            put_real(keys, values[i]);
    return (struct contagion_parameters){.motion = {values[COUPLING], values[NOISE], plan->pinned},
                                         .transmission = values[TRANSMISSION],
                                         .recovery = values[RECOVERY],
                                         .seeding = values[SEEDING],
                                         .burn_in = plan->burn_in};
}

static void write_run(void *context, size_t job, struct output *output) {
    const struct plan *plan = context;
    const size_t group = job / plan->runs_per_graph;
    const size_t run = job % plan->runs_per_graph;
    const struct graph *graph = plan->edges ? &plan->graphs[group] : NULL;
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
    for (size_t time = 0; time <= plan->steps; time++) {
        if (time > 0)
            contagion_step(&model);
        if (plan->summary || (time % plan->every != 0 && time != plan->steps))
            continue;
        if (plan->emit == EMIT_ANGLES)
            put_crowd_angles(output, keys, time, &model, plan->bins);
        else
            put_crowd_state(output, keys, time, &model);
    }
    if (plan->summary)
        put_crowd_outcome(output, keys, &model);
    contagion_free(&model);
    free(keys);
}

static size_t read_graphs(struct plan *plan, const char *path, const struct edge_columns *columns) {
    plan->edges = edge_table_open(path, columns);
    edge_table_read(plan->edges);
    const size_t count = plan->edges->groups.count;
    plan->graphs = cli_allocate(count, sizeof *plan->graphs);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t group = 0; group < count; group++)
        plan->graphs[group] = edge_table_graph(plan->edges, group, GRAPH_UNDIRECTED);
    edge_table_note(plan->edges);
    return count;
}

static void write_header(const struct plan *plan) {
    if (plan->edges)
        put_key_names(output_standard(), &plan->edges->groups);
    put_names(output_standard(), plan->summary ? "run,agents" : "run");
    for (size_t i = 0; i < PARAMETERS; i++)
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

int main(int argc, char **argv) {
    struct plan plan = {.sweeps = {{.text = "0.5"},
                                   {.text = "0.5236"},
                                   {.text = "0.1"},
                                   {.text = "0.01"},
                                   {.text = "0.01"}},
                        .agents = 10000,
                        .steps = 1000,
                        .burn_in = 500,
                        .bins = 60,
                        .every = 1,
                        .runs = 1,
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
        OPTION_CHOICE("emit", &plan.emit, tables, "What to write"),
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
    double runs = (double)plan.runs;
    for (size_t i = 0; i < PARAMETERS; i++)
        runs *= (double)sweeps[i].count;
    if (runs > 1e9)
        cli_misuse("that would be %.3g runs, and the limit is 1e9", runs);
    plan.runs_per_graph = (size_t)runs;

    const size_t graphs = graph ? read_graphs(&plan, graph, &columns) : 1;
    write_header(&plan);
    jobs_run_shard(shard, graphs * plan.runs_per_graph, write_run, &plan);
    return output_finish();
}
