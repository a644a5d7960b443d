#include "outbreak_site.h"

#include "epidemic/chain.h"
#include "epidemic/reproduction.h"

static double r0_of(const struct outbreak_site *site, bool directed, double ratio) {
    double r0 = site->branching * ratio / (ratio + 1);
    if (site->network.weights)
        cli_check(reproduction_number(&site->network, directed, ratio, &r0));
    return r0;
}

static double ratio_of(const struct outbreak_site *site, bool directed, double r0) {
    double ratio = r0 > 0 ? r0 / (site->branching - r0) : 0;
    if (site->network.weights && r0 > 0)
        cli_check(reproduction_ratio(&site->network, directed, r0, &ratio));
    return ratio;
}

static void settle_rates(const struct outbreak_sites *sites, size_t group) {
    const struct outbreak_request *request = &sites->request;
    struct outbreak_site *site = &sites->items[group];
    cli_check(reproduction_number(&site->network, request->directed, INFINITY, &site->branching));
    if (request->r0.high > 0 && request->r0.high >= site->branching)
        cli_fail("--r0: %g is impossible; the edges%s allow only an R0 below %.6g",
                 request->r0.high, groups_describe(&sites->edges->groups, group), site->branching);
    site->ratio = isnan(request->r0.low) ? request->rate.low / request->gamma.low
                                         : ratio_of(site, request->directed, request->r0.low);
    site->r0 = r0_of(site, request->directed, site->ratio);
}

static void check_choices(const struct outbreak_sites *sites, size_t group) {
    const struct outbreak_request *request = &sites->request;
    const struct outbreak_site *site = &sites->items[group];
    const struct edge_table *edges = sites->edges;
    const uint32_t nodes = site->network.graph.nodes;
    bool *immune = cli_allocate(nodes, sizeof *immune);
    for (size_t i = 0; i < site->immune.count; i++)
        immune[site->immune.nodes[i]] = true;
    for (size_t i = 0; i < site->initial.count; i++)
        if (immune[site->initial.nodes[i]])
            cli_misuse("node '%s' is both --initial and --immune",
                       labels_text(edges->source->labels,
                                   network_label(&edges->networks[group], site->initial.nodes[i])));
    free(immune);
    const size_t first = site->initial.count + node_choice_count(&request->initial, nodes, NULL);
    const size_t wanted =
        first + site->immune.count + node_choice_count(&request->immune, nodes, NULL);
    if (first == 0)
        cli_fail("--initial: the outbreaks%s have no first case",
                 groups_describe(&edges->groups, group));
    if (wanted > nodes)
        cli_fail("--initial and --immune come to %zu, more than the %u node%s%s", wanted, nodes,
                 plural(nodes), groups_describe(&edges->groups, group));
}

void outbreak_sites_read(struct outbreak_sites *sites, const char *path) {
    struct outbreak_request *request = &sites->request;
    cli_exclude("rate", "r0");
    if (!cli_given("rate") && !cli_given("r0"))
        cli_misuse("give --rate or --r0");
    if (request->waning > 0 && !cli_given("until"))
        cli_misuse("--waning needs --until, as the outbreak may never end");
    if (node_choice_parse(&request->initial) && request->initial.amount.low == 0)
        cli_misuse("--initial: an outbreak needs a first case; write a node named 0 as '0,'");
    node_choice_parse(&request->immune);

    struct edge_table *edges = sites->edges = edge_table_open(path, &request->columns);
    struct weighted_graph *networks =
        weight_table_graphs(weight_table_read(edges, request->weight), edges, request->directed);
    struct ranking *initial = node_choice_find(&request->initial, edges);
    struct ranking *immune = node_choice_find(&request->immune, edges);
    sites->items = cli_allocate(edges->groups.count, sizeof *sites->items);
    for (size_t group = 0; group < edges->groups.count; group++) {
        sites->items[group] =
            (struct outbreak_site){networks[group], initial[group], .immune = immune[group]};
        settle_rates(sites, group);
        check_choices(sites, group);
    }
    free(networks);
    free(initial);
    free(immune);
}

struct disease outbreak_sites_disease(const struct outbreak_sites *sites, size_t group,
                                      struct random *random) {
    const struct outbreak_request *request = &sites->request;
    const struct outbreak_site *site = &sites->items[group];
    const double gamma = random_between(random, request->gamma.low, request->gamma.high);
    const bool by_r0 = !isnan(request->r0.low);
    const struct draw given = by_r0 ? request->r0 : request->rate;
    const double value = random_between(random, given.low, given.high);
    const double rate =
        !by_r0
            ? value
            : gamma * (value == given.low ? site->ratio : ratio_of(site, request->directed, value));
    return (struct disease){rate, gamma, request->latent, request->waning, random_bits(random)};
}

double outbreak_sites_r0(const struct outbreak_sites *sites, size_t group,
                         const struct disease *disease) {
    const struct outbreak_site *site = &sites->items[group];
    const double ratio = disease->rate / disease->gamma;
    return fabs(ratio - site->ratio) <= 1e-15 * ratio ? site->r0
                                                      : r0_of(site, sites->request.directed, ratio);
}

struct outbreak_run outbreak_sites_begin(const struct outbreak_sites *sites, size_t group,
                                         size_t run) {
    static _Thread_local struct outbreak outbreak;
    const struct outbreak_request *request = &sites->request;
    const struct outbreak_site *site = &sites->items[group];
    const uint32_t nodes = site->network.graph.nodes;
    const char *keys = groups_cells(&sites->edges->groups, group);
    struct random random = random_stream(request->seed, "sir-network", keys, run);
    const struct disease disease = outbreak_sites_disease(sites, group, &random);

    /* Named nodes get their role first, so that those picked at random avoid them. */
    cli_check(outbreak_begin(&outbreak, nodes));
    for (size_t i = 0; i < site->immune.count; i++)
        outbreak_assign(&outbreak, site->immune.nodes[i], ROLE_IMMUNE);
    for (size_t i = 0; i < site->initial.count; i++)
        outbreak_assign(&outbreak, site->initial.nodes[i], ROLE_FIRST_CASE);
    outbreak_pick(&outbreak, node_choice_count(&request->initial, nodes, &random), nodes,
                  ROLE_FIRST_CASE, &random);
    outbreak_pick(&outbreak, node_choice_count(&request->immune, nodes, &random), nodes,
                  ROLE_IMMUNE, &random);
    struct output cells = {0};
    put_cells(&cells, keys);
    put_count(&cells, run);
    return (struct outbreak_run){&outbreak, disease, output_take_cells(&cells)};
}

void outbreak_sites_follow(const struct outbreak_sites *sites, size_t group,
                           const struct outbreak_run *run, double until, size_t most) {
    cli_check(chain_follow(run->outbreak, &sites->items[group].network, &run->disease, until,
                           most < MOST_CASES ? most : MOST_CASES));
    if (run->outbreak->course.count == MOST_CASES)
        cli_fail("a run reaches the limit of %d cases; give an earlier --until", MOST_CASES);
}
