#include "schema/node_table.h"

#include <stdlib.h>

struct node_table node_table_choose(struct table *table, const struct edge_table *edges) {
    struct node_table nodes = {.table = table, .groups = groups_choose_like(table, &edges->groups)};
    const char *name = table_first_of(table, "node,region");
    for (size_t field = 0; field < table->width && !name; field++)
        if (*table->names[field] && !table_is_taken(table, field))
            name = table->names[field];
    nodes.node = table_column(table, name ? name : "node", COLUMN_LABEL, NULL);
    return nodes;
}

void node_table_read(struct node_table *nodes, const struct edge_table *edges) {
    table_read(nodes->table);
    groups_form(&nodes->groups, nodes->table);
    nodes->group_of = groups_match(&edges->groups, edges->table, &nodes->groups, nodes->table);
}

struct node_rows node_table_rows(const struct node_table *nodes, const struct edge_table *edges,
                                 size_t graph) {
    const uint32_t group = nodes->group_of[graph];
    if (group == NO_LABEL)
        cli_fail("%s has no nodes%s", nodes->table->path, groups_describe(&edges->groups, graph));
    const struct network *network = &edges->networks[graph];
    const struct labels *labels = edges->source->labels;
    struct labels own = {0};
    for (uint32_t node = 0; node < network->edges.nodes && network->label_ids; node++)
        labels_add(&own, labels_text(labels, network->label_ids[node]),
                   labels_size(labels, network->label_ids[node]));
    struct node_rows found = {groups_size(&nodes->groups, group),
                              groups_rows(&nodes->groups, group),
                              cli_allocate(groups_size(&nodes->groups, group), sizeof(uint32_t))};
    for (size_t i = 0; i < found.count; i++) {
        const char *name = labels_text(nodes->node->labels, nodes->node->ids[found.rows[i]]);
        found.nodes[i] =
            network->label_ids ? labels_find(&own, name) : edge_table_find(edges, graph, name);
    }
    labels_free(&own);
    return found;
}

double *node_table_edge_times(const struct node_table *nodes, const struct column *time,
                              const struct edge_table *edges, size_t graph) {
    const struct edges *links = &edges->networks[graph].edges;
    const struct node_rows found = node_table_rows(nodes, edges, graph);
    double *appears = cli_allocate(links->nodes, sizeof *appears);
    uint32_t *row_of = cli_allocate(links->nodes, sizeof *row_of); /* from 1 */
    size_t strangers = 0;
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t node = found.nodes[i];
        strangers += node == NO_NODE;
        if (node != NO_NODE && row_of[node])
            table_fail(nodes->table, found.rows[i], nodes->node, "this node is also on line %zu",
                       table_line(nodes->table, row_of[node] - 1));
        if (node != NO_NODE)
            row_of[node] = found.rows[i] + 1;
    }
    if (strangers == found.count)
        table_fail(
            nodes->table, found.rows[0], nodes->node, "neither '%s' nor any other is a node of %s",
            labels_text(nodes->node->labels, nodes->node->ids[found.rows[0]]), edges->table->path);
    if (strangers > 0)
        cli_note("%s: ignored %zu name%s that the graph does not have", nodes->table->path,
                 strangers, plural(strangers));
    if (found.count - strangers < links->nodes)
        cli_note("%s lacks %zu of the %u nodes; those never appear", nodes->table->path,
                 links->nodes - (found.count - strangers), links->nodes);
    for (uint32_t node = 0; node < links->nodes; node++)
        appears[node] = row_of[node] ? time->numbers[row_of[node] - 1] : NAN;
    double *times = cli_allocate(links->count, sizeof *times);
    for (size_t i = 0; i < links->count; i++) {
        const double one = appears[links->source[i]];
        const double other = appears[links->target[i]];
        times[i] = isnan(one + other) ? NAN : fmax(one, other);
    }
    free(found.nodes);
    free(appears);
    free(row_of);
    return times;
}
