#include "gene_table.h"

#include <stdlib.h>

static void read_genes(struct gene_table *genes, struct table *table,
                       const struct edge_table *edges) {
    genes->nodes = node_table_choose(table, edges);
    if (table_find(table, "node") == NO_FIELD && table_find(table, "gene") != NO_FIELD)
        genes->nodes.node = table_column(table, "gene", COLUMN_LABEL, NULL);
    node_table_read(&genes->nodes, edges);
}

struct gene_table gene_table_ages(const char *path, const char *column,
                                  const struct edge_table *edges) {
    struct table *table = table_open(path);
    const char *name = column ? column : table_first_of(table, "age_rank,rank");
    struct gene_table genes = {
        .rank = table_column(table, name ? name : "age_rank", COLUMN_NUMBER, "--rank")};
    read_genes(&genes, table, edges);
    return genes;
}

struct gene_table gene_table_damage(const char *path, const struct edge_table *edges) {
    struct table *table = table_open(path);
    struct gene_table genes = {.sensitivity =
                                   table_column(table, "sensitivity", COLUMN_NUMBER, NULL)};
    genes.damaged = table_column(table, "damaged", COLUMN_NUMBER, NULL);
    read_genes(&genes, table, edges);
    for (size_t row = 0; row < table->rows; row++)
        if (genes.damaged->numbers[row] != 0 && genes.damaged->numbers[row] != 1)
            table_fail(table, row, genes.damaged, "it must be 0 or 1");
    return genes;
}

double *gene_table_values(const struct gene_table *genes, const struct column *column,
                          const struct edge_table *edges, size_t graph, double absent) {
    const struct table *table = genes->nodes.table;
    const struct network *network = &edges->networks[graph];
    const struct node_rows found = node_table_rows(&genes->nodes, edges, graph);
    double *values = cli_allocate(network->edges.nodes, sizeof *values);
    for (uint32_t node = 0; node < network->edges.nodes; node++)
        values[node] = NAN;
    bool any = false;
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t node = found.nodes[i];
        const double value = column->numbers[found.rows[i]];
        if (node == NO_NODE || isnan(value))
            continue;
        if (!isnan(values[node]) && values[node] != value)
            table_fail(table, found.rows[i], column, "this node has %g here, but %g above", value,
                       values[node]);
        values[node] = value;
        any = true;
    }
    for (uint32_t node = 0; node < network->edges.nodes; node++) {
        if (isnan(values[node]) && (isnan(absent) || !any))
            cli_fail("%s: no %s for the node '%s'%s%s", table->path, column->name,
                     labels_text(edges->source->labels, network_label(network, node)),
                     groups_describe(&edges->groups, graph), any ? "" : ", nor for any other");
        values[node] = isnan(values[node]) ? absent : values[node];
    }
    free(found.nodes);
    return values;
}
