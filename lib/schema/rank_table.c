#include "schema/rank_table.h"

#include "table/jobs.h"

#include <stdlib.h>

void put_ranking_header(const struct edge_table *edges, const char *score) {
    put_key_names(output_standard(), &edges->groups);
    put_names(output_standard(), "rank,node");
    if (score)
        put_text(output_standard(), score);
    end_row(output_standard());
}

struct listing {
    const struct edge_table *edges;
    size_t group;
    const uint32_t *nodes;
    const double *scores;
};

static void put_ranks(const void *context, size_t first, size_t end, struct output *output) {
    const struct listing *listing = context;
    const char *keys = groups_cells(&listing->edges->groups, listing->group);
    for (size_t i = first; i < end; i++) {
        put_cells(output, keys);
        put_count(output, i + 1);
        put_node(output, listing->edges, listing->group, listing->nodes[i]);
        if (listing->scores)
            put_real(output, listing->scores[i]);
        end_row(output);
    }
}

void put_ranking(struct output *output, const struct edge_table *edges, size_t group,
                 struct ranking ranking, const double *scores) {
    jobs_put_rows(output, ranking.count, put_ranks,
                  &(struct listing){edges, group, ranking.nodes, scores});
}

static struct ranking read_graph(const struct node_table *nodes, const struct column *rank,
                                 const struct edge_table *edges, size_t group) {
    const struct node_rows found = node_table_rows(nodes, edges, group);
    uint32_t *order = cli_allocate(found.count, sizeof *order);
    double *ranks = cli_allocate(found.count, sizeof *ranks);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t row = found.rows[i];
        if (found.nodes[i] == NO_NODE)
            table_fail(nodes->table, row, nodes->node, "there is no node '%s'%s in %s",
                       labels_text(nodes->node->labels, nodes->node->ids[row]),
                       groups_describe(&edges->groups, group), edges->table->path);
        order[i] = i;
        ranks[i] = rank && !isnan(rank->numbers[row]) ? rank->numbers[row] : INFINITY;
    }
    rows_sort(order, found.count, ranks);
    struct ranking ranking = {.nodes = order};
    bool *listed = cli_allocate(edges->networks[group].edges.nodes, sizeof *listed);
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t node = found.nodes[order[i]];
        ranking.nodes[ranking.count] = node;
        ranking.count += !listed[node];
        listed[node] = true;
    }
    free(listed);
    free(ranks);
    free(found.nodes);
    return ranking;
}

struct ranking *rank_table_read(const char *path, const struct edge_table *edges) {
    struct table *table = table_open(path);
    const struct column *rank = table_find(table, "rank") != NO_FIELD
                                    ? table_column(table, "rank", COLUMN_NUMBER, NULL)
                                    : NULL;
    /* Asking by name keeps a list without a header from losing its first node. */
    table_column(table, "node", COLUMN_LABEL, NULL);
    struct node_table nodes = node_table_choose(table, edges);
    node_table_read(&nodes, edges);
    struct ranking *rankings = cli_allocate(edges->groups.count, sizeof *rankings);
    for (size_t group = 0; group < edges->groups.count; group++)
        if (nodes.group_of[group] != NO_LABEL)
            rankings[group] = read_graph(&nodes, rank, edges, group);
        else if (table->rows > 0)
            cli_note("%s has no nodes%s", table->path, groups_describe(&edges->groups, group));
    return rankings;
}

void amount_check(const char *option, double amount) {
    if (amount >= 1 && amount != floor(amount))
        cli_misuse("--%s: '%g' is neither a count nor a share under 1", option, amount);
}
