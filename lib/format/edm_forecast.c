#include "format/edm_forecast.h"

#include <stdlib.h>

static void set_lags(const struct edm_forecast *forecast, struct edm_case *item, size_t lags) {
    const size_t dimension = forecast->columns.count * lags;
    struct coordinate *coordinates = cli_allocate(dimension, sizeof *coordinates);
    coordinates_lag(item->columns, forecast->columns.count, lags, forecast->options.lag,
                    coordinates);
    item->problem.coordinates = coordinates;
    item->problem.dimension = dimension;
}

static bool is_feasible(const struct edm_forecast *forecast, const struct edm_case *item) {
    struct problem problem = item->problem;
    const struct census census = embedding_census(&problem);
    if (forecast->view_size && forecast->view_size < problem.dimension)
        problem.dimension = forecast->view_size;
    /* An S-map's neighbours are an upper limit. */
    problem.neighbors = forecast->has_theta ? 0 : problem.neighbors;
    if (census.library < simplex_neighbors(&problem))
        edm_table_complain(&forecast->data, item->group,
                           "the library is too small: at E = %zu and horizon %td it has %zu usable "
                           "row%s, and %zu are needed",
                           item->lags ? item->lags : 1, problem.horizon, census.library,
                           plural(census.library), simplex_neighbors(&problem));
    else if (census.queries == 0)
        edm_table_complain(
            &forecast->data, item->group,
            "none of the rows to predict from has a whole vector; there are %zu rows",
            problem.timeline.rows);
    return census.library >= simplex_neighbors(&problem) && census.queries > 0;
}

static void add_cases(struct edm_forecast *forecast, size_t group, size_t target) {
    const struct edm_forecast_options *options = &forecast->options;
    const struct edm_group *source = &forecast->data.items[group];
    const double **columns = cli_allocate(forecast->columns.count, sizeof *columns);
    for (size_t k = 0; k < forecast->columns.count; k++)
        columns[k] = source->columns[forecast->columns.items[k]];
    for (size_t i = 0; i == 0 || i < options->lags.count; i++)
        for (size_t k = 0; k < options->horizons.count; k++) {
            const size_t lags =
                options->lags.count ? (size_t)options->lags.values[i] : options->embedded;
            struct edm_case item = {group, lags, columns, source->problem};
            item.problem.target = source->raw[target];
            item.problem.horizon = (ptrdiff_t)options->horizons.values[k];
            set_lags(forecast, &item, lags ? lags : 1);
            if (is_feasible(forecast, &item))
                forecast->cases[forecast->count++] = item;
        }
}

void edm_forecast_read(struct edm_forecast *forecast, const char *path) {
    struct edm_forecast_options *options = &forecast->options;
    cli_exclude("embedded", "dimension,lag");
    if (!options->table.columns && !options->embedded && !forecast->view_size)
        options->table.columns = options->target;
    struct edm_table *data = &forecast->data;
    *data = edm_table_open(path, &options->table);
    const size_t target = edm_table_pick_one(data, options->target, "--target");
    edm_table_read(data, &options->table);
    forecast->columns = edm_table_varying(data);
    if (!options->table.columns && !options->target && forecast->columns.count > 1)
        cli_note("predicting '%s' from all %zu numeric columns; --columns and --target pick others",
                 data->names[target], forecast->columns.count);
    forecast->cases = cli_allocate(data->groups.count * (options->lags.count + 1),
                                   options->horizons.count * sizeof *forecast->cases);
    for (size_t group = 0; group < data->groups.count; group++)
        if (edm_table_check_varies(data, group, target))
            add_cases(forecast, group, target);
    if (forecast->count == 0 && data->groups.count > 0)
        cli_fail("%s: every group is constant or has too small a library", data->table->path);
}

const struct edm_case *edm_forecast_settle(const struct edm_forecast *forecast, size_t index) {
    struct edm_case *item = &forecast->cases[index];
    if (item->lags == 0) {
        struct problem problem = item->problem;
        problem.neighbors = forecast->has_theta ? 0 : problem.neighbors;
        cli_check(simplex_best_lags(problem, item->columns, forecast->columns.count,
                                    forecast->options.lag, &item->lags));
        set_lags(forecast, item, item->lags);
    }
    return item;
}
