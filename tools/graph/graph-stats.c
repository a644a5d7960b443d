#include "graph/directed.h"
#include "graph/eigenvector.h"
#include "graph/measures.h"
#include "schema/edge_table.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose = "Measure each graph.\n\n"
               "Moments are those of the population, clustering is global transitivity, and the "
               "leading eigenvector has unit length. What is undefined is NA.",
    .input = EDGE_LIST_INPUT,
    .output =
        "nodes edges density degree_mean degree_variance degree_skewness clustering "
        "assortativity eigenvector_variance components giant, the last in nodes. With "
        "--directed, where loops stay: nodes edges, then in nodes gscc (the largest strong "
        "component), gin (what reaches it), gout (what it reaches) and gbt (their union), and "
        "the assortativity of a source's in-degree with its target's out-degree.",
    .example = "gen-graph --model barabasi-albert --runs 3 | graph-stats",
    .source = "Newman (2018), Networks, chapters 6 and 7.",
};

static void write_undirected(void *context, size_t group, struct output *output) {
    struct edge_table *edges = context;
    struct graph graph = edge_table_graph(edges, group, GRAPH_UNDIRECTED);
    struct graph_measures measures;
    cli_check(graph_measure(&graph, &measures));
    if (isnan(measures.eigenvector_variance) && graph_arcs(&graph) > 0)
        cli_note("an eigenvector is NA: %d steps did not settle it", EIGENVECTOR_MOST_STEPS);
    const double row[] = {graph.nodes,
                          (double)graph_arcs(&graph) / 2,
                          measures.density,
                          measures.degree_mean,
                          measures.degree_variance,
                          measures.degree_skewness,
                          measures.clustering,
                          measures.assortativity,
                          measures.eigenvector_variance,
                          measures.components,
                          measures.giant};
    put_cells(output, groups_cells(&edges->groups, group));
    put_reals(output, row, sizeof row / sizeof *row);
    end_row(output);
    graph_free(&graph);
}

static void write_directed(void *context, size_t group, struct output *output) {
    struct edge_table *edges = context;
    struct graph forward = edge_table_graph(edges, group, GRAPH_FORWARD);
    struct graph backward = edge_table_graph(edges, group, GRAPH_BACKWARD);
    struct bow_tie giant;
    cli_check(directed_bow_tie(&forward, &backward, &giant));
    const double row[] = {forward.nodes,
                          (double)graph_arcs(&forward),
                          giant.strong,
                          giant.in,
                          giant.out,
                          giant.whole,
                          graph_assortativity(&forward, &backward)};
    put_cells(output, groups_cells(&edges->groups, group));
    put_reals(output, row, sizeof row / sizeof *row);
    end_row(output);
    graph_free(&forward);
    graph_free(&backward);
}

int main(int argc, char **argv) {
    struct edge_columns columns = {0};
    struct shard shard = {0};
    bool directed = false;
    const struct option_spec options[] = {
        OPTION_FLAG("directed", &directed, "Edges lead from source to target"),
        EDGE_OPTIONS(&columns), OPTION_SHARD(&shard), OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    struct edge_table *edges = edge_table_open(path, &columns);
    edge_table_read(edges);
    put_key_names(output_standard(), &edges->groups);
    put_header(directed ? "nodes,edges,gscc,gin,gout,gbt,assortativity"
                        : "nodes,edges,density,degree_mean,degree_variance,degree_skewness,"
                          "clustering,assortativity,eigenvector_variance,components,giant");
    jobs_run_shard(shard, edges->groups.count, directed ? write_directed : write_undirected, edges);
    edge_table_note(edges);
    return output_finish();
}
