#include "outbreak_site.h"

#include "table/jobs.h"

#include <stdlib.h>

struct task {
    struct edge_table *edges;
    struct outbreak_site *sites;
    bool directed;
};

static void build_site(void *context, size_t group, struct output *output) {
    (void)output;
    const struct task *task = context;
    struct outbreak_site *site = &task->sites[group];
    site->graph =
        edge_table_graph(task->edges, group, task->directed ? GRAPH_FORWARD : GRAPH_UNDIRECTED);
    site->branching = outbreak_branching(&site->graph, task->directed);
}

static void check_overlap(const struct outbreak_site *site,
                          const struct outbreak_request *request) {
    bool *immune = cli_allocate(site->graph.nodes, sizeof *immune);
    for (size_t i = 0; i < request->immune.names.count; i++)
        immune[site->immune[i]] = true;
    for (size_t i = 0; i < request->initial.names.count; i++)
        if (immune[site->initial[i]])
            cli_misuse("node '%s' is both --initial and --immune", request->initial.names.items[i]);
    free(immune);
}

static size_t most_chosen(const struct node_choice *choice, uint32_t nodes) {
    return choice->names.count + node_choice_count(choice, nodes, NULL);
}

struct outbreak_site *outbreak_sites(struct edge_table *edges,
                                     const struct outbreak_request *request) {
    const struct groups *groups = &edges->groups;
    struct outbreak_site *sites = cli_allocate(groups->count, sizeof *sites);
    jobs_run(groups->count, build_site, &(struct task){edges, sites, request->directed});
    for (size_t group = 0; group < groups->count; group++) {
        struct outbreak_site *site = &sites[group];
        const uint32_t nodes = site->graph.nodes;
        if (request->r0.high > 0 && request->r0.high >= site->branching)
            cli_fail("--r0: %g is impossible; the edges%s allow only an R0 below %.6g",
                     request->r0.high, groups_describe(groups, group), site->branching);
        site->initial = node_choice_find(&request->initial, edges, group);
        site->immune = node_choice_find(&request->immune, edges, group);
        check_overlap(site, request);
        const size_t wanted =
            most_chosen(&request->initial, nodes) + most_chosen(&request->immune, nodes);
        if (wanted > nodes)
            cli_fail("--initial and --immune come to %zu, more than the %u node%s%s", wanted, nodes,
                     plural(nodes), groups_describe(groups, group));
    }
    edge_table_note(edges);
    return sites;
}

static void assign(struct outbreak *outbreak, enum role role, const struct node_choice *choice,
                   const uint32_t *named, uint32_t nodes, struct random *random) {
    for (size_t i = 0; i < choice->names.count; i++)
        outbreak_assign(outbreak, named[i], role);
    outbreak_pick(outbreak, node_choice_count(choice, nodes, random), nodes, role, random);
}

struct disease outbreak_site_begin(const struct outbreak_site *site,
                                   const struct outbreak_request *request, struct random *random,
                                   struct outbreak *outbreak) {
    const double gamma = random_between(random, request->gamma.low, request->gamma.high);
    const bool by_r0 = !isnan(request->r0.low);
    const struct draw given = by_r0 ? request->r0 : request->rate;
    const double value = random_between(random, given.low, given.high);
    const struct disease disease = {by_r0 ? outbreak_rate(value, gamma, site->branching) : value,
                                    gamma, random_bits(random)};

    /* Named nodes get their role first, so that those picked at random avoid them. */
    const uint32_t nodes = site->graph.nodes;
    const bool immune_first = request->immune.names.count > 0;
    cli_check(outbreak_begin(outbreak, nodes));
    if (immune_first)
        assign(outbreak, ROLE_IMMUNE, &request->immune, site->immune, nodes, random);
    assign(outbreak, ROLE_FIRST_CASE, &request->initial, site->initial, nodes, random);
    if (!immune_first)
        assign(outbreak, ROLE_IMMUNE, &request->immune, site->immune, nodes, random);
    return disease;
}
