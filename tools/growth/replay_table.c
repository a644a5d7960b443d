#include "replay_table.h"

#include "growth/replay.h"
#include "table/jobs.h"

#include <stdlib.h>

struct task {
    const struct replay_request *request;
    struct replay *replays;
    atomic_size_t undated;
};

/* A column's values for the nodes that were selected. */
static double *values_of(const struct task *task, size_t group, const struct gene_table *genes,
                         const struct column *column, double absent, const uint32_t *originals) {
    double *values = gene_table_values(genes, column, task->request->edges, group, absent);
    for (uint32_t node = 0; node < task->replays[group].history.edges.nodes; node++)
        values[node] = values[originals[node]];
    return values;
}

static void take_node_values(struct task *task, size_t group, const uint32_t *originals) {
    struct replay *replay = &task->replays[group];
    struct history *history = &replay->history;
    const struct gene_table *ages = &task->request->ages;
    const struct gene_table *damage = &task->request->damage;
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
    const struct replay_request *request = task->request;
    struct replay *replay = &task->replays[group];
    struct edges *given = &request->edges->networks[group].edges;
    struct edges *edges = &replay->history.edges;
    uint32_t *originals = cli_allocate(given->nodes, sizeof *originals);
    size_t repeats;
    cli_check(replay_select(given, request->regulators, edges, originals, &repeats));
    edges_free(given);
    request->edges->repeats += repeats;
    take_node_values(task, group, originals);
    free(originals);

    const double *ranks = replay->ranks;
    if (ranks) {
        struct edges unsorted = *edges;
        cli_check(replay_sort(&unsorted, ranks, edges));
        edges_free(&unsorted);
        for (size_t i = 1; i < edges->count; i++)
            if (replay_rank(edges, ranks, i) != replay_rank(edges, ranks, i - 1))
                checkpoints_extend(&replay->checkpoints, edges->nodes, request->every, i);
    }
    if (request->summary)
        checkpoints_add(&replay->checkpoints, edges->count);
    else
        checkpoints_extend(&replay->checkpoints, edges->nodes, request->every, edges->count);
}

struct replay *replays_prepare(const struct replay_request *request) {
    const size_t graphs = request->edges->groups.count;
    struct task task = {.request = request, .replays = cli_allocate(graphs, sizeof(struct replay))};
    jobs_run(graphs, prepare, &task);
    const size_t repeats = request->edges->repeats;
    if (repeats > 0)
        cli_note("merged %zu repeated link%s", repeats, plural(repeats));
    if (task.undated > 0)
        cli_note("found no age for %zu node%s, whose links come last", (size_t)task.undated,
                 plural(task.undated));
    return task.replays;
}

void put_replay_header(const struct replay_request *request) {
    put_key_names(output_standard(), &request->edges->groups);
    put_names(output_standard(), request->summary     ? "nodes,links,density"
                                 : request->ages.rank ? "run,order,age_rank,links,fraction,density"
                                                      : "run,order,links,fraction,density");
    put_curve_header(request->damage.damaged, request->motifs);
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

void put_replay(struct output *output, const struct replay_request *request,
                const struct replay *replay, const char *keys, size_t number,
                struct random *random) {
    struct history history = replay->history;
    const bool shuffled = request->shuffle || replay->ranks;
    if (shuffled)
        cli_check(replay_shuffle(&replay->history.edges, replay->ranks, random, &history.edges));
    const char *order = replay->ranks ? "ancestral" : shuffled ? "random" : "file";
    const enum detail detail = request->motifs ? DETAIL_MOTIFS : DETAIL_CORRELATIONS;
    struct run run = {.replay = replay,
                      .edges = &history.edges,
                      .measures = curves_measure(&history, &replay->checkpoints, detail),
                      .keys = keys,
                      .order = request->summary ? NULL : order,
                      .number = number};
    jobs_put_rows(output, replay->checkpoints.count, put_rows, &run);
    measures_free(&run.measures);
    if (shuffled)
        edges_free(&history.edges);
}
