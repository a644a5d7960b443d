#include "format/node_choice.h"
#include "format/outbreak_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Simulate outbreaks on a contact network, exactly and in continuous time.\n\n"
               "An infected node infects each neighbour at --rate, and recovers at --gamma. From "
               "--r0, T = R0 / (<k^2> / <k> - 1) and rate = gamma T / (1 - T). A rate, count or "
               "share written LOW..HIGH is drawn for each run.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, run time S I R new rate gamma, until nobody is infected. R includes the "
              "immune, and the first cases are new at time 0. --summary gives the keys, run nodes "
              "final_size (first cases included) peak peak_time duration rate gamma r0.",
    .example = "gen-graph --model poisson --nodes 1000 --degree 5 |\n"
               "sir-network --r0 2 --gamma 0.25 --initial 5 --runs 3",
    .source = "the Markovian SIR model on a network, as in paper STS506.",
};

struct site {
    struct graph graph;
    double branching;
    uint32_t *initial, *immune;
};

struct task {
    struct edge_table *edges;
    struct site *sites;
    struct draw rate, r0, gamma;
    struct node_choice initial, immune;
    double every, until;
    size_t runs, seed;
    bool directed, summary;
};

static void prepare_site(void *context, size_t group, struct output *output) {
    (void)output;
    const struct task *task = context;
    struct site *site = &task->sites[group];
    site->graph =
        edge_table_graph(task->edges, group, task->directed ? GRAPH_FORWARD : GRAPH_UNDIRECTED);
    site->branching = outbreak_branching(&site->graph, task->directed);
}

static void check_site(const struct task *task, size_t group) {
    struct site *site = &task->sites[group];
    const uint32_t nodes = site->graph.nodes;
    const char *which = groups_describe(&task->edges->groups, group);
    if (task->r0.high > 0 && task->r0.high >= site->branching)
        cli_fail("--r0: %g is impossible; the edges%s allow only an R0 below %.6g", task->r0.high,
                 which, site->branching);
    site->initial = node_choice_find(&task->initial, task->edges, group);
    site->immune = node_choice_find(&task->immune, task->edges, group);
    const size_t wanted = task->initial.names.count +
                          node_choice_count(&task->initial, nodes, NULL) +
                          task->immune.names.count + node_choice_count(&task->immune, nodes, NULL);
    bool *immune = cli_allocate(nodes, sizeof *immune);
    for (size_t i = 0; i < task->immune.names.count; i++)
        immune[site->immune[i]] = true;
    for (size_t i = 0; i < task->initial.names.count; i++)
        if (immune[site->initial[i]])
            cli_misuse("node '%s' is both --initial and --immune", task->initial.names.items[i]);
    free(immune);
    if (wanted > nodes)
        cli_fail("--initial and --immune come to %zu, more than the %u node%s%s", wanted, nodes,
                 plural(nodes), which);
}

static void assign(struct outbreak *outbreak, enum role role, const struct node_choice *choice,
                   const uint32_t *named, uint32_t nodes, struct random *random) {
    for (size_t i = 0; i < choice->names.count; i++)
        outbreak_assign(outbreak, named[i], role);
    for (size_t left = node_choice_count(choice, nodes, random); left > 0;)
        left -= outbreak_assign(outbreak, (uint32_t)random_below(random, nodes), role);
}

static struct contagion draw_contagion(const struct task *task, const struct site *site,
                                       struct random *random) {
    const double gamma = random_between(random, task->gamma.low, task->gamma.high);
    const struct draw *given = isnan(task->r0.low) ? &task->rate : &task->r0;
    const double value = random_between(random, given->low, given->high);
    const double rate =
        given == &task->r0 && value > 0 ? gamma * value / (site->branching - value) : value;
    return (struct contagion){rate, gamma, random_bits(random)};
}

