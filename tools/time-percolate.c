#include "format/series_table.h"
#include "format/state_table.h"
#include "graph/timeline.h"
#include "table/date.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Add edges or nodes at their times, and measure the clusters.\n\n"
               "The threshold is when the second-largest cluster peaks, and the onset is when the "
               "largest first holds --share of the nodes. Nodes that have not appeared count as "
               "single ones. What has no time never appears.",
    .input = EDGE_LIST_INPUT " It has a column of times, unless --node-times gives them.",
    .output = "time giant second susceptibility, as bond-percolate. With --summary: nodes edges "
              "threshold onset, counting the distinct edges that appear. With --bins: bin time "
              "label x1..xK.",
    .example = "gen-graph | awk '{print $0 \"\\t\" (NR > 1 ? NR * 37 % 100 : \"time\")}' |\n"
               "time-percolate --summary",
    .source = "Mimar and Ghoshal (2021), A sampling-guided unsupervised learning method to capture "
              "percolation in complex networks.",
};

enum label_rule { LABEL_THRESHOLD, LABEL_ONSET };
enum { MOST_WHOLE_STEPS = 2000, USUAL_STEPS = 201, MOST_STEPS = 10000000 };

struct task {
    struct edge_table *edges;
    struct node_table nodes;
    const struct column *time; /* of the edges or of the nodes */
    struct bin_table bins;
    double from, to, every, share;
    size_t steps;
    enum label_rule label;
    bool summary;
    atomic_size_t timeless;
};

static struct control choose_moments(const struct task *task, const struct timeline *timeline) {
    const double first = timeline->count ? timeline->times[timeline->order[0]] : NAN;
    const double last =
        timeline->count ? timeline->times[timeline->order[timeline->count - 1]] : NAN;
    const double from = isnan(task->from) ? fmin(first, task->to) : task->from;
    double to = isnan(task->to) ? fmax(last, from) : task->to;
    bool whole = from == floor(from);
    for (size_t i = 0; i < timeline->count; i++)
        whole = whole &&
                timeline->times[timeline->order[i]] == floor(timeline->times[timeline->order[i]]);
    double every = task->every;
    if (isnan(every) && task->steps == UNSET && whole)
        every = fmax(1, ceil((to - from) / MOST_WHOLE_STEPS));
    double steps = task->steps == UNSET ? USUAL_STEPS : (double)task->steps;
    if (!isnan(every)) {
        steps = (isnan(task->to) ? ceil((to - from) / every - 1e-9)
                                 : floor((to - from) / every + 1e-9)) +
                1;
        to = from + (steps - 1) * every;
    }
    if (steps > MOST_STEPS)
        cli_fail("--every: %.3g steps are above the limit of %d", steps, MOST_STEPS);
    struct control moments = control_between(from, to, isnan(from) ? 0 : (size_t)steps);
    moments.is_date = task->time->is_date;
    for (size_t step = 0;
         step < moments.steps && whole && (moments.is_date || every == floor(every)); step++)
        moments.values[step] = round(moments.values[step]);
    return moments;
}

static void write_summary(const struct task *task, const struct timeline *timeline, double until,
                          const struct timeline_events *events, struct output *output) {
    struct edges appeared;
    cli_check(edges_create(timeline->edges->nodes, timeline->count, &appeared));
    for (size_t i = 0; i < timeline->count && timeline->times[timeline->order[i]] <= until; i++)
        edges_add(&appeared, timeline->edges->source[timeline->order[i]],
                  timeline->edges->target[timeline->order[i]]);
    struct graph graph;
    cli_check(graph_build(&appeared, GRAPH_UNDIRECTED, &graph, NULL));
    put_count(output, graph.nodes);
    put_count(output, graph_arcs(&graph) / 2);
    put_time(output, events->peak, task->time->is_date);
    put_time(output, events->onset, task->time->is_date);
    end_row(output);
    graph_free(&graph);
    edges_free(&appeared);
}

static void write_steps(const struct task *task, size_t group, const struct timeline *timeline,
                        double threshold, struct output *output) {
    const char *keys = groups_cells(&task->edges->groups, group);
    const struct control moments = choose_moments(task, timeline);
    if (task->bins.bin) {
        struct watch watch = watch_create(&task->bins, task->edges, group, moments.steps);
        cli_check(timeline_follow(timeline, moments.values, moments.steps, NULL, watch.nodes,
                                  watch.count, watch.states));
        put_states(output, keys, &task->bins, &watch, &moments, threshold);
    } else {
        struct cluster_sizes *sizes = cli_allocate(moments.steps, sizeof *sizes);
        cli_check(timeline_follow(timeline, moments.values, moments.steps, sizes, NULL, 0, NULL));
        for (size_t step = 0; step < moments.steps; step++)
            put_sizes(output, keys, &moments, step, sizes[step]);
        free(sizes);
    }
    free(moments.values);
}

