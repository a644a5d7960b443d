#include "epidemic/surveillance.h"
#include "outbreak_site.h"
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

enum { MOST_REPORTS = 100000000 };

struct task {
    struct edge_table *edges;
    const struct outbreak_site *sites;
    struct outbreak_request request;
    double every, until;
    size_t runs, seed;
    bool summary;
};

/* At regular times, up to `until` or, if that is NaN, to the end. */
static void put_reports(struct output *output, double every, double until, const char *keys,
                        uint32_t nodes, const struct outbreak *outbreak,
                        const struct disease *disease) {
    const double last = isnan(until) ? ceil(surveillance_duration(outbreak) / every)
                                     : floor(until / every * (1 + 1e-12));
    if (last >= MOST_REPORTS)
        cli_fail("a run has more rows than the limit of %d; give a larger --every", MOST_REPORTS);
    const size_t count = (size_t)last + 1;
    struct report *reports = cli_allocate(count, sizeof *reports);
    surveillance_reports(outbreak, every, count, reports);
    struct output cells = {0};
    put_reals(&cells, (double[]){disease->rate, disease->gamma}, 2);
    char *rates = output_take_cells(&cells);
    for (size_t i = 0, cases = 0, recoveries = 0; i < count; i++) {
        cases += reports[i].cases;
        recoveries += reports[i].recoveries;
        put_cells(output, keys);
        put_real(output, (double)i * every);
        put_count(output, nodes - outbreak->immune - cases);
        put_count(output, cases - recoveries);
        put_count(output, outbreak->immune + recoveries);
        put_count(output, reports[i].cases);
        put_cells(output, rates);
        end_row(output);
    }
    free(rates);
    free(reports);
}

static void put_summary(struct output *output, const char *keys, uint32_t nodes, double branching,
                        const struct outbreak *outbreak, const struct disease *disease) {
    struct peak peak;
    cli_check(surveillance_peak(outbreak, &peak));
    const double r0 = outbreak_r0(disease->rate, disease->gamma, branching);
    put_cells(output, keys);
    put_count(output, nodes);
    put_count(output, outbreak->size);
    put_count(output, peak.infected);
    put_reals(
        output,
        (double[]){peak.time, surveillance_duration(outbreak), disease->rate, disease->gamma, r0},
        5);
    end_row(output);
}

static void simulate(void *context, size_t index, struct output *output) {
    static _Thread_local struct outbreak outbreak;
    const struct task *task = context;
    const struct outbreak_site *site = &task->sites[index / task->runs];
    const uint32_t nodes = site->graph.nodes;
    const char *graph_keys = groups_cells(&task->edges->groups, index / task->runs);
    const size_t run = index % task->runs + 1;
    struct random random = random_stream(task->seed, "sir-network", graph_keys, run);
    const struct disease disease = outbreak_site_begin(site, &task->request, &random, &outbreak);
    cli_check(outbreak_spread(&outbreak, &site->graph, &disease));

    struct output cells = {0};
    put_cells(&cells, graph_keys);
    put_count(&cells, run);
    char *keys = output_take_cells(&cells);
    if (task->summary)
        put_summary(output, keys, nodes, site->branching, &outbreak, &disease);
    else
        put_reports(output, task->every, task->until, keys, nodes, &outbreak, &disease);
    free(keys);
}

int main(int argc, char **argv) {
    struct task task = {.request = {.rate = {NAN, NAN}, .r0 = {NAN, NAN}, .gamma = {1, 1}},
                        .every = 1,
                        .until = NAN,
                        .runs = 1,
                        .seed = 1};
    struct outbreak_request *request = &task.request;
    const char *initial = "1";
    const char *immune = NULL;
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_DRAW("rate", &request->rate, 0, 1e12, "Rate of infection along an edge"),
        OPTION_DRAW("r0", &request->r0, 0, 1e12, "Reproduction number, in place of --rate"),
        OPTION_DRAW("gamma", &request->gamma, 1e-12, 1e12, "Rate of recovery"),
        OPTION_TEXT("initial", &initial, "NODES", "First cases: " NODE_CHOICE_HELP),
        OPTION_TEXT("immune", &immune, "NODES", "Nodes that cannot be infected, in the same forms"),
        OPTION_FLAG("directed", &request->directed, "Infect only from source to target"),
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
    request->initial = node_choice_parse("initial", initial);
    request->immune = node_choice_parse("immune", immune);
    if (request->initial.names.count == 0 && request->initial.amount.low == 0)
        cli_misuse("--initial: an outbreak needs a first case; write a node named 0 as '0,'");

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    task.sites = outbreak_sites(task.edges, request);
    put_key_names(output_standard(), &task.edges->groups);
    put_header(task.summary ? "run,nodes,final_size,peak,peak_time,duration,rate,gamma,r0"
                            : "run,time,S,I,R,new,rate,gamma");
    jobs_run_shard(shard, task.edges->groups.count * task.runs, simulate, &task);
    return output_finish();
}