static void simulate(void *context, size_t index, struct output *output) {
    static _Thread_local struct outbreak outbreak;
    const struct task *task = context;
    const struct site *site = &task->sites[index / task->runs];
    const uint32_t nodes = site->graph.nodes;
    const char *graph_keys = groups_cells(&task->edges->groups, index / task->runs);
    const size_t run = index % task->runs + 1;
    struct random random = random_stream(task->seed, "sir-network", graph_keys, run);
    const struct contagion contagion = draw_contagion(task, site, &random);

    /* Named nodes get their role first, so that those picked at random avoid them. */
    const bool immune_first = task->immune.names.count > 0;
    cli_check(outbreak_begin(&outbreak, nodes));
    if (immune_first)
        assign(&outbreak, ROLE_IMMUNE, &task->immune, site->immune, nodes, &random);
    assign(&outbreak, ROLE_FIRST_CASE, &task->initial, site->initial, nodes, &random);
    if (!immune_first)
        assign(&outbreak, ROLE_IMMUNE, &task->immune, site->immune, nodes, &random);
    cli_check(outbreak_spread(&outbreak, &site->graph, &contagion));

    struct output cells = {0};
    put_cells(&cells, graph_keys);
    put_count(&cells, run);
    char *keys = output_take_cells(&cells);
    if (task->summary)
        put_outbreak_summary(output, keys, nodes, site->branching, &outbreak, &contagion);
    else
        put_outbreak_reports(output, task->every, task->until, keys, nodes, &outbreak, &contagion);
    free(keys);
}

int main(int argc, char **argv) {
    struct task task = {.rate = {NAN, NAN},
                        .r0 = {NAN, NAN},
                        .gamma = {1, 1},
                        .every = 1,
                        .until = NAN,
                        .runs = 1,
                        .seed = 1};
    const char *initial = "1";
    const char *immune = NULL;
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_DRAW("rate", &task.rate, 0, 1e12, "Rate of infection along an edge"),
        OPTION_DRAW("r0", &task.r0, 0, 1e12, "Reproduction number, in place of --rate"),
        OPTION_DRAW("gamma", &task.gamma, 1e-12, 1e12, "Rate of recovery"),
        OPTION_TEXT("initial", &initial, "NODES", "First cases: " NODE_CHOICE_HELP),
        OPTION_TEXT("immune", &immune, "NODES", "Nodes that cannot be infected, in the same forms"),
        OPTION_FLAG("directed", &task.directed, "Infect only from source to target"),
        OPTION_REAL("every", &task.every, 1e-15, 1e15, "Time between rows"),
        OPTION_REAL("until", &task.until, 0, 1e15, "Give every run rows up to just this time"),
        OPTION_RUNS(&task.runs),
        OPTION_SUMMARY(&task.summary, "A row per run, from the exact times"),
        OPTION_SEED(&task.seed),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("rate", "r0");
    cli_exclude("summary", "until");
    if (!cli_given("rate") && !cli_given("r0"))
        cli_misuse("give --rate or --r0");
    if (task.until / task.every >= MOST_REPORTS)
        cli_misuse("--until: more rows in a run than the limit of %d", MOST_REPORTS);
    task.initial = node_choice_parse("initial", initial);
    task.immune = node_choice_parse("immune", immune);
    if (task.initial.names.count == 0 && task.initial.amount.low == 0)
        cli_misuse("--initial: an outbreak needs a first case; write a node named 0 as '0,'");

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    const size_t graphs = task.edges->groups.count;
    task.sites = cli_allocate(graphs, sizeof *task.sites);
    jobs_run(graphs, prepare_site, &task);
    for (size_t group = 0; group < graphs; group++)
        check_site(&task, group);
    edge_table_note(task.edges);
    put_key_names(output_standard(), &task.edges->groups);
    put_header(task.summary ? "run,nodes,final_size,peak,peak_time,duration,rate,gamma,r0"
                            : "run,time,S,I,R,new,rate,gamma");
    jobs_run_shard(shard, graphs * task.runs, simulate, &task);
    return output_finish();
}
