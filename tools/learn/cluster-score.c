#include "feature_table.h"
#include "learn/matching.h"
#include "table/jobs.h"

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

_Static_assert(NO_LABEL == NO_CLUSTER, "a missing cluster is passed on as it is");

struct task {
    struct groups groups;
    struct local_ids classes, clusters;
};

static void score(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const size_t first = task->groups.starts[group];
    const size_t count = groups_size(&task->groups, group);
    const size_t classes = task->classes.counts[group];
    const size_t clusters = task->clusters.counts[group];
    if (classes * clusters > MOST_CELLS)
        cli_fail("%zu labels times %zu clusters are above the limit of %d", classes, clusters,
                 MOST_CELLS);
    struct agreement agreement;
    cli_check(matching_agreement(task->classes.ids + first, task->clusters.ids + first, count,
                                 classes, clusters, &agreement));
    put_cells(output, groups_cells(&task->groups, group));
    put_count(output, count);
    put_reals(output,
              (double[]){agreement.accuracy, agreement.balanced_accuracy, agreement.majority}, 3);
    end_row(output);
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

    const struct column *classes = table_column(table, label, COLUMN_LABEL, "--label");
    const struct column *clusters = table_column(table, cluster, COLUMN_LABEL, "--cluster");
    struct task task = {.groups = groups_choose(table, by, STATE_KEYS)};
    table_read(table);
    groups_form(&task.groups, table);
    task.classes = groups_renumber(&task.groups, classes, NULL);
    task.clusters = groups_renumber(&task.groups, clusters, "NA,NaN");
    put_key_names(output_standard(), &task.groups);
    put_header("n,accuracy,balanced_accuracy,majority");
    jobs_run_shard(shard, task.groups.count, score, &task);
    return output_finish();
}
