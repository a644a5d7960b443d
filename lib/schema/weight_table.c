#include "schema/weight_table.h"

#include <stdlib.h>

struct weight_table weight_table_read(struct edge_table *edges, const char *name) {
    struct weight_table weights = {.given = name};
    if (name && (strcmp(name, "rows") != 0 || table_find(edges->table, name) != NO_FIELD))
        weights.column = table_column(edges->table, name, COLUMN_COUNT, "--weight");
    const struct column *column = weights.column;
    if (column && (column->field == edges->source->field || column->field == edges->target->field))
        cli_misuse("--weight: the column '%s' holds nodes; see --source and --target", name);
    edge_table_read(edges);
    for (size_t group = 0; column && group < edges->groups.count; group++)
        for (size_t edge = 0; edge < edges->networks[group].edges.count; edge++) {
            const size_t row = network_row(&edges->networks[group], edge);
            if (!(column->numbers[row] >= 0 && column->numbers[row] <= 1e100))
                table_fail(edges->table, row, column, "every edge needs a weight, from 0 to 1e100");
        }
    return weights;
}

struct weighted_graph weight_table_graph(struct weight_table weights, struct edge_table *edges,
                                         size_t group, bool directed) {
    const struct network *network = &edges->networks[group];
    struct weighted_graph result = {
        .graph = edge_table_graph(edges, group, directed ? GRAPH_FORWARD : GRAPH_UNDIRECTED)};
    double *values = weights.column ? network_numbers(network, weights.column) : NULL;
    if (weights.given)
        cli_check(
            weights_gather(&result.graph, &network->edges, values, directed, &result.weights));
    free(values);
    return result;
}

struct weighted_graph *weight_table_graphs(struct weight_table weights, struct edge_table *edges,
                                           bool directed) {
    const size_t count = edges->groups.count;
    struct weighted_graph *graphs = cli_allocate(count, sizeof *graphs);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t group = 0; group < count; group++)
        graphs[group] = weight_table_graph(weights, edges, group, directed);
    edge_table_note(edges);
    return graphs;
}
