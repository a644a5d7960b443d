#include "graph/site.h"
#include "num/stats.h"
#include "schema/rank_table.h"
#include "state_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Remove the nodes of an undirected graph, at random or in a given order, and "
               "measure the clusters.\n\n"
               "phi is the share of the nodes that is kept. For random removal the threshold is "
               "found as by bond-percolate. "
               "With --order it is the phi at which the largest cluster shrinks most in one step.",
    .input = EDGE_LIST_INPUT,
    .output = "phi giant second susceptibility, the two clusters as shares of all nodes. With "
              "--summary: nodes edges runs "
              "threshold threshold_sd; removed, the nodes that go until no cluster is over --cap; "
              "area, the sum of giant "
              "after each of those over the nodes; and the standard errors removed_se area_se.",
    .example = "gen-graph --model powerlaw > graph.tsv\n"
               "graph-rank graph.tsv > order.tsv\n"
               "site-percolate --order order.tsv --summary graph.tsv",
    .source = "Newman and Ziff (2000), Physical Review Letters 85, 4104; the area of Schneider and "
              "others (2011), PNAS 108, 3838.",
};

struct task {
    struct edge_table *edges;
    struct ranking *orders; /* NULL for random removal */
    struct draw phi;
    double cap;
    size_t steps, runs, seed;
    bool summary;
};

static void put_summary(struct output *output, const struct graph *graph,
                        const struct site_plan *plan, const struct site_sweeps *sweeps,
                        bool ordered) {
    const double runs = (double)plan->runs;
    double means[SITE_SCORES];
    double errors[SITE_SCORES];
    for (size_t score = 0; score < SITE_SCORES; score++) {
        const struct moments moments = stats_moments(sweeps->scores[score], plan->runs, 1);
        means[score] = moments.mean;
        /* Equal scores leave a deviation of rounding errors. */
        const double deviation = moments.deviation < 1e-12 * moments.mean ? 0 : moments.deviation;
        errors[score] = deviation / sqrt(runs - (plan->first_count < graph->nodes));
    }
    struct bond_threshold threshold = {means[SITE_FALL], errors[SITE_FALL] * sqrt(runs)};
    if (!ordered)
        cli_check(site_threshold(graph, plan, sweeps, &threshold));
    put_reals(output,
              (double[]){graph->nodes, (double)graph_arcs(graph) / 2, runs, threshold.phi,
                         threshold.spread, means[SITE_REMOVED], means[SITE_AREA],
                         errors[SITE_REMOVED], errors[SITE_AREA]},
              9);
    end_row(output);
}

static void percolate(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const char *keys = groups_cells(&task->edges->groups, group);
    struct graph graph = edge_table_graph(task->edges, group, GRAPH_UNDIRECTED);
    const struct ranking order = task->orders ? task->orders[group] : (struct ranking){0};
    struct random random = random_stream(task->seed, "site-percolate", keys, 0);
    const size_t runs = order.count == graph.nodes ? 1
                        : task->runs != UNSET
                            ? task->runs
                            : bond_usual_runs(graph.nodes + graph_arcs(&graph) / 2);
    if ((double)runs * graph.nodes * graph.nodes > 1.8e19)
        cli_fail("--runs: the limit for %u nodes is %.0f", graph.nodes,
                 1.8e19 / graph.nodes / graph.nodes);
    const struct site_plan plan = {order.nodes, order.count, amount_of(task->cap, graph.nodes),
                                   runs, random_bits(&random)};
    struct site_sweeps sweeps;
    cli_check(site_sweep(&graph, &plan, &sweeps));
    if (task->summary) {
        put_cells(output, keys);
        put_summary(output, &graph, &plan, &sweeps, task->orders);
    } else {
        const struct control phis = control_between(task->phi.low, task->phi.high, task->steps);
        for (size_t step = 0; step < phis.steps; step++)
            put_sizes(output, keys, &phis, step,
                      site_sizes_at(&sweeps, phis.values[step], task->orders));
        free(phis.values);
    }
    site_sweeps_free(&sweeps);
    graph_free(&graph);
}

int main(int argc, char **argv) {
    struct task task = {.phi = {0, 1}, .cap = USUAL_CAP, .steps = 101, .runs = UNSET, .seed = 1};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const char *order = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("order", &order, "FILE",
                    "Remove the column node of this table first, in the order of its column rank "
                    "or else of its rows; any other nodes follow at random"),
        OPTION_COUNT("steps", &task.steps, 1, 1e7, "Values of phi, evenly spaced"),
        OPTION_SPAN("phi", &task.phi, 0, 1, "Their range"),
        OPTION_COUNT("runs", &task.runs, 1, 1e8,
                     "Sweeps to average (default: 2e7 / (nodes + edges), but from 10 to 1000)"),
        OPTION_SUMMARY(&task.summary, "A row per graph"),
        OPTION_CAP(&task.cap),
        OPTION_SEED(&task.seed),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("summary", "steps,phi");
    amount_check("cap", task.cap);
    if (cli_given("cap") && !task.summary)
        cli_misuse("--cap needs --summary");
    if (task.summary && !order && task.runs < BOND_FEWEST_RUNS)
        cli_misuse("--runs: a threshold needs at least %d", BOND_FEWEST_RUNS);

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    task.orders = order ? rank_table_read(order, task.edges) : NULL;
    if (task.summary) {
        put_key_names(output_standard(), &task.edges->groups);
        put_header("nodes,edges,runs,threshold,threshold_sd,removed,area,removed_se,area_se");
    } else {
        put_sizes_header(task.edges, "phi");
    }
    jobs_run_shard(shard, task.edges->groups.count, percolate, &task);
    edge_table_note(task.edges);
    return output_finish();
}
