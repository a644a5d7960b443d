/* The writing half of edm_forecast.h. */
#include "edm_forecast.h"

#include "table/jobs.h"

#include <stdlib.h>

static bool shows_dimension(const struct edm_forecast_options *options) {
    return options->summary || (options->lags.count != 1 && !options->embedded);
}

static bool shows_horizon(const struct edm_forecast_options *options) {
    return options->summary || options->horizons.count > 1;
}

static bool shows_theta(const struct edm_forecast *forecast) {
    return forecast->options.summary ? forecast->has_theta : forecast->shows_theta;
}

void put_edm_case_names(struct output *output, const struct edm_forecast *forecast) {
    put_key_names(output, &forecast->data.groups);
    if (forecast->options.each)
        put_text(output, "target");
    if (shows_dimension(&forecast->options))
        put_text(output, "dimension");
    if (shows_horizon(&forecast->options))
        put_text(output, "horizon");
}

void put_edm_case(struct output *output, const struct edm_forecast *forecast,
                  const struct edm_case *item) {
    put_cells(output, groups_cells(&forecast->data.groups, item->group));
    if (forecast->options.each)
        put_text(output, forecast->data.names[item->target]);
    if (shows_dimension(&forecast->options))
        put_count(output, forecast->options.embedded ? item->problem.dimension : item->lags);
    if (shows_horizon(&forecast->options))
        put_real(output, (double)item->problem.horizon);
}

void put_edm_header(const struct edm_forecast *forecast) {
    struct output *output = output_standard();
    const struct edm_table *data = &forecast->data;
    put_edm_case_names(output, forecast);
    if (shows_theta(forecast))
        put_text(output, "theta");
    if (forecast->options.summary) {
        put_header("rho,mae,rmse,n");
        return;
    }
    if (data->replicate)
        put_text(output, data->replicate->name);
    put_names(output, "from_row,row");
    if (data->time)
        put_text(output, data->time->name);
    put_names(output, "observed,predicted,variance");
    for (size_t k = 0; k < forecast->coefficients; k++)
        put_text(output, cli_format("c%zu", k));
    end_row(output);
}

/* A target past the end has no time, and past the end of a replicate no row either. */
static void put_rows_and_time(struct output *output, const struct edm_table *data,
                              const struct edm_case *item, size_t row) {
    const struct layout *layout = &item->problem.layout;
    const struct edm_group *group = &data->items[item->group];
    const size_t ahead = timeline_step(layout, row, item->problem.horizon);
    if (data->replicate)
        put_label(output, data->replicate->labels, layout->replicates[row]);
    put_count(output, timeline_number(layout, row) + 1);
    if (ahead != NO_ROW)
        put_count(output, timeline_number(layout, ahead) + 1);
    else
        put_real(output, data->replicate ? NAN : (double)row + 1 + (double)item->problem.horizon);
    if (data->time)
        put_time_of(output, ahead == NO_ROW ? NAN : group->times[ahead], data->time->is_date,
                    group->step);
}

static void put_summary(struct output *output, const struct embedding *embedding,
                        const double *predicted) {
    const struct skill skill = skill_of(embedding->observed, predicted, embedding->queries.count);
    put_reals(output, (double[]){skill.rho, skill.mae, skill.rmse}, 3);
    put_count(output, skill.count);
    end_row(output);
}

static void note_unserved(const double *predicted, size_t count) {
    size_t unserved = 0;
    for (size_t i = 0; i < count; i++)
        unserved += isnan(predicted[i]) ? 1 : 0;
    if (unserved)
        cli_note("--exclusion leaves no library for %zu of %zu rows", unserved, count);
}

struct listing {
    const struct edm_forecast *forecast;
    const struct edm_case *item;
    const struct embedding *embedding;
    const struct edm_predictions *predictions;
    const char *cells;
};

static void put_queries(const void *context, size_t first, size_t end, struct output *output) {
    const struct listing *listing = context;
    const struct edm_predictions *predictions = listing->predictions;
    const size_t known = listing->item->problem.dimension + 1;
    for (size_t i = first; i < end; i++) {
        put_cells(output, listing->cells);
        put_rows_and_time(output, &listing->forecast->data, listing->item,
                          listing->embedding->queries.ids[i]);
        put_real(output, listing->embedding->observed[i]);
        put_real(output, predictions->predicted[i]);
        put_real(output, predictions->variance[i]);
        for (size_t k = 0; k < listing->forecast->coefficients; k++)
            put_real(output, k < known ? predictions->coefficients[i * known + k] : NAN);
        end_row(output);
    }
}

void put_edm_predictions(struct output *output, const struct edm_forecast *forecast,
                         const struct edm_case *item, const struct embedding *embedding,
                         const struct edm_predictions *predictions) {
    const size_t count = embedding->queries.count;
    note_unserved(predictions->predicted, count);
    struct output settings = {0};
    buffer_room(&settings.buffer, 1);
    put_edm_case(&settings, forecast, item);
    if (shows_theta(forecast))
        put_real(&settings, predictions->theta);
    char *cells = output_take_cells(&settings);
    if (forecast->options.summary) {
        put_cells(output, cells);
        put_summary(output, embedding, predictions->predicted);
    } else {
        jobs_put_rows(output, count, put_queries,
                      &(struct listing){forecast, item, embedding, predictions, cells});
    }
    free(cells);
}
