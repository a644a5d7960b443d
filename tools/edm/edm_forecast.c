#include "edm_forecast.h"

#include "num/stats.h"

#include <stdlib.h>

static void set_lags(const struct edm_forecast *forecast, struct edm_case *item, size_t lags) {
    const size_t dimension = item->picks.count * lags;
    struct coordinate *coordinates = cli_allocate(dimension, sizeof *coordinates);
    coordinates_lag(item->columns, item->picks.count, lags, forecast->options.lag, coordinates);
    item->problem.coordinates = coordinates;
    item->problem.dimension = dimension;
}

/* NULL, or a new string that says why the case cannot be done. */
static char *find_obstacle(const struct edm_forecast *forecast, const struct edm_case *item) {
    struct problem problem = item->problem;
    const char *name = forecast->data.names[item->target];
    if (!stats_vary(problem.target, problem.layout.rows))
        return cli_format("column '%s' is constant or empty", name);
    const struct census census = embedding_census(&problem);
    if (forecast->view_size && forecast->view_size < problem.dimension)
        problem.dimension = forecast->view_size;
    /* An S-map's neighbours are an upper limit. */
    problem.neighbors = forecast->has_theta ? 0 : problem.neighbors;
    if (census.library < simplex_neighbors(&problem))
        return cli_format("the library is too small: for '%s' at E = %zu and horizon %td it has "
                          "%zu usable row%s, and %zu are needed",
                          name, item->lags ? item->lags : 1, problem.horizon, census.library,
                          plural(census.library), simplex_neighbors(&problem));
    if (census.queries == 0)
        return cli_format("none of the rows to predict from has a whole vector; there are %zu rows",
                          problem.layout.rows);
    return NULL;
}

static void add_cases(struct edm_forecast *forecast, size_t group, size_t target,
                      struct picks picks, struct edm_omissions *omissions) {
    const struct edm_forecast_options *options = &forecast->options;
    const struct edm_group *source = &forecast->data.items[group];
    const double **columns = cli_allocate(picks.count, sizeof *columns);
    for (size_t k = 0; k < picks.count; k++)
        columns[k] = source->columns[picks.items[k]];
    for (size_t i = 0; i == 0 || i < options->lags.count; i++)
        for (size_t k = 0; k < options->horizons.count; k++) {
            const size_t lags =
                options->lags.count ? (size_t)options->lags.values[i] : options->embedded;
            struct edm_case item = {group, target, picks, lags, columns, source->problem};
            item.problem.target = source->raw[target];
            item.problem.horizon = (ptrdiff_t)options->horizons.values[k];
            set_lags(forecast, &item, lags ? lags : 1);
            if (!edm_omit(omissions, group, find_obstacle(forecast, &item)))
                forecast->cases[forecast->count++] = item;
        }
}

void edm_forecast_read(struct edm_forecast *forecast, const char *path) {
    struct edm_forecast_options *options = &forecast->options;
    cli_exclude("embedded", "dimension,lag");
    cli_exclude("each", "target,embedded");
    if (!options->table.columns && !options->embedded && !forecast->view_size)
        options->table.columns = options->target;
    struct edm_table *data = &forecast->data;
    *data = edm_table_open(path, &options->table);
    size_t target = options->target ? edm_table_pick_one(data, options->target, "--target") : 0;
    edm_table_read(data, &options->table);
    const struct picks all = edm_table_varying(data);
    target = options->target ? target : all.items[0];
    if (!options->table.columns && !options->target && !options->each && all.count > 1)
        cli_note("predicting '%s' from all %zu numeric columns; --columns and --target pick others",
                 data->names[target], all.count);
    const size_t targets = options->each ? all.count : 1;
    forecast->cases = cli_allocate(data->groups.count * targets * (options->lags.count + 1),
                                   options->horizons.count * sizeof *forecast->cases);
    struct edm_omissions omissions = {0};
    for (size_t group = 0; group < data->groups.count; group++)
        for (size_t k = 0; k < targets; k++)
            add_cases(forecast, group, options->each ? all.items[k] : target,
                      options->each ? (struct picks){1, &all.items[k]} : all, &omissions);
    edm_report_omissions(data, &omissions, forecast->count);
}

const struct edm_case *edm_forecast_settle(const struct edm_forecast *forecast, size_t index) {
    struct edm_case *item = &forecast->cases[index];
    if (item->lags == 0) {
        struct problem problem = item->problem;
        problem.neighbors = forecast->has_theta ? 0 : problem.neighbors;
        /* Views are to be small, so the skill of all columns at once says nothing about them. */
        const bool alone = forecast->view_size > 0;
        cli_check(simplex_best_lags(problem, alone ? &problem.target : item->columns,
                                    alone ? 1 : item->picks.count, forecast->options.lag,
                                    &item->lags));
        set_lags(forecast, item, item->lags);
    }
    return item;
}
