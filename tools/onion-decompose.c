#include "format/edge_table.h"
#include "graph/onion.h"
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

static void decompose(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const char *keys = groups_cells(&task->edges->groups, group);
    struct graph graph = edge_table_graph(task->edges, group, GRAPH_UNDIRECTED);
    struct onion onion;
    cli_check(onion_decompose(&graph, &onion));
    for (uint32_t layer = 1; layer <= onion.layers && task->summary; layer++) {
        put_cells(output, keys);
        put_count(output, layer);
        put_count(output, onion.core[layer]);
        put_count(output, onion.size[layer]);
        put_real(output, (double)onion.size[layer] / graph.nodes);
        end_row(output);
    }
    for (uint32_t node = 0; node < graph.nodes && !task->summary; node++) {
        put_cells(output, keys);
        put_node(output, task->edges, group, node);
        put_count(output, graph_degree(&graph, node));
        put_count(output, onion.core[onion.layer[node]]);
        put_count(output, onion.layer[node]);
        end_row(output);
    }
    onion_free(&onion);
    graph_free(&graph);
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
