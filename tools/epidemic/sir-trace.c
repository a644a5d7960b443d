#include "outbreak_site.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose = "List who infects whom in outbreaks on a contact network.\n\n"
               "With the same options and seed, these are the very outbreaks of sir-network.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, run time node infector: a row for each infection, in order of time. A "
              "first case has an empty infector.",
    .example = "gen-graph --model poisson --nodes 1000 --degree 5 | sir-trace --r0 2 --runs 3",
    .source = "Kiss, Miller and Simon (2017), Mathematics of Epidemics on Networks, appendix A.",
};

struct task {
    struct outbreak_sites sites;
    double until;
    size_t first, runs;
};

struct trace {
    const struct edge_table *edges;
    size_t group;
    struct outbreak_run run;
};

static void put_cases(const void *context, size_t first, size_t end, struct output *output) {
    const struct trace *trace = context;
    const struct course *course = &trace->run.outbreak->course;
    for (size_t i = first; i < end; i++) {
        put_cells(output, trace->run.keys);
        put_real(output, course->times[STAGE_INFECTED][i]);
        put_node(output, trace->edges, trace->group, course->nodes[i]);
        if (course->infectors[i] == NO_NODE)
            put_text(output, "");
        else
            put_node(output, trace->edges, trace->group, course->infectors[i]);
        end_row(output);
    }
}

static void simulate(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t group = job / task->runs;
    const struct trace trace = {task->sites.edges, group,
                                outbreak_sites_begin(&task->sites, group, job % task->runs + 1)};
    outbreak_sites_follow(&task->sites, group, &trace.run,
                          isnan(task->until) ? INFINITY : task->until, task->first);
    jobs_put_rows(output, trace.run.outbreak->course.count, put_cases, &trace);
    free(trace.run.keys);
}

int main(int argc, char **argv) {
    struct task task = {
        .sites.request = OUTBREAK_DEFAULTS, .until = NAN, .first = UNSET, .runs = 1};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OUTBREAK_OPTIONS(&task.sites.request),
        OPTION_REAL("until", &task.until, 0, 1e15, "Stop each run at this time"),
        OPTION_COUNT("first", &task.first, 1, MOST_CASES - 1, "Stop each run after so many cases"),
        OPTION_RUNS(&task.runs),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    outbreak_sites_read(&task.sites, path);
    put_key_names(output_standard(), &task.sites.edges->groups);
    put_header("run,time,node,infector");
    jobs_run_shard(shard, task.sites.edges->groups.count * task.runs, simulate, &task);
    return output_finish();
}
