#include "curve_table.h"
#include "gene_table.h"
#include "growth/replay.h"
#include "table/jobs.h"

#include <stdlib.h>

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

/* What all runs on one graph share. */
struct replay {
    struct history history; /* in file order, or by age */
    double *ranks;          /* of the nodes' ages, or NULL */
    struct checkpoints checkpoints;
};

struct task {
    struct edge_table *edges;
    struct gene_table ages, damage; /* all zero if not given */
    struct replay *replays;         /* of each graph */
    double every;
    size_t runs, seed;
    bool shuffle, regulators, summary, motifs;
    atomic_size_t undated;
};

/* A column's values for the nodes that were selected. */
static double *values_of(const struct task *task, size_t group, const struct gene_table *genes,
                         const struct column *column, double absent, const uint32_t *originals) {
    double *values = gene_table_values(genes, column, task->edges, group, absent);
    for (uint32_t node = 0; node < task->replays[group].history.edges.nodes; node++)
        values[node] = values[originals[node]];
    return values;
}

static void take_node_values(struct task *task, size_t group, const uint32_t *originals) {
    struct replay *replay = &task->replays[group];
    struct history *history = &replay->history;
    const struct gene_table *ages = &task->ages;
    const struct gene_table *damage = &task->damage;
    if (ages->rank) {
        replay->ranks = values_of(task, group, ages, ages->rank, INFINITY, originals);
        for (uint32_t node = 0; node < history->edges.nodes; node++)
            if (replay->ranks[node] == INFINITY)
                task->undated++;
    }
    if (damage->damaged) {
        history->sensitivity = values_of(task, group, damage, damage->sensitivity, NAN, originals);
        history->damaged = cli_allocate(history->edges.nodes, sizeof *history->damaged);
        double *flags = values_of(task, group, damage, damage->damaged, NAN, originals);
        for (uint32_t node = 0; node < history->edges.nodes; node++)
            history->damaged[node] = flags[node] != 0;
        free(flags);
    }
}

static void prepare(void *context, size_t group, struct output *output) {
    (void)output;
    struct task *task = context;
    struct replay *replay = &task->replays[group];
    struct edges *given = &task->edges->networks[group].edges;
    struct edges *edges = &replay->history.edges;
    uint32_t *originals = cli_allocate(given->nodes, sizeof *originals);
    size_t repeats;
    cli_check(replay_select(given, task->regulators, edges, originals, &repeats));
    edges_free(given);
    task->edges->repeats += repeats;
    take_node_values(task, group, originals);
    free(originals);

    const double *ranks = replay->ranks;
    if (ranks) {
        struct edges unsorted = *edges;
        cli_check(replay_sort(&unsorted, ranks, edges));
        edges_free(&unsorted);
        for (size_t i = 1; i < edges->count; i++)
            if (replay_rank(edges, ranks, i) != replay_rank(edges, ranks, i - 1))
                checkpoints_extend(&replay->checkpoints, edges->nodes, task->every, i);
    }
    if (task->summary)
        checkpoints_add(&replay->checkpoints, edges->count);
    else
        checkpoints_extend(&replay->checkpoints, edges->nodes, task->every, edges->count);
}

struct run {
    const struct replay *replay;
    const struct edges *edges; /* in the run's order */
    struct measures measures;
    const char *keys, *order; /* a summary has no order */
    size_t number;
};

static void put_rows(const void *context, size_t first, size_t end, struct output *output) {
    const struct run *run = context;
    const struct edges *edges = run->edges;
    for (size_t k = first; k < end; k++) {
        const size_t links = run->replay->checkpoints.ends[k];
        put_cells(output, run->keys);
        put_count(output, run->order ? run->number : edges->nodes);
        if (run->order)
            put_text(output, run->order);
        if (run->replay->ranks) {
            const double rank = replay_rank(edges, run->replay->ranks, links - 1);
            put_real(output, rank == INFINITY ? NAN : rank);
        }
        put_count(output, links);
        if (run->order)
            put_real(output, (double)links / (double)edges->count);
        put_real(output, (double)links / edges->nodes);
        put_curve_row(output, edges->nodes, &run->measures, k);
    }
}

