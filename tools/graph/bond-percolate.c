#include "graph/bond.h"
#include "state_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Keep each edge with probability phi, and measure the clusters.\n\n"
        "The threshold is where the size of the largest cluster first varies most between sweeps, "
        "relative to its mean. It is that of the largest component, and NA if nothing percolates. "
        "The susceptibility is the mean size of the cluster of a node outside the largest. States "
        "are 1 for a node in the largest cluster, and each phi is an independent realisation, "
        "shared by all bins.",
    .input = EDGE_LIST_INPUT,
    .output = "phi giant second susceptibility, the two clusters as shares of the nodes. With "
              "--summary: nodes edges runs threshold threshold_sd, the last being the width of the "
              "transition. "
              "With --bins: bin phi label x1..xK, where label is 1 from the threshold on.",
    .example = "gen-graph --model powerlaw > graph.tsv\n"
               "onion-decompose graph.tsv | onion-sample --first 1 > core.tsv\n"
               "bond-percolate --bins core.tsv --steps 200 graph.tsv",
    .source = "Newman and Ziff (2000), Physical Review Letters 85, 4104; Mimar and Ghoshal (2021).",
};

struct task {
    struct edge_table *edges;
    struct bin_table bins;
    struct draw phi;
    size_t steps, runs, seed;
    bool summary, nested;
    atomic_size_t without_threshold;
};

static void write_states(const struct task *task, size_t group, const struct edges *edges,
                         double threshold, struct random *random, struct output *output) {
    const struct draw usual = {0, threshold > 0 ? fmin(1, 5 * threshold) : 1};
    const struct draw range = isnan(task->phi.low) ? usual : task->phi;
    const struct control phis = control_between(range.low, range.high, task->steps);
    struct watch watch = watch_create(&task->bins, task->edges, group, phis.steps);
    if (task->nested)
        cli_check(bond_nested_states(edges, phis.values, phis.steps, random, watch.nodes,
                                     watch.count, watch.states));
    else
        cli_check(bond_states(edges, phis.values, phis.steps, random_bits(random), watch.nodes,
                              watch.count, watch.states));
    put_states(output, groups_cells(&task->edges->groups, group), &task->bins, &watch, &phis,
               threshold);
    free(phis.values);
}

static void write_sizes(const struct task *task, const char *keys, const struct edges *edges,
                        size_t runs, uint64_t seed, struct output *output) {
    struct bond_sweeps sweeps;
    cli_check(bond_sweep(edges, runs, seed, &sweeps));
    const struct draw range = isnan(task->phi.low) ? (struct draw){0, 1} : task->phi;
    const struct control phis = control_between(range.low, range.high, task->steps);
    for (size_t step = 0; step < phis.steps; step++)
        put_sizes(output, keys, &phis, step, bond_sizes_at(&sweeps, phis.values[step]));
    free(phis.values);
    bond_sweeps_free(&sweeps);
}

static void percolate(void *context, size_t group, struct output *output) {
    struct task *task = context;
    const char *keys = groups_cells(&task->edges->groups, group);
    struct graph graph = edge_table_graph(task->edges, group, GRAPH_UNDIRECTED);
    const size_t count = graph_arcs(&graph) / 2;
    const bool needs_threshold = task->summary || task->bins.bin;
    size_t runs = task->runs == UNSET ? bond_usual_runs(count) : task->runs;
    runs = needs_threshold && runs < BOND_FEWEST_RUNS ? BOND_FEWEST_RUNS : runs;
    if ((double)runs * graph.nodes * graph.nodes > 1.8e19)
        cli_fail("--runs: the limit for %u nodes is %.0f", graph.nodes,
                 1.8e19 / graph.nodes / graph.nodes);
    struct random random = random_stream(task->seed, "bond-percolate", keys, 0);
    const uint64_t seed = random_bits(&random);
    struct bond_threshold threshold = {0};
    if (needs_threshold)
        cli_check(bond_find_threshold(&graph, runs, seed, &threshold));
    task->without_threshold += isnan(threshold.phi) != 0;
    if (task->summary) {
        put_cells(output, keys);
        put_reals(
            output,
            (double[]){graph.nodes, (double)count, (double)runs, threshold.phi, threshold.spread},
            5);
        end_row(output);
        graph_free(&graph);
        return;
    }
    struct edges edges;
    cli_check(graph_edges(&graph, &edges));
    graph_free(&graph);
    if (task->bins.bin)
        write_states(task, group, &edges, threshold.phi, &random, output);
    else
        write_sizes(task, keys, &edges, runs, seed, output);
    edges_free(&edges);
}

int main(int argc, char **argv) {
    struct task task = {.phi = {NAN, NAN}, .steps = 101, .runs = UNSET, .seed = 1};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const char *bins = NULL;
    const struct option_spec options[] = {
        OPTION_COUNT("steps", &task.steps, 1, 1e7, "Values of phi, evenly spaced"),
        OPTION_SPAN("phi", &task.phi, 0, 1,
                    "Their range (default 0:1; for states, up to five times the threshold)"),
        OPTION_COUNT("runs", &task.runs, 1, 1e8,
                     "Sweeps to average (default: 2e7 / edges, but from 10 to 1000); a threshold "
                     "takes at least 10"),
        OPTION_SUMMARY(&task.summary, "The threshold of each graph"),
        OPTION_BINS(&bins),
        OPTION_FLAG(
            "nested", &task.nested,
            "States follow one realisation; each node's arrival then looks like a transition"),
        OPTION_SEED(&task.seed),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("summary", "bins");
    if (task.nested && !bins)
        cli_misuse("--nested needs --bins");

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    if (bins) {
        task.bins = bin_table_read(bins, task.edges);
        put_states_header(task.edges, &task.bins, "phi");
    } else if (task.summary) {
        put_key_names(output_standard(), &task.edges->groups);
        put_header("nodes,edges,runs,threshold,threshold_sd");
    } else {
        put_sizes_header(task.edges, "phi");
    }
    jobs_run_shard(shard, task.edges->groups.count, percolate, &task);
    edge_table_note(task.edges);
    if (task.without_threshold > 0)
        cli_note("nothing percolates in %zu graph%s, so the threshold is NA%s",
                 task.without_threshold, plural(task.without_threshold),
                 bins ? " and every label is 0" : "");
    return output_finish();
}
