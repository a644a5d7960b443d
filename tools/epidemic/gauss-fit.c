#include "epidemic/gauss_fit.h"
#include "schema/roles.h"
#include "table/groups.h"
#include "table/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct about about = {
    .purpose = "Fit a normal density to points, by least squares.\n\n"
               "The density has area 1, unless the points plainly show another, as the counts of a "
               "histogram do. The descent always takes 1.",
    .input = "keys, x and y; without those names, the first two columns of numbers.",
    .output = "the keys, mu, sigma, mu_se, sigma_se, loss (the squared error), status and area. "
              "The status is ok, "
              "unconverged, or, with NA, unidentified or misfit. --emit curve gives x y y_fit, and "
              "trace each iteration.",
    .example = "printf 'x,y\\n-2,0.05\\n-1,0.24\\n0,0.4\\n1,0.25\\n2,0.06\\n' | gauss-fit",
    .source = "Sanders and Edelman, MIT 6.S083, problem set 5.",
};

enum emit { EMIT_PARAMETERS, EMIT_CURVE, EMIT_TRACE };

struct task {
    const struct column *x, *y;
    struct groups groups;
    enum optimizer method;
    struct descent descent;
    struct point start;
    enum emit emit;
    atomic_size_t scaled, misfits;
};

static const struct column *named_column(struct table *table, const char *name,
                                         const char *option) {
    const char *usual = option + 2;
    return name || table_find(table, usual) != NO_FIELD
               ? table_column(table, name ? name : usual, COLUMN_NUMBER, option)
               : NULL;
}

static const struct column *next_column(struct table *table, const char *by, const char *role) {
    for (size_t field = 0; field < table->width; field++)
        if (*table->names[field] && !table_is_taken(table, field) &&
            !list_has(by ? by : SERIES_KEYS, table->names[field]) &&
            table_is_numeric(table, field)) {
            cli_note("took column '%s' as %s", table->names[field], role);
            return table_column_at(table, field, COLUMN_NUMBER);
        }
    table_fail_header(table, "two columns of numbers are needed; name them with --x and --y");
}

static void read_points(struct task *task, struct table *table, const char *x, const char *y,
                        const char *by) {
    task->x = named_column(table, x, "--x");
    task->y = named_column(table, y, "--y");
    task->x = task->x ? task->x : next_column(table, by, "x");
    task->y = task->y ? task->y : next_column(table, by, "y");
    task->groups = groups_choose(table, by, SERIES_KEYS);
    table_read(table);
    groups_form(&task->groups, table);
    size_t missing = 0;
    for (size_t row = 0; row < table->rows; row++)
        missing += isnan(task->x->numbers[row] + task->y->numbers[row]) ? 1 : 0;
    if (missing > 0)
        cli_note("left out %zu row%s with a missing value", missing, plural(missing));
}

static void put_parameters(struct output *output, const char *keys, const struct gauss_fit *fit) {
    static const char *const verdicts[] = {"ok", "unconverged", "unidentified", "misfit"};
    const double values[] = {fit->point.at[0], fit->point.at[1], fit->mu_error, fit->sigma_error};
    const double shown = fit->verdict <= GAUSS_UNCONVERGED ? 1 : NAN;
    put_cells(output, keys);
    for (size_t i = 0; i < 4; i++)
        put_real(output, shown * values[i]);
    put_real(output, fit->point.loss);
    put_text(output, verdicts[fit->verdict]);
    put_real(output, shown * fit->point.at[2]);
    end_row(output);
}

