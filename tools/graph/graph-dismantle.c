#include "graph/dismantle.h"
#include "schema/rank_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Find few nodes whose removal breaks an undirected graph into small components.\n\n"
               "The objective size seeks the fewest nodes, although the graph may hold together "
               "until most of them have gone. area seeks an order in which the largest component "
               "shrinks early. Both are searches, so the result is good but need not be the best.",
    .input = EDGE_LIST_INPUT,
    .output =
        "the keys, rank node giant: the nodes in order of removal, and the share of all nodes "
        "that is then in the largest component.",
    .example = "gen-graph --model powerlaw | graph-dismantle",
    .source = "annealing from the CoreHD set of Zdeborova, Zhang and Zhou (2016), Scientific "
              "Reports 6, 37954; the area of Schneider and others (2011), PNAS 108, 3838.",
};

struct task {
    struct edge_table *edges;
    enum objective objective;
    double cap;
    size_t seed;
};

static void write_order(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    struct graph graph = edge_table_graph(task->edges, group, GRAPH_UNDIRECTED);
    struct random random =
        random_stream(task->seed, "graph-dismantle", groups_cells(&task->edges->groups, group), 0);
    struct removal removal;
    cli_check(dismantle(&graph, amount_of(task->cap, graph.nodes), task->objective,
                        random_bits(&random), &removal));
    double *shares = cli_allocate(removal.count, sizeof *shares);
    for (size_t i = 0; i < removal.count; i++)
        shares[i] = (double)removal.giants[i] / graph.nodes;
    put_ranking(output, task->edges, group, (struct ranking){removal.count, removal.nodes}, shares);
    free(shares);
    removal_free(&removal);
    graph_free(&graph);
}

int main(int argc, char **argv) {
    static const char *const objectives[] = {"size", "area", NULL};
    struct task task = {.cap = USUAL_CAP, .seed = 1};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CAP(&task.cap),
        OPTION_CHOICE("objective", &task.objective, objectives, "What to make small"),
        OPTION_SEED(&task.seed),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    amount_check("cap", task.cap);

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    put_ranking_header(task.edges, "giant");
    jobs_run_shard(shard, task.edges->groups.count, write_order, &task);
    edge_table_note(task.edges);
    return output_finish();
}
