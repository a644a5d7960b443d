#include "graph/onion.h"
#include "schema/edge_table.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Peel a graph into its k-cores and onion layers.\n\n"
        "A layer is all the nodes that the k-core peeling can remove at one time. The result "
        "equals networkx's core_number and onion_layers.",
    .input = EDGE_LIST_INPUT,
    .output = "node degree core layer. With --summary the spectrum: layer core nodes share.",
    .example = "gen-graph --model powerlaw | onion-decompose --summary",
    .source = "Hebert-Dufresne, Grochow and Allard (2016), Scientific Reports 6, 31708.",
};

struct task {
    struct edge_table *edges;
    bool summary;
};

struct peeled {
    const struct edge_table *edges;
    size_t group;
    struct graph graph;
    struct onion onion;
};

static void put_layers(const struct peeled *peeled, struct output *output) {
    for (uint32_t layer = 1; layer <= peeled->onion.layers; layer++) {
        put_cells(output, groups_cells(&peeled->edges->groups, peeled->group));
        put_count(output, layer);
        put_count(output, peeled->onion.core[layer]);
        put_count(output, peeled->onion.size[layer]);
        put_real(output, (double)peeled->onion.size[layer] / peeled->graph.nodes);
        end_row(output);
    }
}

static void put_nodes(const void *context, size_t first, size_t end, struct output *output) {
    const struct peeled *peeled = context;
    const char *keys = groups_cells(&peeled->edges->groups, peeled->group);
    for (uint32_t node = (uint32_t)first; node < end; node++) {
        put_cells(output, keys);
        put_node(output, peeled->edges, peeled->group, node);
        put_count(output, graph_degree(&peeled->graph, node));
        put_count(output, peeled->onion.core[peeled->onion.layer[node]]);
        put_count(output, peeled->onion.layer[node]);
        end_row(output);
    }
}

static void decompose(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    struct peeled peeled = {task->edges, group,
                            .graph = edge_table_graph(task->edges, group, GRAPH_UNDIRECTED)};
    cli_check(onion_decompose(&peeled.graph, &peeled.onion));
    if (task->summary)
        put_layers(&peeled, output);
    else
        jobs_put_rows(output, peeled.graph.nodes, put_nodes, &peeled);
    onion_free(&peeled.onion);
    graph_free(&peeled.graph);
}

int main(int argc, char **argv) {
    struct task task = {0};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {OPTION_SUMMARY(&task.summary, "A row per layer"),
                                          EDGE_OPTIONS(&columns), OPTION_SHARD(&shard),
                                          OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    put_key_names(output_standard(), &task.edges->groups);
    put_header(task.summary ? "layer,core,nodes,share" : "node,degree,core,layer");
    jobs_run_shard(shard, task.edges->groups.count, decompose, &task);
    edge_table_note(task.edges);
    return output_finish();
}
