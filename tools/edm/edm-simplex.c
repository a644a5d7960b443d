#include "edm_forecast.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose = "Forecast by simplex projection: from what followed the most similar states.\n\n"
               "The state at row t is x[t], x[t - lag], ... Its nearest neighbours in the library "
               "are weighted by exp(-distance / nearest distance). Skill that peaks at some "
               "dimension and falls with the horizon is the mark of low-dimensional chaos.",
    .input = "columns of numbers, with rows in time order.",
    .output = "from_row row observed predicted variance, with the time of the row and with "
              "settings that were swept or chosen. With --summary, dimension horizon rho mae rmse "
              "n.",
    .example = "gen-dynamics --model logistic | edm-simplex --columns y -E 1:10 --summary",
    .source = "Sugihara and May (1990), as in pyEDM.",
};

static void predict(void *context, size_t index, struct output *output) {
    const struct edm_forecast *forecast = context;
    const struct edm_case *item = edm_forecast_settle(forecast, index);
    struct arena arena = {0};
    const struct embedding embedding = embed(&item->problem, &arena);
    double *predicted = ARENA_TAKE(&arena, embedding.queries.count, double);
    double *variance = ARENA_TAKE(&arena, embedding.queries.count, double);
    cli_check(arena.status);
    cli_check(simplex_predict(&embedding, simplex_neighbors(&item->problem),
                              item->problem.exclusion, predicted, variance));
    put_edm_predictions(output, forecast, item, &embedding,
                        &(struct edm_predictions){.predicted = predicted, .variance = variance});
    arena_close(&arena);
}

int main(int argc, char **argv) {
    struct edm_forecast forecast = {.options = EDM_FORECAST_DEFAULT};
    const struct option_spec options[] = {
        EDM_FORECAST_OPTIONS(&forecast.options, EDM_COLUMNS_HELP),
        OPTION_COUNT("neighbors", &forecast.options.table.neighbors, 1, 1e6,
                     "Neighbours of each state (default: its coordinates plus 1)"),
        OPTIONS_END};
    edm_forecast_read(&forecast, cli_parse(argc, argv, &about, options));
    put_edm_header(&forecast);
    jobs_run_shard(forecast.options.table.shard, forecast.count, predict, &forecast);
    return output_finish();
}
