/* The writing half of edm_forecast.h. */
#include "format/edm_forecast.h"

#include <stdlib.h>

enum { ROWS_AT_ONCE = 2048 };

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
    const struct timeline *timeline = &item->problem.timeline;
    const uint32_t *rows = data->items[item->group].rows;
    const size_t ahead = timeline_step(timeline, row, item->problem.horizon);
    if (data->replicate)
        put_label(output, data->replicate->labels, data->replicate->ids[rows[row]]);
    put_count(output, timeline_number(timeline, row) + 1);
    if (ahead != NO_ROW)
        put_count(output, timeline_number(timeline, ahead) + 1);
    else
        put_real(output, data->replicate ? NAN : (double)row + 1 + (double)item->problem.horizon);
    if (data->time)
        put_text(output, ahead == NO_ROW ? "NA" : column_text(data->time, rows[ahead]));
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

void put_edm_predictions(struct output *output, const struct edm_forecast *forecast,
                         const struct edm_case *item, const struct embedding *embedding,
                         const struct edm_predictions *predictions) {
    const size_t count = embedding->queries.count;
    const size_t known = item->problem.dimension + 1;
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
        free(cells);
        return;
    }
    /* Formatting costs as much as a simplex search, so the threads share it too. */
#pragma omp parallel for ordered schedule(static, 1) if (count > ROWS_AT_ONCE)
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        struct output part = {0};
        for (size_t i = first; i < first + ROWS_AT_ONCE && i < count; i++) {
            put_cells(&part, cells);
            put_rows_and_time(&part, &forecast->data, item, embedding->queries.ids[i]);
            put_real(&part, embedding->observed[i]);
            put_real(&part, predictions->predicted[i]);
            put_real(&part, predictions->variance[i]);
            for (size_t k = 0; k < forecast->coefficients; k++)
                put_real(&part, k < known ? predictions->coefficients[i * known + k] : NAN);
            end_row(&part);
        }
#pragma omp ordered
        {
            buffer_append(&output->buffer, part.buffer.bytes, part.buffer.size);
            if (output->spill)
                output->spill(output);
        }
        free(part.buffer.bytes);
    }
    free(cells);
}
