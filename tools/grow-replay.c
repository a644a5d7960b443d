#include "format/curve_table.h"
#include "format/gene_table.h"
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
struct subject {
    struct history history;
    double *ranks;
    struct checkpoints checkpoints;
};

struct task {
    struct edge_table *edges;
    struct subject *subjects;
    struct gene_table ages, damage; /* all zero if not given */
    double every;
    size_t runs, seed;
    bool shuffle, regulators, summary, motifs;
    atomic_size_t undated;
};

/* A column's values for the nodes that were selected. */
static double *values_of(const struct task *task, size_t group, const struct gene_table *genes,
                         const struct column *column, double absent, const uint32_t *originals) {
    double *values = gene_table_values(genes, column, task->edges, group, absent);
    for (uint32_t node = 0; node < task->subjects[group].history.edges.nodes; node++)
        values[node] = values[originals[node]];
    return values;
}

static void take_node_values(struct task *task, size_t group, const uint32_t *originals) {
    struct subject *subject = &task->subjects[group];
    struct history *history = &subject->history;
    const struct gene_table *damage = &task->damage;
    if (task->ages.rank) {
        subject->ranks = values_of(task, group, &task->ages, task->ages.rank, INFINITY, originals);
        for (uint32_t node = 0; node < history->edges.nodes; node++)
            task->undated += subject->ranks[node] == INFINITY;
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
    struct subject *subject = &task->subjects[group];
    struct edges *given = &task->edges->networks[group].edges;
    struct edges *edges = &subject->history.edges;
    uint32_t *originals = cli_allocate(given->nodes, sizeof *originals);
    size_t repeats;
    cli_check(replay_select(given, task->regulators, edges, originals, &repeats));
    edges_free(given);
    task->edges->repeats += repeats;
    take_node_values(task, group, originals);
    free(originals);

    const double *ranks = subject->ranks;
    if (ranks) {
        struct edges unsorted = *edges;
        cli_check(replay_sort(&unsorted, ranks, edges));
        edges_free(&unsorted);
        for (size_t i = 1; i < edges->count; i++)
            if (replay_rank(edges, ranks, i) != replay_rank(edges, ranks, i - 1))
                checkpoints_extend(&subject->checkpoints, edges->nodes, task->every, i);
    }
    if (task->summary)
        checkpoints_add(&subject->checkpoints, edges->count);
    else
        checkpoints_extend(&subject->checkpoints, edges->nodes, task->every, edges->count);
}

static void write_run(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t run = job % task->runs + 1;
    const struct subject *subject = &task->subjects[job / task->runs];
    const char *keys = groups_cells(&task->edges->groups, job / task->runs);
    struct history history = subject->history;
    const bool shuffled = task->shuffle || subject->ranks;
    struct random random = random_stream(task->seed, "grow-replay", keys, run);
    if (shuffled)
        cli_check(replay_shuffle(&subject->history.edges, subject->ranks, &random, &history.edges));

    struct curves curves = curves_measure(&history, &subject->checkpoints, task->motifs);
    for (size_t k = 0; k < subject->checkpoints.count; k++) {
        const size_t links = subject->checkpoints.ends[k];
        put_cells(output, keys);
        put_count(output, task->summary ? history.edges.nodes : run);
        if (!task->summary)
            put_text(output, subject->ranks ? "ancestral" : shuffled ? "random" : "file");
        if (subject->ranks) {
            const double rank = replay_rank(&history.edges, subject->ranks, links - 1);
            put_real(output, rank == INFINITY ? NAN : rank);
        }
        put_count(output, links);
        if (!task->summary)
            put_real(output, (double)links / (double)history.edges.count);
        put_real(output, (double)links / history.edges.nodes);
        put_curve_row(output, &curves, k);
    }
    curves_free(&curves);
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
    const size_t graphs = task.edges->groups.count;
    if (ages)
        task.ages = gene_table_ages(ages, rank, task.edges);
    if (damage)
        task.damage = gene_table_damage(damage, task.edges);
    task.subjects = cli_allocate(graphs, sizeof *task.subjects);
    jobs_run(graphs, prepare, &task);
    if (task.edges->repeats > 0)
        cli_note("merged %zu repeated link%s", (size_t)task.edges->repeats,
                 plural(task.edges->repeats));
    if (task.undated > 0)
        cli_note("found no age for %zu node%s, whose links come last", (size_t)task.undated,
                 plural(task.undated));

    put_key_names(output_standard(), &task.edges->groups);
    put_names(output_standard(), task.summary ? "nodes,links,density"
                                 : ages       ? "run,order,age_rank,links,fraction,density"
                                              : "run,order,links,fraction,density");
    put_curve_header(damage, task.motifs);
    jobs_run_shard(shard, graphs * task.runs, write_run, &task);
    return output_finish();
}
