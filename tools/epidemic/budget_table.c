#include "budget_table.h"

#include "table/jobs.h"

static void choose(void *context, size_t group, struct output *output) {
    const struct budget_task *task = context;
    const struct edge_table *edges = task->sites.edges;
    const struct weighted_graph *network = &task->sites.items[group].network;
    const size_t runs = task->runs == UNSET ? task->usual_runs(network->graph.nodes) : task->runs;
    struct random random =
        random_stream(task->sites.request.seed, "budget", groups_cells(&edges->groups, group), 0);
    struct disease *diseases = cli_allocate(runs, sizeof *diseases);
    for (size_t run = 0; run < runs; run++)
        diseases[run] = outbreak_sites_disease(&task->sites, group, &random);
    const size_t budget = amount_of(task->budget, network->graph.nodes);
    uint32_t *chosen = cli_allocate(budget, sizeof *chosen);
    cli_check(task->choose(network, diseases, runs, budget, chosen));
    put_ranking(output, edges, group, (struct ranking){budget, chosen}, NULL);
    free(chosen);
    free(diseases);
}

void put_chosen_nodes(struct budget_task *task, const char *path) {
    amount_check("budget", task->budget);
    outbreak_sites_read(&task->sites, path);
    put_ranking_header(task->sites.edges, NULL);
    jobs_run_shard(task->shard, task->sites.edges->groups.count, choose, task);
}