static void fit_group(void *context, size_t group, struct output *output) {
    struct task *task = context;
    uint32_t *rows = task->groups.rows + task->groups.starts[group];
    size_t count = 0;
    for (size_t i = 0; i < groups_size(&task->groups, group); i++)
        if (!isnan(task->x->numbers[rows[i]] + task->y->numbers[rows[i]]))
            rows[count++] = rows[i];
    /* By x and then y, so that the order of the file does not matter. */
    rows_sort(rows, count, task->y->numbers);
    rows_sort(rows, count, task->x->numbers);
    double *x = cli_resize(NULL, 2 * count + 1, sizeof *x);
    double *y = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = task->x->numbers[rows[i]];
        y[i] = task->y->numbers[rows[i]];
    }
    const struct gauss_data data = {count, x, y};
    struct trace trace = {0};
    struct trace *wanted = task->emit == EMIT_TRACE ? &trace : NULL;
    if (wanted)
        cli_check(trace_create(&task->descent, wanted));
    struct gauss_fit fit;
    cli_check(task->method == OPTIMIZER_DESCENT
                  ? gauss_fit_descend(&data, &task->descent, task->start, &fit, wanted)
                  : gauss_fit(&data, &fit, wanted));

    task->scaled += fit.verdict == GAUSS_OK && fit.point.at[2] != 1;
    task->misfits += fit.verdict == GAUSS_MISFIT;
    const char *keys = groups_cells(&task->groups, group);
    if (task->emit == EMIT_PARAMETERS)
        put_parameters(output, keys, &fit);
    for (size_t i = 0; task->emit == EMIT_CURVE && i < data.count; i++) {
        put_cells(output, keys);
        put_reals(output, (double[]){x[i], y[i], gauss_curve(&fit, x[i])}, 3);
        end_row(output);
    }
    for (size_t i = 0; i < trace.count; i++) {
        const struct point *point = &trace.points[i];
        put_cells(output, keys);
        put_reals(output, (double[]){(double)i, point->at[0], point->at[1], point->loss}, 4);
        end_row(output);
    }
    free(trace.points);
    free(x);
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"levenberg-marquardt", "descent", NULL};
    static const char *const emits[] = {"parameters", "curve", "trace", NULL};
    static const char *const headers[] = {"mu,sigma,mu_se,sigma_se,loss,status,area", "x,y,y_fit",
                                          "iteration,mu,sigma,loss"};
    struct task task = {.descent = {600, 0.01, 0.001}, .start.at = {0, 1}};
    const char *x = NULL;
    const char *y = NULL;
    const char *by = NULL;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("x", &x, "COL", "Column of positions"),
        OPTION_TEXT("y", &y, "COL", "Column of densities"),
        OPTION_BY(&by, SERIES_KEYS),
        OPTION_CHOICE("emit", &task.emit, emits, "Table to write"),
        OPTION_CHOICE("method", &task.method, methods, "Optimiser"),
        OPTION_REAL("rate", &task.descent.rate, 1e-15, 1e15, "Of the descent"),
        OPTION_COUNT("iterations", &task.descent.iterations, 0, 1e7, "Steps of the descent"),
        OPTION_REAL("difference", &task.descent.difference, 1e-15, 1e15, "Its forward difference"),
        OPTION_REAL("start-mu", &task.start.at[0], -1e15, 1e15, "Where the descent begins"),
        OPTION_REAL("start-sigma", &task.start.at[1], 1e-15, 1e15, "The same for sigma"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (task.method != OPTIMIZER_DESCENT &&
        (cli_given("rate") || cli_given("iterations") || cli_given("difference") ||
         cli_given("start-mu") || cli_given("start-sigma")))
        cli_misuse("--rate, --iterations, --difference and the start need --method descent");

    read_points(&task, table_open(path), x, y, by);
    put_key_names(output_standard(), &task.groups);
    put_header(headers[task.emit]);
    jobs_run_shard(shard, task.groups.count, fit_group, &task);
    if (task.scaled > 0)
        cli_note("fitted the area too in %zu fit%s, where it is not 1", task.scaled,
                 plural(task.scaled));
    if (task.misfits > 0)
        cli_note("%zu fit%s misfit: the points do not follow a normal density", task.misfits,
                 plural(task.misfits));
    return output_finish();
}
