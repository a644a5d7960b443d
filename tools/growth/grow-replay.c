#include "replay_table.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Add the links of a directed network one by one, and follow its giant components.\n\n"
        "Links come in file order, in random orders, or as the younger of their two nodes "
        "appears. Repeats merge, and loops stay.",
    .input = EDGE_LIST_INPUT,
    .output = "run order links fraction density, and the measures of grow-percolate; those of "
              "damage need --damage. With --ages there is also age_rank, that of the latest link, "
              "and each rank's last row is its boundary. With --summary: nodes links density and "
              "the measures of the whole network.",
    .example = "grow-percolate --nodes 500 --until 5 --emit edges | grow-replay --shuffle --runs 3",
    .source = "Alexander (2021), section 2.3.5.",
};

struct task {
    struct replay_request request;
    const struct replay *replays;
    size_t runs, seed;
};

static void write_run(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t run = job % task->runs + 1;
    const char *keys = groups_cells(&task->request.edges->groups, job / task->runs);
    struct random random = random_stream(task->seed, "grow-replay", keys, run);
    put_replay(output, &task->request, &task->replays[job / task->runs], keys, run, &random);
}

int main(int argc, char **argv) {
    struct task task = {.request.every = 0.05, .runs = 1, .seed = 1};
    struct replay_request *request = &task.request;
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const char *ages = NULL;
    const char *rank = NULL;
    const char *damage = NULL;
    const struct option_spec options[] = {
        OPTION_FLAG("shuffle", &request->shuffle, "Add the links in random order"),
        OPTION_TEXT(
            "ages", &ages, "FILE",
            "Add them by age, from a table gene age_rank in which 1 is oldest; ties come at "
            "random, and undated nodes last"),
        OPTION_TEXT("rank", &rank, "COL", "Column of those ranks (default: age_rank or rank)"),
        OPTION_FLAG("regulators", &request->regulators,
                    "Keep only the nodes that are a source, and the links among them"),
        OPTION_TEXT("damage", &damage, "FILE", "A table node sensitivity damaged"),
        OPTION_REAL("every", &request->every, 1e-9, 1e9, "Links per node between rows"),
        OPTION_MOTIFS(&request->motifs),
        OPTION_SUMMARY(&request->summary, "A row per graph, for the whole network"),
        EDGE_OPTIONS(&columns),
        OPTION_RUNS(&task.runs),
        OPTION_SEED(&task.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("ages", "shuffle");
    cli_exclude("summary", "shuffle,ages,every");
    if (task.runs > 1 && !request->shuffle && !ages)
        cli_misuse("--runs needs --shuffle or --ages, as a file has only one order");
    if (rank && !ages)
        cli_misuse("--rank needs --ages");

    request->edges = edge_table_open(path, &columns);
    edge_table_read(request->edges);
    if (ages)
        request->ages = gene_table_ages(ages, rank, request->edges);
    if (damage)
        request->damage = gene_table_damage(damage, request->edges);
    task.replays = replays_prepare(request);
    put_replay_header(request);
    jobs_run_shard(shard, request->edges->groups.count * task.runs, write_run, &task);
    return output_finish();
}
