#include "schema/edge_table.h"

#include "schema/edge_names.h"
#include "table/jobs.h"

#include <stdlib.h>

struct edge_table *edge_table_open(const char *path, const struct edge_columns *columns) {
    struct edge_table *edges = cli_allocate(1, sizeof *edges);
    edges->layout = edge_layout_open(path, columns);
    edges->table = edges->layout.table;
    edges->source = table_column_at(edges->table, edges->layout.source, COLUMN_LABEL);
    edges->target = table_column_at(edges->table, edges->layout.target, COLUMN_LABEL);
    edges->target->labels = edges->source->labels;
    edges->by = columns->by;
    edges->told = columns->header || columns->no_header;
    labels_add(edges->source->labels, "", 0);
    return edges;
}

/* The table's own columns become the edges, so a large graph is not copied. */
static struct network number_in_place(const struct edge_table *edges) {
    const size_t rows = edges->table->rows;
    struct network network = {
        .edges = {edges->source->labels->count - 1, 0, edges->source->ids, edges->target->ids}};
    for (size_t row = 0; row < rows; row++) {
        const uint32_t source = network.edges.source[row];
        const uint32_t target = network.edges.target[row];
        if (target != NO_TARGET && network.edges.count < row && !network.rows) {
            network.rows = cli_allocate(rows, sizeof *network.rows);
            for (uint32_t edge = 0; edge < network.edges.count; edge++)
                network.rows[edge] = edge;
        }
        if (network.rows)
            network.rows[network.edges.count] = (uint32_t)row;
        if (target != NO_TARGET)
            edges_add(&network.edges, source - 1, target - 1);
    }
    return network;
}

/* `node_of` maps labels to nodes from 1, and is all zero before and after. */
static struct network number_group(const struct edge_table *edges, size_t group,
                                   uint32_t *node_of) {
    const uint32_t *rows = groups_rows(&edges->groups, group);
    const size_t count = groups_size(&edges->groups, group);
    struct network network = {.label_ids = cli_resize(NULL, 2 * count, sizeof(uint32_t)),
                              .rows = cli_resize(NULL, count, sizeof(uint32_t))};
    cli_check(edges_create(0, count, &network.edges));
    for (size_t i = 0; i < count; i++) {
        const uint32_t ends[] = {edges->source->ids[rows[i]], edges->target->ids[rows[i]]};
        for (size_t k = 0; k < 2; k++)
            if (ends[k] != NO_TARGET && !node_of[ends[k]]) {
                network.label_ids[network.edges.nodes] = ends[k];
                node_of[ends[k]] = ++network.edges.nodes;
            }
        network.rows[network.edges.count] = rows[i];
        if (ends[1] != NO_TARGET)
            edges_add(&network.edges, node_of[ends[0]] - 1, node_of[ends[1]] - 1);
    }
    for (uint32_t node = 0; node < network.edges.nodes; node++)
        node_of[network.label_ids[node]] = 0;
    network.label_ids = cli_resize(network.label_ids, network.edges.nodes, sizeof(uint32_t));
    return network;
}

void edge_table_read(struct edge_table *edges) {
    struct table *table = edges->table;
    edges->groups = groups_choose(table, edges->by, "graph");
    table_read(table);
    if (table->rows > MOST_EDGES)
        cli_fail("%s: more edges than the limit of %d", table->path, MOST_EDGES);
    edge_names_settle(&edges->layout, edges->source, edges->target, edges->told);
    const char *weight = table_first_of(table, "weight,weights,duration,seconds");
    if (weight && !table_is_taken(table, table_find(table, weight)))
        cli_note("column '%s' is not used: every edge counts the same", weight);
    if (edges->groups.key_count == 0) {
        groups_form_whole(&edges->groups, table);
        edges->networks = cli_allocate(1, sizeof *edges->networks);
        edges->networks[0] = number_in_place(edges);
        return;
    }
    groups_form(&edges->groups, table);
    edges->networks = cli_allocate(edges->groups.count, sizeof *edges->networks);
    uint32_t *node_of = cli_allocate(edges->source->labels->count, sizeof *node_of);
    for (size_t group = 0; group < edges->groups.count; group++)
        edges->networks[group] = number_group(edges, group, node_of);
    free(node_of);
    column_release(edges->source);
    column_release(edges->target);
}

struct graph edge_table_graph(struct edge_table *edges, size_t group, enum direction direction) {
    struct graph graph;
    struct dropped_edges dropped;
    cli_check(graph_build(&edges->networks[group].edges, direction, &graph, &dropped));
    if (direction != GRAPH_BACKWARD) {
        edges->loops += dropped.loops;
        edges->repeats += dropped.repeats;
    }
    return graph;
}

void edge_table_note(const struct edge_table *edges) {
    if (edges->loops + edges->repeats > 0)
        cli_note("merged %zu repeated edge%s and dropped %zu loop%s", edges->repeats,
                 plural(edges->repeats), edges->loops, plural(edges->loops));
}

double *network_numbers(const struct network *network, const struct column *column) {
    double *numbers = cli_allocate(network->edges.count, sizeof *numbers);
    for (size_t edge = 0; edge < network->edges.count; edge++)
        numbers[edge] = column->numbers[network_row(network, edge)];
    return numbers;
}

uint32_t edge_table_find(const struct edge_table *edges, size_t group, const char *name) {
    const struct network *network = &edges->networks[group];
    const uint32_t id = labels_find(edges->source->labels, name);
    if (id == NO_LABEL || id == NO_TARGET)
        return NO_NODE;
    for (uint32_t node = 0; node < network->edges.nodes && network->label_ids; node++)
        if (network->label_ids[node] == id)
            return node;
    return network->label_ids ? NO_NODE : id - 1;
}

struct listing {
    const char *keys;
    const struct edges *edges;
};

static void put_some_edges(const void *context, size_t first, size_t end, struct output *output) {
    const struct listing *listing = context;
    for (size_t i = first; i < end; i++) {
        if (*listing->keys)
            put_cells(output, listing->keys);
        put_count(output, listing->edges->source[i]);
        put_count(output, listing->edges->target[i]);
        end_row(output);
    }
}

void put_edges(struct output *output, const char *keys, const struct edges *edges) {
    jobs_put_rows(output, edges->count, put_some_edges, &(struct listing){keys, edges});
    bool *linked = cli_allocate(edges->nodes, sizeof *linked);
    for (size_t i = 0; i < edges->count; i++)
        linked[edges->source[i]] = linked[edges->target[i]] = true;
    for (uint32_t node = 0; node < edges->nodes; node++)
        if (!linked[node]) {
            put_cells(output, keys);
            put_count(output, node);
            put_text(output, "");
            end_row(output);
        }
    free(linked);
}
