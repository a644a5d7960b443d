#include "state_table.h"

#include <stdlib.h>

static const double most_states = 1e10;

struct control control_between(double low, double high, size_t steps) {
    struct control control = {steps, cli_allocate(steps, sizeof(double)), false};
    for (size_t step = 0; step < steps; step++)
        control.values[step] =
            step + 1 == steps ? high : low + (high - low) * (double)step / (double)(steps - 1);
    return control;
}

void put_sizes_header(const struct edge_table *edges, const char *control) {
    put_key_names(output_standard(), &edges->groups);
    put_text(output_standard(), control);
    put_header("giant,second,susceptibility");
}

void put_sizes(struct output *output, const char *keys, const struct control *control, size_t step,
               struct cluster_sizes sizes) {
    put_cells(output, keys);
    put_time(output, control->values[step], control->is_date);
    put_reals(output, (double[]){sizes.giant, sizes.second, sizes.susceptibility}, 3);
    end_row(output);
}

struct bin_table bin_table_read(const char *path, const struct edge_table *edges) {
    struct table *table = table_open(path);
    struct bin_table bins = {.bin = table_column(table, "bin", COLUMN_LABEL, NULL)};
    bins.nodes = node_table_choose(table, edges);
    node_table_read(&bins.nodes, edges);
    const struct groups *groups = &bins.nodes.groups;
    size_t *sizes = cli_allocate(bins.bin->labels->count, sizeof *sizes);
    for (size_t group = 0; group < groups->count; group++) {
        const uint32_t *rows = groups_rows(groups, group);
        for (size_t i = 0; i < groups_size(groups, group); i++)
            if (++sizes[bins.bin->ids[rows[i]]] > bins.width)
                bins.width++;
        for (size_t i = 0; i < groups_size(groups, group); i++)
            sizes[bins.bin->ids[rows[i]]] = 0;
    }
    free(sizes);
    return bins;
}

void put_states_header(const struct edge_table *edges, const struct bin_table *bins,
                       const char *control) {
    struct output *output = output_standard();
    put_key_names(output, &edges->groups);
    put_text(output, "bin");
    put_text(output, control);
    put_text(output, "label");
    put_numbered_names(output, "x", bins->width);
    end_row(output);
}

struct watch watch_create(const struct bin_table *bins, const struct edge_table *edges,
                          size_t graph, size_t steps) {
    const struct node_table *table = &bins->nodes;
    const struct node_rows found = node_table_rows(table, edges, graph);
    if ((double)found.count * (double)steps > most_states)
        cli_fail("%zu nodes at %zu steps are more states than the limit of %g", found.count, steps,
                 most_states);
    struct watch watch = {found.count, cli_allocate(found.count, sizeof(uint32_t)),
                          cli_allocate(found.count, sizeof(uint32_t)),
                          cli_allocate(steps, found.count)};
    double *ranks = cli_allocate(found.count, sizeof *ranks);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t row = found.rows[i];
        if (found.nodes[i] == NO_NODE)
            table_fail(table->table, row, table->node, "'%s' is not a node of %s",
                       labels_text(table->node->labels, table->node->ids[row]), edges->table->path);
        ranks[i] = bins->bin->ids[row];
        watch.nodes[i] = i;
    }
    rows_sort(watch.nodes, found.count, ranks);
    for (size_t i = 0; i < found.count; i++) {
        watch.bins[i] = (uint32_t)ranks[watch.nodes[i]];
        watch.nodes[i] = found.nodes[watch.nodes[i]];
    }
    free(ranks);
    free(found.nodes);
    return watch;
}

void put_states(struct output *output, const char *keys, const struct bin_table *bins,
                struct watch *watch, const struct control *control, double threshold) {
    for (size_t first = 0, end = 0; first < watch->count; first = end) {
        while (end < watch->count && watch->bins[end] == watch->bins[first])
            end++;
        for (size_t step = 0; step < control->steps; step++) {
            put_cells(output, keys);
            put_label(output, bins->bin->labels, watch->bins[first]);
            put_time(output, control->values[step], control->is_date);
            put_count(output, control->values[step] >= threshold);
            for (size_t i = first; i < end; i++)
                put_count(output, watch->states[step * watch->count + i]);
            for (size_t i = end - first; i < bins->width; i++)
                put_real(output, NAN);
            end_row(output);
        }
    }
    free(watch->nodes);
    free(watch->bins);
    free(watch->states);
}
