#include "epidemic/sir_fit.h"
#include "format/forecast_table.h"
#include "format/origins.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Forecast the infected with the SIR equations.\n\n"
               "For each origin it fits beta and gamma to the last --window rows as sir-fit does, "
               "and solves on from the counts at the origin. The best rates serve even where they "
               "are not identified. A window without cases gives the last value.",
    .input = "series: keys, a time, S, I and R.",
    .output = "the keys, origin, horizon, the time, days and I.",
    .example = "sir-lattice --initial 5 --sweeps 100 | sir-predict --window 30 --horizon 20",
    .source = "Kermack and McKendrick (1927).",
};

struct task {
    struct series_table series;
    struct origins origins;
    size_t window, horizon;
};

static struct sir_model fit_window(const double *counts, size_t length) {
    struct sir_row *rows = cli_resize(NULL, length, sizeof *rows);
    for (size_t i = 0; i < length; i++)
        rows[i] = (struct sir_row){
            (double)i, (double)i - 1, {counts[3 * i], counts[3 * i + 1], counts[3 * i + 2], NAN}};
    const struct sir_data data = {.length = length,
                                  .rows = rows,
                                  .weights = {1, 2, 1},
                                  .population = counts[0] + counts[1] + counts[2],
                                  .start_time = NAN,
                                  .start_infected = NAN,
                                  .gamma = NAN,
                                  .reporting = 1};
    struct sir_problem problem;
    struct sir_parameters best;
    cli_check(sir_problem_create(&data, &problem));
    cli_check(sir_fit_parameters(&problem, &best));
    sir_problem_free(&problem);
    free(rows);
    return isfinite(best.beta) ? (struct sir_model){best.beta, best.gamma, data.population}
                               : (struct sir_model){0, 0, 1};
}

static void predict(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    const struct origin origin = task->origins.items[index];
    const struct series *series = &task->series.items[origin.group];
    const double *now = task->series.bridged[origin.group] + 3 * (size_t)origin.row;
    const size_t horizon = horizon_or_default(task->horizon, &task->series.clock, series->step);
    const struct series forecast = {series_time(series, origin.row), series->step, horizon, 1,
                                    cli_resize(NULL, horizon, sizeof(double))};
    struct sir_solver solver;
    sir_start(&solver, fit_window(now - 3 * (task->window - 1), task->window),
              (struct sir_state){now[0], now[1], now[2], 0});
    for (size_t row = 0; row < horizon; row++)
        forecast.values[row] = sir_advance(&solver, (double)row + 1).infected;
    put_forecast(output, groups_cells(&task->series.groups, origin.group), &forecast,
                 task->series.clock.is_date);
    free(forecast.values);
}

int main(int argc, char **argv) {
    struct task task = {.window = 10, .horizon = UNSET};
    struct series_columns columns = {.values = "S,I,R"};
    const char *origins = "last";
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("window", &task.window, 2, 1e9, "Rows to fit"),
        OPTION_HORIZON(&task.horizon),
        OPTION_ORIGINS(&origins),
        OPTION_TEXT("columns", &columns.values, "COLS", "The susceptible, infected and recovered"),
        OPTION_TIME(&columns.time),
        OPTION_BY(&columns.by, SERIES_KEYS),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (list_split(columns.values, ',').count != 3)
        cli_misuse("--columns: name three, for S, I and R");

    task.series = series_table_read(table_open(path), &columns);
    series_table_bridge(&task.series);
    task.origins = origins_choose(&task.series, origins, task.window);
    put_forecast_header(output_standard(), &task.series.groups, &task.series.clock,
                        task.series.names + 1, 1);
    jobs_run_shard(shard, task.origins.count, predict, &task);
    return output_finish();
}
