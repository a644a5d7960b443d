#include "graph/rewire.h"
#include "schema/weight_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Shuffle the edges of an undirected graph, and keep every node's degree.\n\n"
               "Pairs of edges swap ends, unless that would make a loop or a repeat. In the long "
               "run every graph with these degrees is equally likely, so the copies show what the "
               "degrees alone explain.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, source target. With --runs the one key is graph, which holds the input's "
              "keys and the run, so that every tool takes the copies one by one.",
    .example = "gen-graph --model watts-strogatz | graph-rewire --runs 5 | graph-stats",
    .source = "Fosdick, Larremore, Nishimura and Ugander (2018), SIAM Review 60, 315.",
};

struct task {
    struct edge_table *edges;
    struct weighted_graph *graphs;
    double attempts;
    size_t runs, seed;
    bool numbered;
    atomic_size_t rigid; /* copies with fewer swaps than edges */
};

struct copy {
    const struct task *task;
    size_t group;
    char *keys;
    struct edges edges;
};

static void put_rows(const void *context, size_t first, size_t end, struct output *output) {
    const struct copy *copy = context;
    for (size_t i = first; i < end; i++) {
        put_cells(output, copy->keys);
        put_node(output, copy->task->edges, copy->group, copy->edges.source[i]);
        put_node(output, copy->task->edges, copy->group, copy->edges.target[i]);
        end_row(output);
    }
}

/* A new string for put_cells: the keys and the run as one label, such as north-3. */
static char *name_copy(const struct groups *groups, size_t group, size_t run) {
    char *name = cli_format("%zu", run);
    for (size_t k = groups->key_count; k-- > 0;) {
        const struct column *key = groups->keys[k];
        char *longer = cli_format(
            "%s-%s", labels_text(key->labels, key->ids[*groups_rows(groups, group)]), name);
        free(name);
        name = longer;
    }
    struct output cells = {0};
    put_text(&cells, name);
    free(name);
    return output_take_cells(&cells);
}

static void write_copy(void *context, size_t job, struct output *output) {
    struct task *task = context;
    const size_t group = job / task->runs;
    const size_t run = job % task->runs + 1;
    const struct graph *graph = &task->graphs[group].graph;
    const char *keys = groups_cells(&task->edges->groups, group);
    struct copy copy = {task, group,
                        .keys = task->numbered ? name_copy(&task->edges->groups, group, run)
                                               : cli_format("%s", keys)};
    struct random random = random_stream(task->seed, "graph-rewire", keys, run);
    size_t swaps;
    cli_check(graph_edges(graph, &copy.edges));
    cli_check(
        rewire(&copy.edges, (size_t)(task->attempts * (double)copy.edges.count), &random, &swaps));
    task->rigid += swaps < copy.edges.count;
    jobs_put_rows(output, copy.edges.count, put_rows, &copy);
    for (uint32_t node = 0; node < graph->nodes; node++)
        if (graph_degree(graph, node) == 0) {
            put_cells(output, copy.keys);
            put_node(output, task->edges, group, node);
            put_text(output, "");
            end_row(output);
        }
    edges_free(&copy.edges);
    free(copy.keys);
}

int main(int argc, char **argv) {
    struct task task = {.attempts = 10, .runs = 1, .seed = 1};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_REAL("attempts", &task.attempts, 0, 1e6, "Swaps to try, per edge"),
        OPTION_RUNS(&task.runs),
        OPTION_SEED(&task.seed),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    task.numbered = cli_given("runs");

    task.edges = edge_table_open(path, &columns);
    task.graphs = weight_table_graphs(weight_table_read(task.edges, NULL), task.edges, false);
    if (task.numbered)
        put_text(output_standard(), "graph");
    else
        put_key_names(output_standard(), &task.edges->groups);
    put_header("source,target");
    jobs_run_shard(shard, task.edges->groups.count * task.runs, write_copy, &task);
    if (task.rigid > 0 && task.attempts > 0)
        cli_note("made fewer swaps than there are edges in %zu run%s: these degrees leave little "
                 "freedom, or --attempts is too low",
                 (size_t)task.rigid, plural(task.rigid));
    return output_finish();
}
