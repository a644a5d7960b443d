#include "schema/origin_forecast.h"

#include "table/jobs.h"

#include <stdlib.h>

void put_origin_forecast(struct output *output, const struct series_table *series,
                         struct origin origin, size_t horizon, size_t width, double *values) {
    const struct series *past = &series->items[origin.group];
    struct series forecast = {series_time(past, origin.row), past->step, horizon, width, NULL};
    forecast.values = values;
    put_forecast(output, groups_cells(&series->groups, origin.group), &forecast,
                 series->clock.is_date);
}

static void forecast_one(void *context, size_t index, struct output *output) {
    const struct forecast_plan *plan = context;
    const struct series_table *series = plan->series;
    const struct origin origin = plan->origins.items[index];
    const size_t horizon =
        horizon_or_default(plan->horizon, &series->clock, series->items[origin.group].step);
    double *values = cli_resize(NULL, horizon, plan->width * sizeof *values);
    plan->forecast(plan->context, origin, horizon, values);
    put_origin_forecast(output, series, origin, horizon, plan->width, values);
    free(values);
}

void put_forecasts(struct forecast_plan plan, struct shard shard) {
    put_forecast_header(output_standard(), &plan.series->groups, &plan.series->clock,
                        plan.series->names + plan.first, plan.width);
    jobs_run_shard(shard, plan.origins.count, forecast_one, &plan);
}
