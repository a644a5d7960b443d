#include "num/random.h"
#include "table/groups.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Cut the nodes into bins, from the innermost onion layer outward.\n\n"
               "Nodes of one layer keep their order. The last bin may be smaller than the others.",
    .input = "node and layer, from onion-decompose.",
    .output = "bin node layer (or the column of --order), with bins numbered from 1.",
    .example = "gen-graph --model powerlaw | onion-decompose | onion-sample --size 20 --first 2",
    .source = "Mimar and Ghoshal (2021), A sampling-guided unsupervised learning method to capture "
              "percolation in complex networks.",
};

struct task {
    const struct column *node;
    struct groups groups;
    double *minus_depth; /* of each row, so that the highest sorts first */
    size_t size, first, spread, seed;
    struct sweep only;
    bool random, full;
};

static bool is_wanted(const struct task *task, size_t bin, size_t bins) {
    bool named = task->only.count == 0;
    for (size_t i = 0; i < task->only.count; i++)
        named |= task->only.values[i] == (double)(bin + 1);
    const bool on_grid = task->spread >= bins || bin * task->spread % bins < task->spread;
    return named && on_grid && bin < task->first;
}

/* Sorted rows lie all over the table, so their memory is asked for so many rows early. */
static const size_t AHEAD = 8;

struct ranking {
    const struct task *task;
    const char *keys;
    const uint32_t *rows;
    size_t bins;
};

/* Rows in a run share their bin and mostly their depth, so those cells are formatted once. */
static void put_nodes(const void *context, size_t first, size_t end, struct output *output) {
    const struct ranking *ranking = context;
    const struct task *task = ranking->task;
    struct output before = {0};
    struct output after = {0};
    double depth = NAN;
    for (size_t bin = first / task->size, i = first; i < end; i = ++bin * task->size) {
        if (bin >= ranking->bins || !is_wanted(task, bin, ranking->bins))
            continue;
        before.buffer.size = 0;
        put_cells(&before, ranking->keys);
        put_count(&before, bin + 1);
        for (; i < end && i < (bin + 1) * task->size; i++) {
            if (i + 2 * AHEAD < end) {
                __builtin_prefetch(&task->minus_depth[ranking->rows[i + 2 * AHEAD]]);
                __builtin_prefetch(&task->node->starts[ranking->rows[i + 2 * AHEAD]]);
                __builtin_prefetch(column_text(task->node, ranking->rows[i + AHEAD]));
            }
            if (-task->minus_depth[ranking->rows[i]] != depth) {
                depth = -task->minus_depth[ranking->rows[i]];
                after.buffer.size = 0;
                put_real(&after, depth);
            }
            buffer_append(&output->buffer, before.buffer.bytes, before.buffer.size);
            put_text(output, column_text(task->node, ranking->rows[i]));
            buffer_append(&output->buffer, after.buffer.bytes, after.buffer.size);
            end_row(output);
        }
    }
    free(before.buffer.bytes);
    free(after.buffer.bytes);
}

static void sample(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const char *keys = groups_cells(&task->groups, group);
    uint32_t *rows = task->groups.rows + task->groups.starts[group];
    const size_t count = groups_size(&task->groups, group);
    struct random random = random_stream(task->seed, "onion-sample", keys, 0);
    if (task->random)
        random_shuffle(&random, rows, count);
    else
        rows_sort(rows, count, task->minus_depth);
    const size_t bins =
        (count + (task->full && count > task->size ? 0 : task->size - 1)) / task->size;
    jobs_put_rows(output, count, put_nodes, &(struct ranking){task, keys, rows, bins});
}

int main(int argc, char **argv) {
    struct task task = {.size = 20, .first = UNSET, .spread = UNSET, .seed = 1};
    const char *by = NULL;
    const char *order = "layer";
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("size", &task.size, 1, 1e9, "Nodes in a bin"),
        OPTION_TEXT("order", &order, "COL", "Column to deal by, highest first, such as degree"),
        OPTION_COUNT("first", &task.first, 1, 1e9, "Keep only so many bins, from the first"),
        OPTION_SWEEP("only", &task.only, 1, 1e9, "Keep only these bins", .whole = true),
        OPTION_COUNT("spread", &task.spread, 1, 1e9, "Keep only so many bins, evenly spread"),
        OPTION_FLAG("full", &task.full, "Leave out a smaller last bin"),
        OPTION_FLAG("random", &task.random, "Deal the nodes at random, as a control"),
        OPTION_SEED(&task.seed),
        OPTION_BY(&by, "graph"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    struct table *table = table_open(cli_parse(argc, argv, &about, options));

    task.node = table_column(table, "node", COLUMN_TEXT, NULL);
    const struct column *depth = table_column(table, order, COLUMN_NUMBER, "--order");
    task.groups = groups_choose(table, by, "graph");
    table_read(table);
    groups_form(&task.groups, table);
    task.minus_depth = depth->numbers;
    for (size_t row = 0; row < table->rows; row++) {
        task.minus_depth[row] = -depth->numbers[row];
        if (isnan(task.minus_depth[row]))
            table_fail(table, row, depth, "the value is missing");
    }
    put_key_names(output_standard(), &task.groups);
    put_names(output_standard(), "bin,node");
    put_text(output_standard(), order);
    end_row(output_standard());
    jobs_run_shard(shard, task.groups.count, sample, &task);
    return output_finish();
}
