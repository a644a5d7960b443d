#include "schema/forecast_table.h"
#include "table/date.h"
#include "table/jobs.h"
#include "table/number.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

static const struct about about = {
    .purpose = "Turn the submissions to a forecast hub into one table of quantiles.\n\n"
               "Name CSV files, or a hub's folder model-output. A model is called as its files "
               "are, without the date, unless they have a column model_id. The origin is the week "
               "before the reference date, so our horizon is the hub's plus 1. Forecasts of weeks "
               "that were already observed are left out. Parquet files are counted and skipped.",
    .input = "CSV with reference_date, target, target_end_date, location, output_type, "
             "output_type_id and value.",
    .output = "model, region, origin, horizon, date, days, quantile and cases.",
    .example =
        "gen-cases | covid-clean | covid-forecast --weekly --quantiles --origins 2020-07-04 |\n"
        "hub-export --target cases > 2020-07-11-my-model.csv\n"
        "hub-import --target cases 2020-07-11-my-model.csv",
    .source = "The model output of the hubverse, as the CDC's hubs use it.",
    .many_inputs = true,
};

/* A hub has its models' folders in model-output, and their files in those. */
enum { DEEPEST_FOLDER = 2 };

struct file {
    char *path;
    size_t kept, observed, others; /* rows */
    struct labels targets;         /* that have quantiles; only if no row was kept */
};

struct task {
    const char *target;
    size_t count, capacity;
    struct file *files;
    size_t parquet, compressed;
};

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* Takes over the path, which is NULL for standard input. */
static void add_file(struct task *task, char *path) {
    task->files = cli_reserve(task->files, &task->capacity, task->count + 1, sizeof *task->files);
    task->files[task->count] = (struct file){0};
    task->files[task->count++].path = path;
}

