#include "edm/granger.h"
#include "edm_season.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Find which series drive which directly, and after how many rows.\n\n"
        "A cause is a series whose last five rows improve the forecast of another, beyond what "
        "that one's own past, a shared season and all other series give. Effects may be nonlinear, "
        "and the season is found from the data. A driver that is not in the table can pass for a "
        "link, and an effect within one row has no direction.",
    .input = "two or more columns of numbers, with a row for each time.",
    .output =
        "cause effect lag strength p q link, for each ordered pair. strength is the "
        "logarithm of the squared error without the cause over that with it, and q is p adjusted "
        "for the pairs of the group (Benjamini-Hochberg). link is yes if q is at most 0.05, unless "
        "links twice as strong explain it: its reverse, or two to a third series.",
    .example = "gen-dynamics --model logistic --rows 300 --spurious 2 | edm-granger",
    .source = "Granger (1969), with the random features of Rahimi and Recht (2007).",
};

struct task {
    struct edm_table data;
    struct picks series;
    double period;
};

static void test_group(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const size_t count = task->series.count;
    struct arena arena = {0};
    struct granger_pair *pairs = ARENA_TAKE(&arena, count * count, struct granger_pair);
    const struct panel panel = edm_panel(&task->data, group, task->series, &arena);
    const struct season season =
        edm_season(&task->data, group, &panel, task->period, GRANGER_HARMONICS);
    cli_check(granger_run(&panel, &season, pairs));
    size_t untested = 0;
    for (size_t i = 0; i < count * count; i++) {
        if (i / count == i % count)
            continue;
        untested += pairs[i].lag == 0;
        put_cells(output, groups_cells(&task->data.groups, group));
        put_text(output, task->data.names[task->series.items[i / count]]);
        put_text(output, task->data.names[task->series.items[i % count]]);
        put_reals(output,
                  (double[]){pairs[i].lag ? (double)pairs[i].lag : NAN, pairs[i].strength,
                             pairs[i].p, pairs[i].q},
                  4);
        put_text(output, pairs[i].link ? "yes" : "no");
        end_row(output);
    }
    if (untested)
        cli_note("could not test %zu of %zu pairs%s: an effect needs %d values that follow "
                 "another, and both series must vary",
                 untested, count * (count - 1), groups_describe(&task->data.groups, group),
                 GRANGER_FEWEST_TARGETS);
    arena_close(&arena);
}

int main(int argc, char **argv) {
    struct task task = {.period = NAN};
    struct edm_options table = EDM_OPTIONS_DEFAULT;
    const struct option_spec options[] = {
        OPTION_TEXT("columns", &table.columns, "COLS",
                    "The series: " COLUMNS_SYNTAX " (default: the numeric columns)"),
        OPTION_PERIOD(&task.period), EDM_SERIES_OPTIONS(&table), OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    task.data = edm_table_open(path, &table);
    edm_table_read(&task.data, &table);
    task.series = edm_table_varying(&task.data);
    if (task.series.count < 2)
        cli_fail("%s: a cause and an effect need two columns that vary", task.data.table->path);
    edm_check_period(&task.data, task.period);
    put_key_names(output_standard(), &task.data.groups);
    put_header("cause,effect,lag,strength,p,q,link");
    jobs_run_shard(table.shard, task.data.groups.count, test_group, &task);
    return output_finish();
}
