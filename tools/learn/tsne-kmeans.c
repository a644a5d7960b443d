#include "cli/progress.h"
#include "feature_table.h"
#include "learn/clustering.h"
#include "num/stats.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Embed rows in the plane with t-SNE, and cluster them with k-means.\n\n"
               "Equal rows share a point and a cluster. A row with a missing feature gets NA. "
               "Clusters are numbered from 0 in order of first appearance.",
    .input = "any table with numeric columns, such as the states of bond-percolate.",
    .output = "the columns that are not features, then tsne1 tsne2 cluster. With --summary: the "
              "keys, n, kl (the divergence of the map), silhouette, and the mean of the features, "
              "which is the best guide to good bins when there are no labels.",
    .example = "gen-graph --model powerlaw > graph.tsv\n"
               "onion-decompose graph.tsv | onion-sample --first 2 > bins.tsv\n"
               "bond-percolate --bins bins.tsv --steps 200 graph.tsv | tsne-kmeans --noise 0.01",
    .source = "van der Maaten (2014), JMLR 15, 3221; Mimar and Ghoshal (2021).",
};

struct task {
    struct feature_table samples;
    struct clustering_settings settings;
    const struct column **carried;
    size_t carried_count, seed;
    bool summary;
    atomic_size_t lowered;
};

static void write_rows(const struct task *task, size_t group, const uint32_t *kept, size_t count,
                       const struct clustering *clustering, struct output *output) {
    const uint32_t *rows = groups_rows(&task->samples.groups, group);
    for (size_t i = 0, next = 0; i < groups_size(&task->samples.groups, group); i++) {
        for (size_t k = 0; k < task->carried_count; k++)
            put_text(output, column_text(task->carried[k], rows[i]));
        double cells[] = {NAN, NAN, NAN};
        if (next < count && kept[next] == rows[i]) {
            const uint32_t point = clustering->point_of[next++];
            if (clustering->map.values)
                memcpy(cells, rows_at(&clustering->map, point), 2 * sizeof *cells);
            cells[2] = clustering->cluster_of[point];
        }
        put_reals(output, cells, 3);
        end_row(output);
    }
}

static void embed(void *context, size_t group, struct output *output) {
    struct task *task = context;
    const char *keys = groups_cells(&task->samples.groups, group);
    uint32_t *kept;
    const struct rows rows = feature_table_rows(&task->samples, group, NULL, &kept);
    const double mean = stats_moments(rows.values, rows.count * rows.width, 1).mean;
    struct random random = random_stream(task->seed, "tsne-kmeans", keys, 0);
    struct clustering clustering;
    cli_check(clustering_create(rows, &task->settings, &random, &clustering));
    task->lowered += clustering.perplexity < task->settings.tsne.perplexity;
    if (task->summary) {
        put_cells(output, keys);
        put_reals(
            output,
            (double[]){(double)rows.count, clustering.divergence, clustering.silhouette, mean}, 4);
        end_row(output);
    } else {
        write_rows(task, group, kept, rows.count, &clustering, output);
    }
    clustering_free(&clustering);
    free(rows.values);
    free(kept);
}

/* Asks for every column that is no feature, and writes the header. */
static void carry_columns(struct task *task, struct table *table, struct output *output) {
    bool *is_feature = cli_allocate(table->width, sizeof *is_feature);
    for (size_t k = 0; k < task->samples.features.count; k++)
        is_feature[task->samples.features.columns[k]->field] = true;
    task->carried = cli_allocate(table->width, sizeof *task->carried);
    for (size_t field = 0; field < table->width; field++)
        if (!is_feature[field] && !list_has(EMBEDDING_NAMES, table->names[field])) {
            task->carried[task->carried_count++] = table_column_at(table, field, COLUMN_TEXT);
            put_text(output, table->names[field]);
        }
    free(is_feature);
}

int main(int argc, char **argv) {
    static const char *const metrics[] = {"euclidean", "cosine", NULL};
    static const char *const spaces[] = {"tsne", "rows", NULL};
    struct task task = {
        .settings = {.tsne = {.perplexity = 30, .iterations = 750}, .clusters = 2, .restarts = 10},
        .seed = 1};
    struct clustering_settings *settings = &task.settings;
    struct feature_columns columns = {0};
    struct shard shard = {0};
    const char *control = NULL;
    const struct option_spec options[] = {
        OPTION_COUNT("clusters", &settings->clusters, 1, 1e5, "Clusters"),
        OPTION_CHOICE("cluster-on", &settings->space, spaces, "What to cluster; rows skips t-SNE"),
        OPTION_REAL("perplexity", &settings->tsne.perplexity, 1, 1e4,
                    "Effective neighbours, lowered to (distinct rows - 1) / 3 if need be"),
        OPTION_COUNT("iterations", &settings->tsne.iterations, 1, 1e6, "Steps of t-SNE"),
        OPTION_COUNT("restarts", &settings->restarts, 1, 1e6, "Starts of k-means"),
        OPTION_REAL("noise", &settings->noise, 0, 1e100,
                    "Deviation of Gaussian noise to add first"),
        OPTION_FLAG("standardize", &settings->standardize,
                    "Give each feature mean 0 and deviation 1"),
        OPTION_CHOICE("metric", &settings->metric, metrics, "Distance"),
        OPTION_COUNT("pca", &settings->components, 0, 1e5,
                     "Keep so many principal axes; 0 keeps all"),
        OPTION_TEXT("control", &control, "COLS",
                    "Columns that are no features, such as a temperature that was set"),
        OPTION_SUMMARY(&task.summary, "A row per group"),
        OPTION_SEED(&task.seed),
        FEATURE_OPTIONS(&columns),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    struct table *table = table_open(cli_parse(argc, argv, &about, options));
    settings->wants_silhouette = task.summary;

    const struct list controls = list_split(control, ',');
    for (size_t k = 0; k < controls.count; k++)
        table_column(table, controls.items[k], COLUMN_TEXT, "--control");
    task.samples = feature_table_choose(table, &columns);
    if (task.summary)
        put_key_names(output_standard(), &task.samples.groups);
    else
        carry_columns(&task, table, output_standard());
    feature_table_read(&task.samples);
    put_header(task.summary ? "n,kl,silhouette,mean" : EMBEDDING_NAMES);
    settings->tsne.progress = task.samples.groups.count == 1 ? progress_show : NULL;
    jobs_run_shard(shard, task.samples.groups.count, embed, &task);
    feature_table_note(&task.samples);
    if (task.lowered > 0)
        cli_note("lowered the perplexity to (distinct rows - 1) / 3 in %zu group%s", task.lowered,
                 plural(task.lowered));
    return output_finish();
}