static void write_run(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const struct replay *replay = &task->replays[job / task->runs];
    const size_t number = job % task->runs + 1;
    const char *keys = groups_cells(&task->edges->groups, job / task->runs);
    struct random random = random_stream(task->seed, "grow-replay", keys, number);
    struct history history = replay->history;
    const bool shuffled = task->shuffle || replay->ranks;
    if (shuffled)
        cli_check(replay_shuffle(&replay->history.edges, replay->ranks, &random, &history.edges));
    const char *order = replay->ranks ? "ancestral" : shuffled ? "random" : "file";
    const enum detail detail = task->motifs ? DETAIL_MOTIFS : DETAIL_CORRELATIONS;
    struct run run = {.replay = replay,
                      .edges = &history.edges,
                      .measures = curves_measure(&history, &replay->checkpoints, detail),
                      .keys = keys,
                      .order = task->summary ? NULL : order,
                      .number = number};
    jobs_put_rows(output, replay->checkpoints.count, put_rows, &run);
    measures_free(&run.measures);
    if (shuffled)
        edges_free(&history.edges);
}

int main(int argc, char **argv) {
    struct task task = {.every = 0.05, .runs = 1, .seed = 1};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const char *ages = NULL;
    const char *rank = NULL;
    const char *damage = NULL;
    const struct option_spec options[] = {
        OPTION_FLAG("shuffle", &task.shuffle, "Add the links in random order"),
        OPTION_TEXT(
            "ages", &ages, "FILE",
            "Add them by age, from a table gene age_rank in which 1 is oldest; ties come at "
            "random, and undated nodes last"),
        OPTION_TEXT("rank", &rank, "COL", "Column of those ranks (default: age_rank or rank)"),
        OPTION_FLAG("regulators", &task.regulators,
                    "Keep only the nodes that are a source, and the links among them"),
        OPTION_TEXT("damage", &damage, "FILE", "A table node sensitivity damaged"),
        OPTION_REAL("every", &task.every, 1e-9, 1e9, "Links per node between rows"),
        OPTION_MOTIFS(&task.motifs),
        OPTION_SUMMARY(&task.summary, "A row per graph, for the whole network"),
        EDGE_OPTIONS(&columns),
        OPTION_RUNS(&task.runs),
        OPTION_SEED(&task.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("ages", "shuffle");
    cli_exclude("summary", "shuffle,ages,every");
    if (task.runs > 1 && !task.shuffle && !ages)
        cli_misuse("--runs needs --shuffle or --ages, as a file has only one order");
    if (rank && !ages)
        cli_misuse("--rank needs --ages");

    task.edges = edge_table_open(path, &columns);
    edge_table_read(task.edges);
    if (ages)
        task.ages = gene_table_ages(ages, rank, task.edges);
    if (damage)
        task.damage = gene_table_damage(damage, task.edges);
    const size_t graphs = task.edges->groups.count;
    task.replays = cli_allocate(graphs, sizeof *task.replays);
    jobs_run(graphs, prepare, &task);
    const size_t repeats = task.edges->repeats;
    if (repeats > 0)
        cli_note("merged %zu repeated link%s", repeats, plural(repeats));
    if (task.undated > 0)
        cli_note("found no age for %zu node%s, whose links come last", (size_t)task.undated,
                 plural(task.undated));

    put_key_names(output_standard(), &task.edges->groups);
    put_names(output_standard(), task.summary     ? "nodes,links,density"
                                 : task.ages.rank ? "run,order,age_rank,links,fraction,density"
                                                  : "run,order,links,fraction,density");
    put_curve_header(task.damage.damaged, task.motifs);
    jobs_run_shard(shard, graphs * task.runs, write_run, &task);
    return output_finish();
}
