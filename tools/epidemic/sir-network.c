#include "epidemic/surveillance.h"
#include "outbreak_site.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Simulate outbreaks on a contact network, exactly and in continuous time.\n\n"
        "An infectious node infects each neighbour at --rate, times the edge's weight, and "
        "recovers at --gamma. Without weights, "
        "--r0 gives T = R0 / (<k^2> / <k> - 1) and rate = gamma T / (1 - T). A rate, count or "
        "share written LOW..HIGH is drawn for each run. All periods are exponential.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, run time S I R new rate gamma, until nobody is infected; --latent adds E "
              "after S. R includes the "
              "immune, and the first cases are new at time 0. --summary gives the keys, run nodes "
              "final_size (all infections, the first included) peak (of I) peak_time duration rate "
              "gamma r0.",
    .example = "gen-graph --model poisson --nodes 1000 --degree 5 |\n"
               "sir-network --r0 2 --gamma 0.25 --initial 5 --runs 3",
    .source = "the Markovian SIR model on a network, as in paper STS506; its relatives as in Kiss, "
              "Miller and Simon (2017), Mathematics of Epidemics on Networks.",
};

enum { MOST_REPORTS = 100000000 };

struct task {
    struct outbreak_sites sites;
    double every, until;
    size_t runs;
    bool summary, exposed;
};

static void put_reports(struct output *output, const struct task *task, uint32_t nodes,
                        const struct outbreak_run *run) {
    const struct course *course = &run->outbreak->course;
    const double last = isnan(task->until) ? ceil(surveillance_duration(course) / task->every)
                                           : floor(task->until / task->every * (1 + 1e-12));
    if (last >= MOST_REPORTS)
        cli_fail("a run has more rows than the limit of %d; give a larger --every", MOST_REPORTS);
    const size_t count = (size_t)last + 1;
    uint32_t *reports = cli_allocate(STAGES * count, sizeof *reports);
    const bool needed[STAGES] = {true, task->exposed, true, run->disease.waning > 0};
    for (enum stage stage = 0; stage < STAGES; stage++)
        if (needed[stage])
            surveillance_reports(course, stage, task->every, count, reports + stage * count);
    struct output cells = {0};
    put_reals(&cells, (double[]){run->disease.rate, run->disease.gamma}, 2);
    char *rates = output_take_cells(&cells);
    size_t reached[STAGES] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t stage = 0; stage < STAGES; stage++)
            reached[stage] += reports[stage * count + i];
        const size_t infectious = reached[task->exposed ? STAGE_INFECTIOUS : STAGE_INFECTED];
        put_cells(output, run->keys);
        put_real(output, (double)i * task->every);
        put_count(output, nodes - run->outbreak->immune + reached[STAGE_SUSCEPTIBLE] -
                              reached[STAGE_INFECTED]);
        if (task->exposed)
            put_count(output, reached[STAGE_INFECTED] - infectious);
        put_count(output, infectious - reached[STAGE_RECOVERED]);
        put_count(output,
                  run->outbreak->immune + reached[STAGE_RECOVERED] - reached[STAGE_SUSCEPTIBLE]);
        put_count(output, reports[i]);
        put_cells(output, rates);
        end_row(output);
    }
    free(rates);
    free(reports);
}

static void put_summary(struct output *output, const struct task *task, size_t group,
                        const struct outbreak_run *run) {
    const struct course *course = &run->outbreak->course;
    const double duration = surveillance_duration(course);
    struct peak peak;
    cli_check(surveillance_peak(course, fmin(duration, task->until), &peak));
    put_cells(output, run->keys);
    put_count(output, task->sites.items[group].network.graph.nodes);
    put_count(output, course->count);
    put_count(output, peak.infected);
    put_reals(output,
              (double[]){peak.time, isinf(duration) ? NAN : duration, run->disease.rate,
                         run->disease.gamma, outbreak_sites_r0(&task->sites, group, &run->disease)},
              5);
    end_row(output);
}

static void simulate(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t group = job / task->runs;
    const struct weighted_graph *network = &task->sites.items[group].network;
    const struct outbreak_run run = outbreak_sites_begin(&task->sites, group, job % task->runs + 1);
    if (run.disease.waning > 0 || (task->summary && !isnan(task->until)))
        outbreak_sites_follow(&task->sites, group, &run, task->until, MOST_CASES);
    else
        cli_check(outbreak_spread(run.outbreak, network, &run.disease));
    if (task->summary)
        put_summary(output, task, group, &run);
    else
        put_reports(output, task, network->graph.nodes, &run);
    free(run.keys);
}

int main(int argc, char **argv) {
    struct task task = {.sites.request = OUTBREAK_DEFAULTS, .every = 1, .until = NAN, .runs = 1};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OUTBREAK_OPTIONS(&task.sites.request),
        OPTION_REAL("every", &task.every, 1e-15, 1e15, "Time between rows"),
        OPTION_REAL("until", &task.until, 0, 1e15,
                    "Give every run rows up to just this time; in a summary, one that goes on has "
                    "no duration"),
        OPTION_RUNS(&task.runs),
        OPTION_SUMMARY(&task.summary, "A row per run, from the exact times"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!task.summary && task.until / task.every >= MOST_REPORTS)
        cli_misuse("--until: more rows in a run than the limit of %d", MOST_REPORTS);
    task.exposed = cli_given("latent");

    outbreak_sites_read(&task.sites, path);
    put_key_names(output_standard(), &task.sites.edges->groups);
    put_header(task.summary   ? "run,nodes,final_size,peak,peak_time,duration,rate,gamma,r0"
               : task.exposed ? "run,time,S,E,I,R,new,rate,gamma"
                              : "run,time,S,I,R,new,rate,gamma");
    jobs_run_shard(shard, task.sites.edges->groups.count * task.runs, simulate, &task);
    return output_finish();
}
