#include "crowd_table.h"
#include "schema/edge_table.h"
#include "table/jobs.h"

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

struct task {
    struct crowd_plan plan;
    size_t agents, runs_per_graph, seed;
    struct edge_table *edges; /* these two are NULL for a mixed crowd */
    struct graph *graphs;
};

static void write_run(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t group = job / task->runs_per_graph;
    const size_t run = job % task->runs_per_graph;
    const struct graph *graph = task->edges ? &task->graphs[group] : NULL;
    const char *keys = graph ? groups_cells(&task->edges->groups, group) : "";
    put_crowd_run(output, &task->plan, keys, graph, graph ? graph->nodes : task->agents, run,
                  random_stream(task->seed, "sync-contagion", keys, run + 1));
}

static size_t read_graphs(struct task *task, const char *path, const struct edge_columns *columns) {
    task->edges = edge_table_open(path, columns);
    edge_table_read(task->edges);
    const size_t count = task->edges->groups.count;
    task->graphs = cli_allocate(count, sizeof *task->graphs);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t group = 0; group < count; group++)
        task->graphs[group] = edge_table_graph(task->edges, group, GRAPH_UNDIRECTED);
    edge_table_note(task->edges);
    return count;
}

int main(int argc, char **argv) {
    static const char *const tables[] = {"series", "angles", NULL};
    struct task task = {.plan = {.sweeps = {{.text = "0.5"},
                                            {.text = "0.5236"},
                                            {.text = "0.1"},
                                            {.text = "0.01"},
                                            {.text = "0.01"}},
                                 .steps = 1000,
                                 .burn_in = 500,
                                 .bins = 60,
                                 .every = 1,
                                 .runs = 1},
                        .agents = 10000,
                        .seed = 1};
    struct crowd_plan *plan = &task.plan;
    struct sweep *sweeps = plan->sweeps;
    const char *graph = NULL;
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("agents", &task.agents, 1, 2e8, "Agents, who all see each other"),
        OPTION_SWEEP("coupling", &sweeps[CROWD_COUPLING], 0, 100,
                     "Pull towards the others; a crowd aligns above 2 (exp(noise^2 / 2) - 1)"),
        OPTION_SWEEP("noise", &sweeps[CROWD_NOISE], 0, 10,
                     "Standard deviation of a turn, in radians"),
        OPTION_SWEEP("transmission", &sweeps[CROWD_TRANSMISSION], 0, 1,
                     "Chance of exposure in a step, over the infected share"),
        OPTION_SWEEP("recovery", &sweeps[CROWD_RECOVERY], 0, 1, "Chance of recovery in a step"),
        OPTION_SWEEP("seeding", &sweeps[CROWD_SEEDING], 0, 1,
                     "Chance of being infected at the start"),
        OPTION_FLAG("pinned", &plan->pinned,
                    "Hold the infected at the target, so they cannot drift"),
        OPTION_COUNT("steps", &plan->steps, 0, 1e12, "Steps after seeding"),
        OPTION_COUNT("burn-in", &plan->burn_in, 0, 1e12, "Steps before it"),
        OPTION_CHOICE("emit", &plan->emit, tables, "Table to write"),
        OPTION_COUNT("bins", &plan->bins, 1, 1e6, "Bins of --emit angles"),
        OPTION_COUNT("every", &plan->every, 1, 1e12, "Steps between those that are written"),
        OPTION_SUMMARY(&plan->summary, "A row per run"),
        OPTION_TEXT("graph", &graph, "FILE",
                    "An undirected edge list, or - for standard input: its nodes are the agents, "
                    "and see only their neighbours"),
        EDGE_OPTIONS(&columns),
        OPTION_RUNS(&plan->runs),
        OPTION_SEED(&task.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    cli_exclude("graph", "agents");
    cli_exclude("summary", "emit,every");
    if (cli_given("bins") && plan->emit != CROWD_EMIT_ANGLES)
        cli_misuse("--bins needs --emit angles");
    if (!graph &&
        (columns.source || columns.target || columns.by || columns.header || columns.no_header))
        cli_misuse("the options of an edge list need --graph");
    task.runs_per_graph = crowd_plan_runs(plan);

    const size_t graphs = graph ? read_graphs(&task, graph, &columns) : 1;
    if (graph)
        put_key_names(output_standard(), &task.edges->groups);
    put_crowd_header(plan);
    jobs_run_shard(shard, graphs * task.runs_per_graph, write_run, &task);
    return output_finish();
}
