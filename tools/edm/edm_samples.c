#include "edm_samples.h"

#include "expression_table.h"
#include "num/stats.h"

#include <stdlib.h>

static struct samples gather(const struct edm_samples *input, struct edm_sample_job job,
                             struct arena *arena) {
    const struct edm_group *group = &input->data.items[job.group];
    struct coordinate *coordinates = cli_allocate(input->columns.count, sizeof *coordinates);
    for (size_t k = 0; k < input->columns.count; k++)
        coordinates[k].values = group->raw[input->columns.items[k]];
    struct problem problem = group->problem;
    problem.coordinates = coordinates;
    problem.dimension = input->columns.count;
    problem.target =
        input->next == NO_COLUMN ? coordinates[job.target].values : group->raw[input->next];
    problem.horizon = input->next == NO_COLUMN ? (ptrdiff_t)input->options.horizon : 0;
    const struct samples samples = samples_gather(&problem, arena);
    cli_check(arena->status);
    free(coordinates);
    return samples;
}

struct samples edm_samples_gather(const struct edm_samples *input, size_t job, struct arena *arena,
                                  uint64_t *seed) {
    const struct edm_sample_job *own = &input->jobs[job];
    struct random random = random_stream(input->options.seed, edm_samples_name(input, own->target),
                                         groups_cells(&input->data.groups, own->group), 0);
    *seed = random_bits(&random);
    return gather(input, *own, arena);
}

static void note_gaps(const struct edm_samples *input) {
    const size_t rows = input->data.table->rows;
    bool *incomplete = cli_allocate(rows, sizeof *incomplete);
    size_t count = 0, most = 0, worst = 0;
    for (size_t k = 0; k < input->columns.count; k++) {
        const double *values = input->data.columns[input->columns.items[k]]->numbers;
        size_t missing = 0;
        for (size_t row = 0; row < rows; row++)
            if (isnan(values[row])) {
                missing++;
                count += incomplete[row] ? 0 : 1;
                incomplete[row] = true;
            }
        worst = missing > most ? k : worst;
        most = missing > most ? missing : most;
    }
    if (count)
        cli_note("left out %zu of %zu rows for missing values; column '%s' lacks the most, %zu",
                 count, rows, edm_samples_name(input, worst), most);
    free(incomplete);
}

/* NULL, or a new string that says why the job cannot be done. */
static char *find_obstacle(const struct edm_samples *input, struct edm_sample_job job) {
    struct arena arena = {0};
    const struct samples samples = gather(input, job, &arena);
    const bool varies = stats_vary(samples.response, samples.learning);
    arena_close(&arena);
    const size_t needed = input->options.dimension + 2;
    const bool holds_out = input->options.table.predict;
    if (samples.learning < needed)
        return cli_format(
            "the library is too small: it has %zu complete row%s%s, and E = %zu needs %zu",
            samples.learning, plural(samples.learning), holds_out ? " outside --predict" : "",
            input->options.dimension, needed);
    if (holds_out && samples.count == samples.learning)
        return cli_format("--predict holds no complete row with a known target");
    return varies ? NULL
                  : cli_format("column '%s' is constant over the complete rows",
                               edm_samples_name(input, job.target));
}

/* The place of a column among the picks, at whose end it is put if it is new. */
static size_t place_of(struct picks *picks, size_t column) {
    size_t place = 0;
    while (place < picks->count && picks->items[place] != column)
        place++;
    picks->items[place] = column;
    picks->count += place == picks->count;
    return place;
}

static void choose_columns(struct edm_samples *input, struct picks named, bool every) {
    const struct picks varying = edm_table_varying(&input->data);
    const size_t width = input->data.width;
    input->columns.items = cli_allocate(width, sizeof(size_t));
    input->targets.items = cli_allocate(width, sizeof(size_t));
    for (size_t k = 0; k < varying.count; k++)
        if (varying.items[k] != input->next)
            input->columns.items[input->columns.count++] = varying.items[k];
    for (size_t i = 0; i < named.count; i++) {
        if (named.items[i] == input->next)
            cli_misuse("--next and --target name the same column");
        input->targets.items[input->targets.count++] = place_of(&input->columns, named.items[i]);
    }
    if (input->columns.count < 2)
        cli_fail("%s: a target and a candidate need two columns that vary",
                 input->data.table->path);
    for (size_t k = 0; named.count == 0 && k < (every ? input->columns.count : 1); k++)
        input->targets.items[input->targets.count++] = k;
}

static void refuse_genes_in_rows(const struct table *table,
                                 const struct edm_sample_options *options) {
    const char *target = options->targets ? list_split(options->targets, ',').items[0] : NULL;
    const enum expression_layout layout = expression_layout(table, target);
    if (layout != EXPRESSION_NO && !options->table.columns)
        cli_fail(
            "%s: %s genes in rows and cells in columns; expression-import turns it round (in a "
            "pipeline, "
            "GENES=rows). If the columns are the variables, give --columns '*' (CANDIDATES='*')",
            table->path, layout == EXPRESSION_YES ? "this table has" : "this table may have");
}

void edm_samples_read(struct edm_samples *input, const char *path, bool every) {
    const struct edm_sample_options *options = &input->options;
    struct edm_table *data = &input->data;
    cli_exclude("next", "horizon");
    *data = edm_table_open(path, &options->table);
    refuse_genes_in_rows(data->table, options);
    const struct picks named = edm_table_pick(data, options->targets, "--target");
    input->next = options->next ? edm_table_pick_one(data, options->next, "--next") : NO_COLUMN;
    if (options->next && named.count > 1)
        cli_misuse("--next goes with one --target");
    input->options.table.unordered =
        (options->next || options->horizon == 0) && options->table.exclusion == 0;
    edm_table_read(data, &options->table);
    choose_columns(input, named, every && !options->next);
    note_gaps(input);
    input->jobs = cli_allocate(data->groups.count, input->targets.count * sizeof *input->jobs);
    struct edm_omissions omissions = {0};
    for (size_t group = 0; group < data->groups.count; group++)
        for (size_t i = 0; i < input->targets.count; i++) {
            const struct edm_sample_job job = {group, input->targets.items[i]};
            if (!edm_omit(&omissions, group, find_obstacle(input, job)))
                input->jobs[input->count++] = job;
        }
    edm_report_omissions(data, &omissions, input->count);
}