static void percolate(void *context, size_t group, struct output *output) {
    struct task *task = context;
    const struct network *network = &task->edges->networks[group];
    const size_t count = network->edges.count;
    double *times = task->nodes.table
                        ? node_table_edge_times(&task->nodes, task->time, task->edges, group)
                        : cli_allocate(count, sizeof *times);
    uint32_t *order = cli_allocate(count, sizeof *order);
    struct timeline timeline = {&network->edges, times, order, 0};
    for (uint32_t i = 0; i < count; i++) {
        times[i] = task->nodes.table ? times[i] : task->time->numbers[network_row(network, i)];
        order[timeline.count] = i;
        timeline.count += isnan(times[i]) ? 0 : 1;
    }
    task->timeless += task->nodes.table ? 0 : count - timeline.count;
    rows_sort(order, timeline.count, times);

    /* Labels come from the whole record, so that cutting it short does not move them. */
    const double until = task->summary && !isnan(task->to) ? task->to : INFINITY;
    struct timeline_events events;
    cli_check(timeline_find_events(&timeline, task->share, until, &events));
    if (task->summary) {
        put_cells(output, groups_cells(&task->edges->groups, group));
        write_summary(task, &timeline, until, &events, output);
    } else {
        const bool by_onset = task->label == LABEL_ONSET || isnan(events.peak);
        write_steps(task, group, &timeline, by_onset ? events.onset : events.peak, output);
    }
    free(order);
    free(times);
}

static const struct column *choose_time(struct table *table, const char *name) {
    struct column *time = roles_time(table, name);
    if (!time)
        table_fail_header(table, "name the column of times with --time");
    time->may_be_missing = time->keeps_clock = true;
    return time;
}

int main(int argc, char **argv) {
    static const char *const labels[] = {"threshold", "onset", NULL};
    struct task task = {.every = NAN, .share = 0.1, .steps = UNSET};
    struct edge_columns columns = {0};
    struct shard shard = {0};
    const char *node_times = NULL;
    const char *bins = NULL;
    const char *from = NULL;
    const char *to = NULL;
    int label = -1;
    const struct option_spec options[] = {
        OPTION_TIME(&columns.time),
        OPTION_TEXT("node-times", &node_times, "FILE",
                    "Table of node and time; an edge appears when both its nodes have"),
        OPTION_TEXT("from", &from, "TIME", "First time to write (default: that of the first edge)"),
        OPTION_TEXT("to", &to, "TIME", "Last time to write (default: that of the last edge)"),
        OPTION_REAL("every", &task.every, 1e-300, 1e300,
                    "Time between rows (default: 1, or the least whole number that gives at most "
                    "2000 steps; 200 steps if times are not whole)"),
        OPTION_COUNT("steps", &task.steps, 1, MOST_STEPS, "Number of rows, in place of --every"),
        OPTION_REAL("share", &task.share, 0, 1, "Share of the nodes that marks the onset"),
        OPTION_SUMMARY(&task.summary, "The threshold and onset of each graph"),
        OPTION_BINS(&bins),
        OPTION_CHOICE("label", &label, labels,
                      "From when label is 1; by default the onset with --node-times or where no "
                      "second cluster forms, else the threshold"),
        EDGE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("summary", "bins");
    cli_exclude("every", "steps");
    task.label = label >= 0 ? (enum label_rule)label : node_times ? LABEL_ONSET : LABEL_THRESHOLD;

    task.edges = edge_table_open(path, &columns);
    struct table *timed = node_times ? table_open(node_times) : task.edges->table;
    task.time = choose_time(timed, columns.time);
    task.from = from ? time_option("from", from, task.time->is_date) : NAN;
    task.to = to ? time_option("to", to, task.time->is_date) : NAN;
    if (task.from > task.to)
        cli_misuse("--to is before --from");
    edge_table_read(task.edges);
    if (node_times) {
        task.nodes = node_table_choose(timed, task.edges);
        node_table_read(&task.nodes, task.edges);
    }
    if (bins) {
        task.bins = bin_table_read(bins, task.edges);
        put_states_header(task.edges, &task.bins, "time");
    } else if (task.summary) {
        put_key_names(output_standard(), &task.edges->groups);
        put_header("nodes,edges,threshold,onset");
    } else {
        put_sizes_header(task.edges, "time");
    }
    jobs_run_shard(shard, task.edges->groups.count, percolate, &task);
    if (task.timeless > 0)
        cli_note("left out %zu edge%s without a time", task.timeless, plural(task.timeless));
    return output_finish();
}
