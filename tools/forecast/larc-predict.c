#include "larc_table.h"
#include "schema/origin_forecast.h"
#include "schema/transform_name.h"

static const struct about about = {
    .purpose = "Forecast from a few points, with a library of echo state networks.\n\n"
               "It finds the models whose closed-loop runs best match the last points, drives them "
               "with those points, and averages their forecasts without the highest and lowest "
               "fifth. 'latent' searches the library's "
               "latent space by differential evolution; 'nearest' takes the members as they are. "
               "A backtest is fair only at origins after the library's last.",
    .input = "a series with the columns that the library was trained on.",
    .output = "the keys, origin, horizon, the time, days, and those columns.",
    .example = "gen-cases --regions 1 | covid-clean > cases.tsv\n"
               "covid-transform --window 1 cases.tsv > growth.tsv\n"
               "esn-train --nodes 100 --train 40 --origins :2020-07-01 growth.tsv |\n"
               "larc-embed --save library.tsv > codes.tsv\n"
               "larc-predict --library library.tsv growth.tsv |\n"
               "covid-transform --invert --history cases.tsv",
    .source = "Alexander (2021), PhD thesis, University of Maryland, sections 4.2.5 and 4.3.3.",
};

struct task {
    struct series_table series;
    struct larc larc;
    size_t seed;
};

static void predict(const void *context, struct origin origin, size_t horizon, double *values) {
    const struct task *task = context;
    const char *keys = groups_cells(&task->series.groups, origin.group);
    const double *recent = task->series.bridged[origin.group] +
                           (origin.row + 1 - task->larc.settings.points) * task->series.width;
    /* Every origin starts the same stream, so that nothing but its points decides a forecast. */
    struct random random = random_stream(task->seed, "larc-predict", keys, 0);
    cli_check(larc_predict(&task->larc, recent, &random, horizon, values));
}

static struct series_table read_series(const char *path, struct series_columns columns,
                                       const char *origins, const struct larc_table *library) {
    struct table *table = table_open(path);
    columns.values =
        list_join((const char *const *)library->variables.items, library->variables.count, ",");
    struct transform transform;
    if (table_find(table, columns.values) == NO_FIELD &&
        transform_name_parse(columns.values, &transform))
        table_fail_header(table,
                          "the library needs column '%s', from covid-transform --method %s "
                          "--window %zu --shift %g",
                          columns.values, transform_method_names[transform.method],
                          transform.window, transform.shift);
    struct series_table series = series_table_read(table, &columns);
    for (size_t group = 0; group < series.groups.count; group++)
        if (series.items[group].length > 1 && series.items[group].step != library->step)
            cli_fail("%s: the time step%s is %g, but the library's is %g", table->path,
                     groups_describe(&series.groups, group), series.items[group].step,
                     library->step);
    origins_unfold(&series, origins);
    series_table_bridge(&series);
    return series;
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"latent", "nearest", NULL};
    struct task task = {.seed = 1};
    struct forecast_plan plan = {
        .series = &task.series, .horizon = UNSET, .forecast = predict, .context = &task};
    struct larc_settings settings = {LARC_LATENT, .points = 5, .best = 10, .generations = 5};
    struct series_columns columns = {0};
    const char *library_path = NULL;
    const char *origins = "last";
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("library", &library_path, "FILE", "From larc-embed --save (required)"),
        OPTION_COUNT("points", &settings.points, 1, 1000, "Rows to match"),
        OPTION_CHOICE("method", &settings.method, methods, "Where to look for models"),
        OPTION_COUNT("best", &settings.best, 1, LARC_POPULATION, "Models to average"),
        OPTION_COUNT("generations", &settings.generations, 0, 1e6, "Rounds of the latent search"),
        OPTION_HORIZON(&plan.horizon),
        OPTION_ORIGINS(&origins),
        OPTION_SEED(&task.seed),
        OPTION_TIME(&columns.time),
        OPTION_BY(&columns.by, SERIES_KEYS),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!library_path)
        cli_misuse("--library FILE is required");

    const struct larc_table library = larc_table_read(library_path);
    task.series = read_series(path, columns, origins, &library);
    plan.width = task.series.width;
    plan.origins = origins_choose(&task.series, origins, settings.points);
    cli_check(larc_create(&library.library, &settings, &task.larc));
    put_forecasts(plan, shard);
    return output_finish();
}
