#include "gauss_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Fit a normal density to points, by least squares.\n\n"
               "The density has area 1, so scale a histogram to that first.",
    .input = "keys, x and y; without those names, the first two columns of numbers.",
    .output = "the keys, mu, sigma, mu_se, sigma_se, loss (the squared error) and status: ok, "
              "unconverged, or unidentified with NA. --emit curve gives x y y_fit, and trace each "
              "iteration.",
    .example = "printf 'x,y\\n-2,0.05\\n-1,0.24\\n0,0.4\\n1,0.25\\n2,0.06\\n' | gauss-fit",
    .source = "Sanders and Edelman, MIT 6.S083, problem set 5.",
};

struct task {
    struct point_table points;
    enum optimizer method;
    struct descent descent;
    struct point start;
    enum gauss_emit emit;
};

static void fit_group(void *context, size_t group, struct output *output) {
    const struct task *task = context;
    const char *keys = groups_cells(&task->points.groups, group);
    struct gauss_data data;
    double *numbers = point_table_group(&task->points, group, &data);
    struct trace trace = {0};
    struct trace *wanted = task->emit == GAUSS_EMIT_TRACE ? &trace : NULL;
    if (wanted)
        cli_check(trace_create(&task->descent, wanted));
    struct gauss_fit fit;
    cli_check(task->method == OPTIMIZER_DESCENT
                  ? gauss_fit_descend(&data, &task->descent, task->start, &fit, wanted)
                  : gauss_fit(&data, &fit, wanted));
    if (wanted)
        put_gauss_trace(output, keys, wanted);
    else if (task->emit == GAUSS_EMIT_CURVE)
        put_gauss_curve(output, keys, &data, &fit);
    else
        put_gauss_parameters(output, keys, &fit);
    free(trace.points);
    free(numbers);
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"levenberg-marquardt", "descent", NULL};
    static const char *const emits[] = {"parameters", "curve", "trace", NULL};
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

    task.points = point_table_read(path, x, y, by);
    put_gauss_header(&task.points.groups, task.emit);
    jobs_run_shard(shard, task.points.groups.count, fit_group, &task);
    return output_finish();
}
