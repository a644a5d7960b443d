#include "graph/timeline.h"
#include "schema/series_table.h"
#include "state_table.h"
#include "table/date.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Add edges or nodes at their times, and measure the clusters.\n\n"
               "The threshold is when the second-largest cluster peaks, not counting islands or "
               "communities that join late. It is NA if nothing percolates. The onset is when the "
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

enum { MOST_STEPS = 10000000, MOST_WHOLE_STEPS = 2000, USUAL_STEPS = 201 };

enum label_rule { LABEL_THRESHOLD, LABEL_ONSET };

struct task {
    struct edge_table *edges;
    struct node_table nodes;
    const struct column *time; /* of the edges or of the nodes */
    struct bin_table bins;
    double from, to, every; /* NaN, or UNSET for `steps`, leaves the choice to the data */
    size_t steps;
    double share;
    enum label_rule label;
    bool summary;
    atomic_size_t timeless;
};

/* By default from the first edge to the last, in whole steps if the times are whole. */
static struct control choose_times(const struct task *task, const struct timeline *timeline) {
    const double first = timeline->count ? timeline_time(timeline, 0) : NAN;
    const double last = timeline->count ? timeline_time(timeline, timeline->count - 1) : NAN;
    const double from = isnan(task->from) ? fmin(first, task->to) : task->from;
    double to = isnan(task->to) ? fmax(last, from) : task->to;
    bool whole = from == floor(from);
    for (size_t i = 0; i < timeline->edges->count && whole; i++)
        whole = !(timeline->times[i] > floor(timeline->times[i]));
    double every = task->every;
    if (isnan(every) && task->steps == UNSET && whole)
        every = fmax(1, ceil((to - from) / MOST_WHOLE_STEPS));
    double steps = task->steps == UNSET ? USUAL_STEPS : (double)task->steps;
    if (!isnan(every)) {
        const double span = (to - from) / every;
        steps = 1 + (isnan(task->to) ? ceil(span - 1e-9) : floor(span + 1e-9));
        to = from + (steps - 1) * every;
    }
    if (steps > MOST_STEPS)
        cli_fail("--every: %.3g steps are above the limit of %d", steps, MOST_STEPS);
    struct control times = control_between(from, to, isnan(from) ? 0 : (size_t)steps);
    times.is_date = task->time->is_date;
    whole &= times.is_date || every == floor(every);
    for (size_t step = 0; step < times.steps && whole; step++)
        times.values[step] = round(times.values[step]);
    return times;
}

static struct timeline_events find_events(const struct task *task, const struct timeline *timeline,
                                          double until) {
    struct timeline_events events;
    cli_check(timeline_find_events(timeline, task->share, until, &events));
    return events;
}

static void write_summary(const struct task *task, const char *keys,
                          const struct timeline *timeline, struct output *output) {
    const double until = isnan(task->to) ? INFINITY : task->to;
    const struct timeline_events events = find_events(task, timeline, until);
    put_cells(output, keys);
    put_count(output, timeline->edges->nodes);
    put_count(output, events.edges);
    put_time(output, events.threshold, task->time->is_date);
    put_time(output, events.onset, task->time->is_date);
    end_row(output);
}

static void write_steps(const struct task *task, size_t group, const struct timeline *timeline,
                        struct output *output) {
    const char *keys = groups_cells(&task->edges->groups, group);
    const struct control times = choose_times(task, timeline);
    if (task->bins.bin) {
        /* Labels come from the whole record, so that cutting it short does not move them. */
        const struct timeline_events events = find_events(task, timeline, INFINITY);
        const bool by_onset = task->label == LABEL_ONSET || isnan(events.threshold);
        struct watch watch = watch_create(&task->bins, task->edges, group, times.steps);
        cli_check(timeline_follow(timeline, times.values, times.steps, NULL, watch.nodes,
                                  watch.count, watch.states));
        put_states(output, keys, &task->bins, &watch, &times,
                   by_onset ? events.onset : events.threshold);
    } else {
        struct cluster_sizes *sizes = cli_allocate(times.steps, sizeof *sizes);
        cli_check(timeline_follow(timeline, times.values, times.steps, sizes, NULL, 0, NULL));
        for (size_t step = 0; step < times.steps; step++)
            put_sizes(output, keys, &times, step, sizes[step]);
        free(sizes);
    }
    free(times.values);
}

static void percolate(void *context, size_t group, struct output *output) {
    struct task *task = context;
    const struct network *network = &task->edges->networks[group];
    /* Where the edges are the table's rows, its column serves as it is. */
    double *copy = task->nodes.table
                       ? node_table_edge_times(&task->nodes, task->time, task->edges, group)
                   : network->rows ? network_numbers(network, task->time)
                                   : NULL;
    struct timeline timeline;
    cli_check(timeline_create(&network->edges, copy ? copy : task->time->numbers, &timeline));
    task->timeless += task->nodes.table ? 0 : network->edges.count - timeline.count;
    if (task->summary)
        write_summary(task, groups_cells(&task->edges->groups, group), &timeline, output);
    else
        write_steps(task, group, &timeline, output);
    timeline_free(&timeline);
    free(copy);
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
    struct task task = {.every = NAN, .steps = UNSET, .share = 0.1};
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
                      "From when label is 1; by default the onset with --node-times or where there "
                      "is no threshold, else the threshold"),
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