/* Inside a folder, files of other kinds are no submissions. */
static void add_path(struct task *task, const char *path,
                     size_t depth) { // NOLINT(misc-no-recursion)
    struct dirent **entries;
    const int count = depth < DEEPEST_FOLDER ? scandir(path, &entries, is_visible, alphasort) : -1;
    if (count < 0 && depth < DEEPEST_FOLDER && errno == EACCES)
        cli_fail("%s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *inner = cli_format("%s/%s", path, entries[i]->d_name);
        add_path(task, inner, depth + 1);
        free(inner);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    else if (ends_with(path, ".parquet") || ends_with(path, ".arrow"))
        task->parquet++;
    else if (depth > 0 && ends_with(path, ".csv.gz"))
        task->compressed++;
    else if (depth == 0 || ends_with(path, ".csv"))
        add_file(task, cli_format("%s", path));
}

/* A new string: team-model, of 2025-01-04-team-model.csv. */
static char *model_of(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (strspn(name, "0123456789-") > DATE_SIZE && name[DATE_SIZE] == '-')
        name += DATE_SIZE + 1;
    return cli_format("%.*s", (int)strlen(name) - (ends_with(name, ".csv") ? 4 : 0), name);
}

struct submission {
    struct table *table;
    struct column *model; /* NULL if absent */
    struct column *reference, *target, *end, *location, *type, *level, *value;
};

static struct submission read_submission(const char *path) {
    struct table *table = table_open(path);
    struct submission file = {.table = table};
    if (table_find(table, "model_id") != NO_FIELD)
        file.model = table_column(table, "model_id", COLUMN_LABEL, NULL);
    file.reference = table_column(table, "reference_date", COLUMN_DATE, NULL);
    file.target = table_column(table, "target", COLUMN_LABEL, NULL);
    file.end = table_column(table, "target_end_date", COLUMN_DATE, NULL);
    file.location = table_column(table, "location", COLUMN_LABEL, NULL);
    file.type = table_column(table, "output_type", COLUMN_LABEL, NULL);
    file.level = table_column(table, "output_type_id", COLUMN_LABEL, NULL);
    file.value = table_column(table, "value", COLUMN_NUMBER, NULL);
    file.end->may_be_missing = true; /* as for the peak of a season */
    table_read(table);
    return file;
}

static bool is_same_task(const struct submission *file, size_t row, size_t other) {
    return file->end->numbers[row] == file->end->numbers[other] &&
           file->location->ids[row] == file->location->ids[other] &&
           file->reference->numbers[row] == file->reference->numbers[other] &&
           (!file->model || file->model->ids[row] == file->model->ids[other]);
}

/* Replaces `start` by the cells before a row's level. */
static void start_task(struct output *start, const struct submission *file, size_t row,
                       const char *model) {
    const double origin = file->reference->numbers[row] - 7;
    const double weeks = (file->end->numbers[row] - origin) / 7;
    if (weeks != floor(weeks))
        table_fail(file->table, row, file->end,
                   "this is not a whole number of weeks after the reference date");
    start->buffer.size = 0;
    put_text(start, file->model ? labels_text(file->model->labels, file->model->ids[row]) : model);
    put_label(start, file->location->labels, file->location->ids[row]);
    put_forecast_start(start, "", origin, (size_t)weeks, file->end->numbers[row], 7, true);
}

/* A new array: whether each label is this word, in any letter case. */
static bool *find_word(const struct labels *labels, const char *word) {
    bool *matches = cli_allocate(labels->count, sizeof *matches);
    for (uint32_t id = 0; id < labels->count; id++)
        matches[id] = strcasecmp(labels_text(labels, id), word) == 0;
    return matches;
}

/* Teams spell a level in several ways, so its cell is made from its number, once for each file. */
static const char *level_cell(const struct submission *file, size_t row, char **cells) {
    const uint32_t id = file->level->ids[row];
    if (!cells[id]) {
        const char *text = labels_text(file->level->labels, id);
        double level;
        number_parse_spelt(text, strlen(text), 0, &level);
        if (isnan(level))
            table_fail(file->table, row, file->level, "'%s' is not the level of a quantile", text);
        struct output cell = {0};
        put_real(&cell, level);
        cells[id] = output_take_cells(&cell);
    }
    return cells[id];
}

static void put_file(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    struct file *counts = &task->files[index];
    const struct submission file = read_submission(counts->path);
    if (index == 0) { /* only now, so that a wrong file leaves no table */
        put_names(output, "model,region,origin,horizon,date,days,quantile,cases");
        end_row(output);
    }
    bool *is_target = find_word(file.target->labels, task->target);
    bool *is_quantile = find_word(file.type->labels, "quantile");
    char **levels = cli_allocate(file.level->labels->count, sizeof *levels);
    char *model = model_of(file.table->path);
    struct output start = {0};
    for (size_t row = 0, before = SIZE_MAX; row < file.table->rows; row++) {
        if (!is_quantile[file.type->ids[row]] || !is_target[file.target->ids[row]]) {
            counts->others++;
            continue;
        }
        if (file.end->numbers[row] <= file.reference->numbers[row] - 7) {
            counts->observed++;
            continue;
        }
        if (before == SIZE_MAX || !is_same_task(&file, row, before))
            start_task(&start, &file, row, model);
        before = row;
        buffer_append(&output->buffer, start.buffer.bytes, start.buffer.size);
        put_cells(output, level_cell(&file, row, levels));
        put_real(output, file.value->numbers[row]);
        end_row(output);
        counts->kept++;
    }
    for (uint32_t id = 0; id < file.target->labels->count && counts->kept == 0; id++)
        labels_add(&counts->targets, labels_text(file.target->labels, id),
                   labels_size(file.target->labels, id));
    for (uint32_t id = 0; id < file.level->labels->count; id++)
        free(levels[id]);
    free(levels);
    free(is_target);
    free(is_quantile);
    free(start.buffer.bytes);
    free(model);
    table_close(file.table);
}

static void account(const struct task *task) {
    struct file all = {0};
    for (const struct file *file = task->files; file < task->files + task->count; file++) {
        all.kept += file->kept;
        all.observed += file->observed;
        all.others += file->others;
        for (uint32_t id = 0; id < file->targets.count; id++)
            labels_add(&all.targets, labels_text(&file->targets, id),
                       labels_size(&file->targets, id));
    }
    if (all.kept == 0 && all.targets.count > 0)
        cli_fail("no file has quantiles of coming weeks for the target '%s'; the targets are: %s",
                 task->target, list_join(labels_texts(&all.targets), all.targets.count, ", "));
    if (all.observed + all.others > 0)
        cli_note("left out %zu rows of other targets or types, and %zu of weeks already observed",
                 all.others, all.observed);
}

int main(int argc, char **argv) {
    struct task task = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("target", &task.target, "NAME",
                    "The hub's name of what is forecast, such as 'wk inc flu hosp' (required)"),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    if (!task.target)
        cli_misuse("--target NAME is required");

    const struct list inputs = cli_inputs();
    if (inputs.count == 0)
        add_file(&task, NULL);
    for (size_t i = 0; i < inputs.count; i++)
        add_path(&task, inputs.items[i], 0);
    if (task.parquet > 0)
        cli_note("skipped %zu Parquet file%s; the manual says how to convert them", task.parquet,
                 plural(task.parquet));
    if (task.compressed > 0)
        cli_note("skipped %zu compressed file%s; gunzip unpacks them", task.compressed,
                 plural(task.compressed));
    if (task.count == 0)
        cli_fail("%s: there is no CSV file here", inputs.items[0]);
    jobs_run(task.count, put_file, &task);
    account(&task);
    return output_finish();
}
