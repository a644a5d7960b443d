/* Edge lists. */
#include "harness.h"
#include "schema/edge_table.h"

void fuzz(const char *path, const char *text, size_t size) {
    (void)text;
    const struct edge_columns columns = {.header = size % 5 == 0, .no_header = size % 5 == 1};
    struct edge_table *edges = edge_table_open(path, &columns);
    edge_table_read(edges);
    for (size_t group = 0; group < edges->groups.count; group++) {
        struct output output = {0};
        const struct graph graph = edge_table_graph(edges, group, GRAPH_UNDIRECTED);
        for (uint32_t node = 0; node < graph.nodes; node++)
            put_node(&output, edges, group, node);
    }
}
