#include "imported_graph.h"

#include "table/jobs.h"

#include <stdlib.h>

void imported_add(struct imported_graph *graph, uint32_t source, uint32_t target, double weight) {
    struct edges *edges = &graph->edges;
    struct edge_attribute *weights = &graph->attributes[0];
    if (edges->count == graph->capacity) {
        graph->capacity = 2 * graph->capacity + 1024;
        edges->source = cli_resize(edges->source, graph->capacity, sizeof *edges->source);
        edges->target = cli_resize(edges->target, graph->capacity, sizeof *edges->target);
        weights->numbers = cli_resize(weights->numbers, graph->capacity, sizeof(double));
        weights->name = "weight";
    }
    weights->numbers[edges->count] = weight;
    edges_add(edges, source, target);
}

void put_imported_header(const struct imported_graph *graph) {
    put_names(output_standard(), "source,target");
    for (size_t k = 0; k < graph->attribute_count; k++)
        put_text(output_standard(), graph->attributes[k].name);
    end_row(output_standard());
}

static void put_name(struct output *output, const struct imported_graph *graph, uint32_t node,
                     bool is_row) {
    if (graph->row_nodes) {
        const char *kind = is_row ? "row" : "column";
        char *name = graph->names
                         ? cli_format("%s-%s", kind, graph->names[node])
                         : cli_format("%s-%u", kind, node + 1 - (is_row ? 0 : graph->row_nodes));
        put_text(output, name);
        free(name);
    } else if (graph->names) {
        put_text(output, graph->names[node]);
    } else {
        put_count(output, node + 1);
    }
}

struct listing {
    const char *keys;
    const struct imported_graph *graph;
};

static void put_links(const void *context, size_t first, size_t end, struct output *output) {
    const struct listing *listing = context;
    const struct imported_graph *graph = listing->graph;
    for (size_t edge = first; edge < end; edge++) {
        put_cells(output, listing->keys);
        put_name(output, graph, graph->edges.source[edge], true);
        put_name(output, graph, graph->edges.target[edge], false);
        for (size_t k = 0; k < graph->attribute_count; k++) {
            const struct edge_attribute *attribute = &graph->attributes[k];
            if (attribute->numbers)
                put_time(output, attribute->numbers[edge], attribute->is_date);
            else
                put_text(output, attribute->texts[edge]);
        }
        end_row(output);
    }
}

void put_imported(struct output *output, const char *keys, const struct imported_graph *graph) {
    const struct edges *edges = &graph->edges;
    jobs_put_rows(output, edges->count, put_links, &(struct listing){keys, graph});
    bool *linked = cli_allocate(edges->nodes, sizeof *linked);
    for (size_t i = 0; i < edges->count; i++)
        linked[edges->source[i]] = linked[edges->target[i]] = true;
    for (uint32_t node = 0; node < edges->nodes; node++) {
        if (linked[node])
            continue;
        put_cells(output, keys);
        put_name(output, graph, node, node < graph->row_nodes);
        for (size_t k = 0; k <= graph->attribute_count; k++)
            put_text(output, "");
        end_row(output);
    }
    free(linked);
}
