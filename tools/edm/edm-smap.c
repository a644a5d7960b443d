#include "edm/smap.h"
#include "edm_forecast.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose = "Forecast by S-map: a linear model that is fitted afresh around each state.\n\n"
               "Library rows are weighted by exp(-theta distance / mean distance). Theta 0 is one "
               "linear model for all, so skill that rises with theta shows nonlinear dynamics. "
               "The coefficients estimate how strongly each coordinate acts on the target at that "
               "moment. Without --theta, the summary tries 0 to 9 and the predictions take the "
               "best of those.",
    .input = "columns of numbers, with rows in time order.",
    .output = "from_row row observed predicted variance, the constant c0, and c1, c2, ... for the "
              "columns at t, then at t - lag, and so on. With --summary, dimension horizon theta "
              "rho mae rmse n.",
    .example = "gen-dynamics --model logistic --noise 0.1 | edm-smap --columns x --summary",
    .source = "Sugihara (1994), as in pyEDM.",
};

struct task {
    struct edm_forecast forecast;
    struct sweep thetas;
    bool best_only;
};

static void predict(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    const struct edm_case *item = edm_forecast_settle(&task->forecast, index);
    const struct problem *problem = &item->problem;
    const size_t count = task->thetas.count;
    struct arena arena = {0};
    const struct embedding embedding = embed(problem, &arena);
    const size_t rows = embedding.queries.count;
    struct smap_result *results = ARENA_TAKE(&arena, count, struct smap_result);
    for (size_t i = 0; i < count && results; i++)
        results[i] =
            (struct smap_result){ARENA_TAKE(&arena, rows, double), ARENA_TAKE(&arena, rows, double),
                                 task->forecast.coefficients
                                     ? ARENA_TAKE(&arena, rows * (problem->dimension + 1), double)
                                     : NULL};
    cli_check(arena.status);
    cli_check(smap_predict(&embedding, problem->neighbors, problem->exclusion, task->thetas.values,
                           count, results));
    size_t best = 0;
    if (task->best_only)
        cli_check(smap_best_theta(&embedding, problem->neighbors, problem->exclusion,
                                  task->thetas.values, count, results, &best));
    for (size_t i = best; i < (task->best_only ? best + 1 : count); i++)
        put_edm_predictions(output, &task->forecast, item, &embedding,
                            &(struct edm_predictions){task->thetas.values[i], results[i].predicted,
                                                      results[i].variance,
                                                      results[i].coefficients});
    arena_close(&arena);
}

int main(int argc, char **argv) {
    struct task task = {.forecast = {.options = EDM_FORECAST_DEFAULT, .has_theta = true},
                        .thetas = {.text = "0,0.1,0.3,0.5,1,1.5,2:9"}};
    struct edm_forecast *forecast = &task.forecast;
    const struct option_spec options[] = {
        OPTION_SWEEP("theta", &task.thetas, 0, 1e6, "How local the model is"),
        EDM_FORECAST_OPTIONS(&forecast->options, EDM_COLUMNS_HELP),
        OPTION_COUNT("neighbors", &forecast->options.table.neighbors, 1, 1e9,
                     "Fit only so many nearest rows (default: all)"),
        OPTIONS_END};
    edm_forecast_read(forecast, cli_parse(argc, argv, &about, options));
    task.best_only = !cli_given("theta") && !forecast->options.summary;
    forecast->shows_theta = task.thetas.count > 1;
    for (size_t i = 0; i < forecast->count && !forecast->options.summary; i++) {
        const size_t own = edm_forecast_settle(forecast, i)->problem.dimension + 1;
        forecast->coefficients = own > forecast->coefficients ? own : forecast->coefficients;
    }
    put_edm_header(forecast);
    jobs_run_shard(forecast->options.table.shard, forecast->count, predict, &task);
    return output_finish();
}
