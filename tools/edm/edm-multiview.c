#include "edm/multiview.h"
#include "edm/subset.h"
#include "edm_forecast.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Forecast by averaging the best of many small embeddings.\n\n"
               "A view is a subset of the columns and their lags. All views are ranked by their "
               "skill within the library, and the best are combined. This helps most with short, "
               "noisy series of several variables. Skill on the library's own rows is flattered by "
               "that choice, so judge it on --predict rows outside --library.",
    .input = "columns of numbers, with rows in time order.",
    .output = "from_row row observed predicted variance, the last across the views. With "
              "--summary, dimension horizon rho mae rmse n. With --views, rank view rho mae rmse.",
    .example = "gen-dynamics --rows 200 --every 0.1 --noise 0.2 |\n"
               "    edm-multiview --target x -E 3 --library 1:100 --predict 101:200 --summary",
    .source = "Ye and Sugihara (2016), as in pyEDM.",
};

struct task {
    struct edm_forecast forecast;
    enum multiview_combine combine;
    size_t top;
    bool lists_views;
};

static size_t view_size(const struct task *task, const struct problem *problem) {
    const size_t size = task->forecast.view_size;
    return size < problem->dimension || cli_given("view-size") ? size : problem->dimension;
}

/* Ends a row with a view of `size` coordinates, such as x(t-0),y(t-2), and its skill. */
static void put_view(struct output *output, const struct edm_forecast *forecast,
                     const struct edm_case *item, size_t size, const struct view *view) {
    const struct problem *problem = &item->problem;
    size_t *members = cli_allocate(size, sizeof *members);
    subset_at(problem->dimension, size, view->subset, members);
    char *text = NULL;
    for (size_t k = 0; k < size; k++) {
        const size_t column = item->picks.items[members[k] % item->picks.count];
        char *longer =
            cli_format("%s%s%s(t-%zu)", k ? text : "", k ? "," : "", forecast->data.names[column],
                       problem->coordinates[members[k]].lag);
        free(text);
        text = longer;
    }
    put_text(output, text);
    put_reals(output, (double[]){view->skill.rho, view->skill.mae, view->skill.rmse}, 3);
    end_row(output);
    free(text);
    free(members);
}

static void predict(void *context, size_t index, struct output *output) {
    const struct task *task = context;
    const struct edm_case *item = &task->forecast.cases[index];
    const size_t size = view_size(task, &item->problem);
    const size_t count = (size_t)subset_count(item->problem.dimension, size);
    const size_t wanted = task->top == UNSET ? (size_t)sqrt((double)count) : task->top;
    const size_t top = wanted < count ? wanted : count;
    struct arena arena = {0};
    struct view *views = ARENA_TAKE(&arena, count, struct view);
    const struct embedding whole = embed(&item->problem, &arena);
    double *predicted = ARENA_TAKE(&arena, whole.queries.count, double);
    double *variance = ARENA_TAKE(&arena, whole.queries.count, double);
    cli_check(arena.status);
    cli_check(multiview_rank(&item->problem, size, views));
    for (size_t i = 0; i < top && task->lists_views; i++) {
        put_edm_case(output, &task->forecast, item);
        put_count(output, i + 1);
        put_view(output, &task->forecast, item, size, &views[i]);
    }
    if (!task->lists_views) {
        cli_check(multiview_predict(&item->problem, &whole.queries, size, views, top, task->combine,
                                    predicted, variance));
        put_edm_predictions(
            output, &task->forecast, item, &whole,
            &(struct edm_predictions){.predicted = predicted, .variance = variance});
    }
    arena_close(&arena);
}

static void check_views(const struct task *task, const struct problem *problem) {
    const size_t size = view_size(task, problem);
    const double count = subset_count(problem->dimension, size);
    if (count == 0)
        cli_misuse("--view-size: %zu is more than the %zu lagged columns; give a larger -E", size,
                   problem->dimension);
    if (count > MULTIVIEW_MOST_VIEWS)
        cli_misuse("%zu of %zu lagged columns make %.3g views, above the limit of %d", size,
                   problem->dimension, count, MULTIVIEW_MOST_VIEWS);
}

int main(int argc, char **argv) {
    static const char *const combinations[] = {"mean", "vote", NULL};
    struct task task = {.forecast = {.options = EDM_FORECAST_DEFAULT, .view_size = 3},
                        .top = UNSET};
    struct edm_forecast *forecast = &task.forecast;
    const struct option_spec options[] = {
        OPTION_COUNT("view-size", &forecast->view_size, 1, 1000, "Coordinates of a view"),
        OPTION_COUNT("top", &task.top, 1, 1e9,
                     "Views to combine (default: the square root of their number)"),
        OPTION_CHOICE("combine", &task.combine, combinations,
                      "Average the views' forecasts, or their single nearest neighbours"),
        OPTION_FLAG("views", &task.lists_views, "List the best views in place of a forecast"),
        EDM_FORECAST_OPTIONS(&forecast->options,
                             "Columns to make views of (default: the numeric ones)"),
        OPTION_COUNT("neighbors", &forecast->options.table.neighbors, 1, 1e6,
                     "Neighbours in each view (default: its size plus 1)"),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("views", "summary");
    edm_forecast_read(forecast, path);
    for (size_t i = 0; i < forecast->count; i++)
        check_views(&task, &edm_forecast_settle(forecast, i)->problem);
    if (task.lists_views) {
        put_edm_case_names(output_standard(), forecast);
        put_header("rank,view,rho,mae,rmse");
    } else {
        put_edm_header(forecast);
    }
    jobs_run_shard(forecast->options.table.shard, forecast->count, predict, &task);
    return output_finish();
}
