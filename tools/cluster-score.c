#include "format/feature_table.h"
#include "learn/matching.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Score a clustering against known labels.\n\n"
               "Clusters are matched one to one with labels, in the way that scores best. A row "
               "whose cluster is empty or NA counts as wrong.",
    .input = "any table with the columns label and cluster, such as that of tsne-kmeans.",
    .output = "the keys, n, accuracy, balanced_accuracy (the mean over the labels), and majority, "
              "the share of the commonest label, which one big cluster would score.",
    .example = "printf 'label,cluster\\ncat,1\\ncat,1\\ndog,0\\ndog,1\\n' | cluster-score",
    .source = "Mimar and Ghoshal (2021); Kuhn (1955) for the matching.",
};

enum { MOST_CELLS = 25000000 };

struct task {
    const struct column *label, *cluster;
    struct groups groups;
};

/* The row's value, numbered within its group. */
static uint32_t local_id(struct labels *seen, const struct column *column, uint32_t row) {
    const uint32_t id = column->ids[row];
    return labels_add(seen, labels_text(column->labels, id), labels_size(column->labels, id));
}

static bool has_cluster(const struct task *task, uint32_t row) {
    const char *name = labels_text(task->cluster->labels, task->cluster->ids[row]);
    return *name && !list_has("NA,NaN", name);
}

static void score(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const uint32_t *rows = groups_rows(&task->groups, group);
    const size_t count = groups_size(&task->groups, group);
    struct labels classes = {0};
    struct labels clusters = {0};
    for (size_t i = 0; i < count; i++) {
        local_id(&classes, task->label, rows[i]);
        local_id(&clusters, task->cluster, rows[i]);
    }
    const size_t width = clusters.count;
    if (classes.count * width > MOST_CELLS)
        cli_fail("%u labels times %zu clusters are above the limit of %d", classes.count, width,
                 MOST_CELLS);
    double *sizes = cli_allocate(classes.count * (width + 1), sizeof *sizes);
    double *counts = sizes + classes.count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t class = local_id(&classes, task->label, rows[i]);
        sizes[class]++;
        counts[class * width + local_id(&clusters, task->cluster, rows[i])] +=
            has_cluster(task, rows[i]);
    }
    struct agreement agreement;
    cli_check(matching_agreement(counts, sizes, classes.count, width, &agreement));
    put_cells(output, groups_cells(&task->groups, group));
    put_count(output, count);
    put_reals(output,
              (double[]){agreement.accuracy, agreement.balanced_accuracy, agreement.majority}, 3);
    end_row(output);
    free(sizes);
    labels_free(&classes);
    labels_free(&clusters);
}

int main(int argc, char **argv) {
    const char *label = "label";
    const char *cluster = "cluster";
    const char *by = NULL;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("label", &label, "COL", "Column of true classes"),
        OPTION_TEXT("cluster", &cluster, "COL", "Column of clusters"), OPTION_BY(&by, STATE_KEYS),
        OPTION_SHARD(&shard), OPTIONS_END};
    struct table *table = table_open(cli_parse(argc, argv, &about, options));

    struct task task = {.label = table_column(table, label, COLUMN_LABEL, "--label")};
    task.cluster = table_column(table, cluster, COLUMN_LABEL, "--cluster");
    task.groups = groups_choose(table, by, STATE_KEYS);
    table_read(table);
    groups_form(&task.groups, table);
    put_key_names(output_standard(), &task.groups);
    put_header("n,accuracy,balanced_accuracy,majority");
    jobs_run_shard(shard, task.groups.count, score, &task);
    return output_finish();
}
