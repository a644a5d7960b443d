#include "graph/centrality.h"
#include "graph/eigenvector.h"
#include "graph/weights.h"
#include "schema/rank_table.h"
#include "schema/weight_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Order the nodes of an undirected graph by how central they are.\n\n"
               "Strength is the sum of a node's weights. Betweenness counts the pairs of other "
               "nodes whose shortest paths, in steps, pass through it. The eigenvector is the "
               "leading one, at unit length. Equal scores stay in order of first appearance.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, rank node score, from the highest score down.",
    .example = "gen-graph --model powerlaw | graph-rank --measure betweenness",
    .source = "Brandes (2001), Journal of Mathematical Sociology 25, 163.",
};

enum measure { DEGREE, STRENGTH, BETWEENNESS, EIGENVECTOR };

struct task {
    struct edge_table *edges;
    struct weight_table weights;
    enum measure measure;
    size_t samples, seed;
    bool adaptive;
};

static enum status score(const struct task *task, size_t group,
                         const struct weighted_graph *network, double *scores) {
    const struct graph *graph = &network->graph;
    struct random random =
        random_stream(task->seed, "graph-rank", groups_cells(&task->edges->groups, group), 0);
    if (task->measure == BETWEENNESS)
        return centrality_betweenness(graph, task->samples, &random, scores);
    if (task->measure == EIGENVECTOR && graph_arcs(graph) > 0)
        return eigenvector_entries(graph, scores);
    for (uint32_t node = 0; node < graph->nodes; node++)
        scores[node] = weights_strength(graph, network->weights, node);
    return STATUS_OK;
}

static void rank(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    struct weighted_graph network = weight_table_graph(task->weights, task->edges, group, false);
    const uint32_t nodes = network.graph.nodes;
    uint32_t *order = cli_allocate(nodes, sizeof *order);
    double *scores = cli_allocate(nodes, sizeof *scores);
    if (task->adaptive) {
        cli_check(centrality_adaptive(&network.graph, network.weights, scores, order));
    } else {
        cli_check(score(task, group, &network, scores));
        cli_check(centrality_sort(nodes, scores, order));
    }
    put_ranking(output, task->edges, group, (struct ranking){nodes, order}, scores);
    free(order);
    free(scores);
    free(network.weights);
    graph_free(&network.graph);
}

int main(int argc, char **argv) {
    static const char *const measures[] = {"degree", "strength", "betweenness", "eigenvector",
                                           NULL};
    static const char *const settings[] = {"adaptive", "adaptive,weight", "samples", ""};
    struct task task = {.samples = UNSET, .seed = 1};
    const char *weight = NULL;
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("measure", &task.measure, measures, "The score"),
        OPTION_FLAG(
            "adaptive", &task.adaptive,
            "Take each node out in its turn, and recount the degree or strength of the rest"),
        OPTION_WEIGHT(&weight),
        OPTION_COUNT(
            "samples", &task.samples, 1, 1e9,
            "Estimate betweenness from the paths of so many nodes (default: all, exactly)"),
        OPTION_SEED(&task.seed),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_only_with("measure", measures, settings, task.measure);

    task.edges = edge_table_open(path, &columns);
    task.weights =
        weight_table_read(task.edges, !weight && task.measure == STRENGTH ? "weight" : weight);
    put_ranking_header(task.edges, "score");
    jobs_run_shard(shard, task.edges->groups.count, rank, &task);
    edge_table_note(task.edges);
    return output_finish();
}
